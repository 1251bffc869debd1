"""The specs and programs in the manual compile, and its links lead somewhere."""

import importlib
import re
import sys
from pathlib import Path
from unittest import mock

from projects import FIND, Projects
from support import CMAKE, INCLUDES, NVCC, SOURCE, STRICT, Case, needs, write

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def prose_of(page):
    return re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def save(text):
    """The first line is a comment that names the file."""
    return write(text.split()[1], text)


class WholePrograms(Projects, Case):
    def check(self, prefix, page, expected, main=None):
        for language in ("yaml", "c", "cmake"):
            save(blocks_of(SOURCE / page, language)[0])
        project = Path("CMakeLists.txt").read_text()
        project = re.sub(r"add_subdirectory.*", FIND, project).replace(" SPECS", " CPU_ONLY SPECS")
        if main:
            write("main.cpp", main)
            project = project.replace("app C", "app CXX").replace("main.c", "main.cpp")
        write("CMakeLists.txt", project)
        self.run_program(CMAKE, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.run_program(CMAKE, "--build", "build")
        self.assertEqual(self.run_program("build/app").stdout, expected)

    def test_they_print_what_the_manual_says(self):
        prefix, [in_cxx] = self.install(), blocks_of(SOURCE / "docs/cpp.md", "cpp")
        self.check(prefix, "docs/tutorial.md", *blocks_of(SOURCE / "docs/tutorial.md", "text"))
        self.check(prefix, "README.md", "15 255\n")
        self.check(prefix, "README.md", "15 255\n", in_cxx)


class Manual(Case):
    def test_specs_and_programs(self):
        """A spec's first line names its file. Programs may use those of any page."""
        counts = {"yaml": 0, "c": 0}
        for text in (text for page in PAGES for text in blocks_of(page, "yaml")):
            self.generate("--python", "--werror", save(text))
        for page in PAGES:
            with self.subTest(page.name):
                for text in blocks_of(page, "c"):
                    self.run_program(
                        "cc",
                        "-std=c11",
                        *STRICT,
                        *INCLUDES,
                        "-Igenerated",
                        "-c",
                        write("shown.c", text),
                    )
                    if page.name == "porting.md":  # whose readers paste into a .cu file
                        self.run_program("c++", "-xc++", *INCLUDES, "-Igenerated", "-c", "shown.c")
                for text in blocks_of(page, "cuda") if NVCC else []:
                    self.run_program(NVCC, *INCLUDES, "-Igenerated", "-c", write("shown.cu", text))
                for text in blocks_of(page, "cpp"):
                    flags = ["-std=c++17", *STRICT, *INCLUDES, "-Igenerated", "-fsyntax-only"]
                    self.run_program("c++", *flags, write("shown.cpp", text))
                for text in blocks_of(page, "python"):
                    compile(text, page.name, "exec")
                for language in counts:
                    counts[language] += len(blocks_of(page, language))
        self.assertGreater(min(counts.values()), 4)

    def test_the_plots_and_tables_come_from_the_data(self):
        with mock.patch.object(sys, "path", [str(SOURCE / "bench"), *sys.path]):
            plots, tables = importlib.import_module("publish").outputs()
        for name, plot in plots.items():
            self.assertEqual((SOURCE / "docs" / name).read_text(), plot)
        for table in tables:
            self.assertIn(table, (SOURCE / "docs/performance.md").read_text())

    def test_links(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
                linked = Path(page.parent, target) if target else page
                self.assertTrue(linked.exists(), f"{page.name}: {target}")
                if anchor:
                    self.assertIn(anchor, anchors_of(linked), page.name)

    @needs("man", "groff")
    def test_the_man_page_renders(self):
        result = self.run_program("man", "--warnings", "-l", SOURCE / "docs/cuda2dgen.1")
        self.assertEqual(result.stderr, "")
        self.assertIn("SYNOPSIS", result.stdout)
