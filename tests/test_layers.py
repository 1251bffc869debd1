"""Each folder of the generator and the runtime uses only those before it, and no file a cycle."""

import graphlib
import re

from support import BUILD, NVCC, SOURCE, Case, needs, needs_nvcc, write


def layers_in(directory):
    return re.search(r"set\(layers (.*)\)", (directory / "CMakeLists.txt").read_text())[1].split()


RUNTIME = SOURCE / "runtime"
SOURCE_LAYERS = layers_in(RUNTIME)
HEADER_LAYERS = "element call cpu thread block launch schedule selftest".split()
GENERATOR_LAYERS = layers_in(SOURCE / "gen")


def includes_of(path):
    return re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)


class Layers(Case):
    def check_includes(self, root, layers, prefix="", outside=()):
        files = [path for path in root.glob("*/**/*") if path.suffix in (".c", ".h", ".cu", ".cuh")]
        self.assertEqual({path.relative_to(root).parts[0] for path in files}, set(layers))
        for path in files:
            own = layers.index(path.relative_to(root).parts[0])
            allowed = (*(f"{prefix}{layer}/" for layer in layers[: own + 1]), *outside)
            for name in includes_of(path):
                self.assertTrue(name.startswith(allowed), f"{path} includes {name}")

    def test_the_generator(self):
        self.check_includes(SOURCE / "gen", GENERATOR_LAYERS)

    def test_the_runtimes_sources(self):
        headers = ["cuda2d.h", *(f"cuda2d/{layer}/" for layer in HEADER_LAYERS)]
        self.check_includes(RUNTIME / "src", SOURCE_LAYERS, outside=headers)

    def test_the_runtimes_headers(self):
        self.check_includes(RUNTIME / "include/cuda2d", HEADER_LAYERS, "cuda2d/", ["cuda2d.h"])

    @needs_nvcc
    def test_any_device_headers_may_share_a_file(self):
        headers = sorted((RUNTIME / "include").rglob("*.cuh"))
        self.assertGreater(len(headers), 20)
        write("all.cu", "".join(f'#include "{path}"\n' for path in headers))
        folders = (f"-I{root}/include" for root in (RUNTIME, BUILD / "runtime"))
        self.run_program(NVCC, "-std=c++17", *folders, "-c", "all.cu")

    @needs("nm")
    def test_the_runtimes_calls(self):
        """Public functions are declared in one header, so includes do not show all of these."""
        layer_of = {
            path.name: SOURCE_LAYERS.index(path.relative_to(RUNTIME / "src").parts[0])
            for path in (RUNTIME / "src").rglob("*.c*")
        }
        (library,) = (BUILD / "runtime").rglob("libcuda2d.a")
        listing = self.run_program("nm", "--print-file-name", "--portability", library).stdout
        symbols = re.findall(r"\[(.*)\.o\]: (c2d_\w+) ([A-Z])", listing)
        definers = {name: file for file, name, kind in symbols if kind != "U"}
        uses = [(file, definers[name]) for file, name, kind in symbols if kind == "U"]
        self.assertGreater(len(uses), 100)
        order = graphlib.TopologicalSorter()
        for user, used in uses:
            self.assertGreaterEqual(layer_of[user], layer_of[used], f"{user} calls {used}")
            order.add(user, used)
        order.prepare()  # which raises if there is a cycle
