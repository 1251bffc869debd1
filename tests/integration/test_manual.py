"""The specs and programs in the manual compile, and its links lead somewhere."""

import re
from pathlib import Path

from support import INCLUDES, NVCC, SOURCE, SPECS, STRICT, Case, needs, write

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


class Manual(Case):
    def test_specs_and_programs(self):
        """A spec's first line names its file. Programs may use those, and the specs of specs/."""
        counts = {"yaml": 0, "c": 0}
        for page in PAGES:
            with self.subTest(page.name):
                shown = [
                    write(re.match(r"# (\S+\.yaml)\n", text)[1], text)
                    for text in blocks_of(page, "yaml")
                ]
                self.generate("--python", *SPECS)
                for spec in shown:
                    self.generate("--python", spec)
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
                for text in blocks_of(page, "python"):
                    compile(text, page.name, "exec")
                for language in counts:
                    counts[language] += len(blocks_of(page, language))
        self.assertGreater(min(counts.values()), 4)

    def test_links(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue(Path(page.parent, target).exists(), f"{page.name}: {target}")

    @needs("man", "groff")
    def test_the_man_page_renders(self):
        result = self.run_program("man", "--warnings", "-l", SOURCE / "docs/cuda2dgen.1")
        self.assertEqual(result.stderr, "")
        self.assertIn("SYNOPSIS", result.stdout)
