"""Whatever fails in the generator, the old outputs survive and no half-written file appears."""

import itertools
import os
import shutil
import signal
import subprocess

from support import GENERATOR, Case, files_in, write

SPEC = "arrays:\n  a: {type: %s, rows: H, cols: W}\nops:\n  twice: a = 2 * a\n"


class Faults(Case):
    def setUp(self):
        super().setUp()
        for name, scalar in (("old", "int"), ("new", "float")):
            self.generate("-o", name, write(f"specs/{name}/twice.yaml", SPEC % scalar))
        self.old, self.new = files_in("old"), files_in("new")

    def each_failure(self, calls, **settings):
        """Yields each run that met its fault, with the files that it left."""
        for nth in itertools.count(1):
            shutil.rmtree("generated", ignore_errors=True)
            shutil.copytree("old", "generated")
            environment = {"LD_PRELOAD": "./failing.so", "FAIL_CALLS": calls, "FAIL_AT": str(nth)}
            shutil.copy(os.environ["FAILING_CALLS"], "failing.so")  # LD_PRELOAD splits at spaces
            result = self.generate("specs/new/twice.yaml", status=None, env=environment | settings)
            if "(injected)" not in result.stderr:
                self.assertGreater(nth, 8)
                self.assertEqual(files_in("generated"), self.new)
                return
            yield result, files_in("generated")

    def test_each_allocation_fails(self):
        for result, files in self.each_failure("memory"):
            self.assertEqual((result.returncode, files), (1, self.old), result.stderr)
            self.assertIn("out of memory", result.stderr)

    def test_each_write_fails(self):
        for result, files in self.each_failure("files"):
            self.assertEqual((result.returncode, files), (1, self.old))
            self.assertRegex(result.stderr, r"cannot write 'generated/twice\.\w+': \w+")

    def test_an_interrupt_waits_until_all_files_are_in_place(self):
        for result, files in self.each_failure("files", FAIL_SIGNAL=str(int(signal.SIGTERM))):
            self.assertEqual((result.returncode, files), (-signal.SIGTERM, self.new))

    def test_a_kill_leaves_whole_files(self):
        for _, files in self.each_failure("files", FAIL_SIGNAL=str(int(signal.SIGKILL))):
            for name, old in self.old.items():
                self.assertIn(files[name], (old, self.new[name]))

    def test_an_output_that_is_a_directory(self):
        os.remove("old/twice.cu")
        write("old/twice.cu/kept", "")
        self.generate("-o", "old", "specs/new/twice.yaml", status=1)
        shutil.rmtree("old/twice.cu")
        self.assertEqual(files_in("old"), {name: self.old[name] for name in ("twice.h", "twice.c")})

    def test_generators_at_once_leave_one_whole_set(self):
        for _ in range(10):
            runs = [
                subprocess.Popen([GENERATOR, f"specs/{name}/twice.yaml"])
                for name in ["old", "new"] * 4
            ]
            self.assertEqual([run.wait() for run in runs], [0] * 8)
            self.assertIn(files_in("generated"), (self.old, self.new))
