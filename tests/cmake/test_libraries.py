"""Several libraries with ops in one process, and libraries that come and go.

The programs run on a GPU if there is one.
"""

import os
from pathlib import Path

from support import BUILD, CMAKE, Case, needs, write

SPEC = """name: %s
arrays: {x: {type: %s, rows: H, cols: W}, total: {type: float, rows: 1, cols: 1}}
ops: {step: x = x * 2 + %d; total = all_sum(x)}
"""
HEAD = r"""
#include <cuda2d.h>
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct { c2d_array x, total; } arrays; /* as each spec's struct starts */
typedef c2d_status op(const arrays *m, c2d_stream stream);
static arrays m;

static void allocate(c2d_device device)
{
    C2D_CHECK(c2d_alloc(&m.x, C2D_FLOAT32, 512, 512, C2D_PITCHED, device));
    C2D_CHECK(c2d_alloc(&m.total, C2D_FLOAT32, 1, 1, C2D_PITCHED, device));
}

/* Prints the mean, or why the call was refused. */
static void show(op *step)
{
    float total = 0;
    const c2d_status status = step(&m, NULL);
    C2D_CHECK(c2d_copy(c2d_wrap(&total, C2D_FLOAT32, 1, 1, 0, C2D_CPU), m.total, NULL));
    if (status == C2D_OK)
        printf("%g\n", total / 512 / 512);
    else
        puts(c2d_last_error());
    fflush(stdout);
}

static void *load(const char *path) { return dlopen(path, RTLD_NOW); }
"""
MIXED = """
op one_step, two_step, three_step;
int main(void)
{
    op *const steps[] = {one_step, two_step, three_step, dlsym(load("./libfour.so"), "four_step")};
    allocate(C2D_AUTO);
    for (int k = 0; k < 4; k++)
        show(steps[k]);
    m.x.type = C2D_INT32;
    for (int k = 0; k < 4; k++)
        show(steps[k]);
}
"""
RELOADING = """
int main(int argc, char **argv)
{
    allocate(C2D_AUTO);
    for (int k = 1; k < argc; k++) {
        void *const library = load(argv[k]);
        show(dlsym(library, "one_step"));
        if (dlclose(library) != 0 || dlopen(argv[k], RTLD_NOW | RTLD_NOLOAD))
            return 1;
        usleep(50000); /* for a thread that was left behind to crash in */
    }
}
"""
LOADING_AFTER_A_FORK = """
int main(void)
{
    int status = 1;
    allocate(C2D_CPU);
    show(dlsym(load("./libone.so"), "one_step"));
    if (fork() == 0) {
        alarm(30);
        show(dlsym(load("./libtwo.so"), "two_step"));
        return 0;
    }
    wait(&status);
    return status != 0;
}
"""


class Libraries(Case):
    def build(self, main, *lines, status=0):
        for number, name in enumerate(["one", "two", "three", "four"], 1):
            write(f"{name}.yaml", SPEC % (name, "float", number))
        write("main.c", HEAD + main)
        self.run_program(CMAKE, "--install", BUILD, "--prefix", "prefix")
        opening = [
            "cmake_minimum_required(VERSION 3.21)",
            "project(app C)",
            "find_package(cuda2dgen REQUIRED)",
            "add_executable(app main.c)",
            "target_link_libraries(app PRIVATE cuda2dgen::runtime)",
        ]
        write("CMakeLists.txt", "\n".join([*opening, *lines, ""]))
        prefix = f"-DCMAKE_PREFIX_PATH={Path('prefix').resolve()}"
        self.run_program(CMAKE, "-B", "out", prefix, "-DCMAKE_CUDA_ARCHITECTURES=75")
        return self.run_program(CMAKE, "--build", "out", "--parallel", 4, status=status)

    def output(self, *arguments):
        environment = os.environ | {"OMP_NUM_THREADS": "4"}
        return self.run_program("./app", *arguments, cwd="out", env=environment).stdout.splitlines()

    @needs("readelf")
    def test_shared_static_and_loaded_libraries_share_views_and_errors(self):
        self.build(
            MIXED,
            "cuda2d_add_library(one SHARED SPECS one.yaml)",
            "cuda2d_add_library(two SHARED SPECS two.yaml)",
            "cuda2d_add_library(three STATIC SPECS three.yaml)",
            "cuda2d_add_library(four PYTHON SPECS four.yaml)",
            "target_link_libraries(app PRIVATE one two three)",
        )
        refusal = "%s_step: 'x' has type int32 but is declared float32"
        refusals = [refusal % name for name in ("one", "two", "three", "four")]
        self.assertEqual(self.output(), ["1", "4", "11", "26", *refusals])
        # What hands a kernel to CUDA must not be bound to another library, which lacks the kernel.
        exported = self.run_program("readelf", "--dyn-syms", "--wide", "out/libtwo.so").stdout
        self.assertNotRegex(exported, r"c2d_gpu_|c2d_launch|c2d_facts")

    def test_a_plug_in_is_unloaded_and_comes_back_changed(self):
        write("changed/one.yaml", SPEC % ("one", "double", 1))
        self.build(
            RELOADING,
            "cuda2d_add_library(one SHARED SPECS one.yaml)",
            "cuda2d_add_library(changed SHARED SPECS changed/one.yaml)",
            # The second program has all of the runtime, and its plug-ins bind to that.
            "add_executable(host main.c)",
            "set_target_properties(host PROPERTIES ENABLE_EXPORTS ON)",
            "target_link_libraries(host PRIVATE",
            "  -Wl,--whole-archive $<TARGET_FILE:cuda2dgen::runtime> -Wl,--no-whole-archive",
            "  cuda2dgen::runtime)",
        )
        loads = ["./libone.so", "./libone.so", "./libchanged.so", "./libone.so"]
        expected = ["1", "3", "one_step: 'x' has type float32 but is declared float64", "7"]
        self.assertEqual(self.output(*loads), expected)
        os.replace("out/host", "out/app")
        self.assertEqual(self.output(*loads), expected)

    def test_a_library_is_first_loaded_in_a_forked_process(self):
        libraries = [f"cuda2d_add_library({n} SHARED SPECS {n}.yaml)" for n in ("one", "two")]
        self.build(LOADING_AFTER_A_FORK, *libraries)
        self.assertEqual(self.output(), ["1", "4"])

    def test_two_specs_of_one_name_fail_the_build(self):
        write("other.yaml", SPEC % ("one", "float", 5))
        result = self.build(
            "int main(void) {}", "cuda2d_add_library(both SPECS one.yaml other.yaml)", status=2
        )
        self.assertRegex(result.stderr, r"one\.yaml' and '.*other\.yaml' would both define")
