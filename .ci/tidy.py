"""usage: tidy.py BUILD

Runs clang-tidy once on each source file of the project, with the flags that BUILD has for it.
The .cu files with launches of their own, in bench/ and examples/, are left to nvcc's warnings:
clang-tidy cannot parse the headers of a CUDA Toolkit that is newer than itself.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent

# The kernels' headers are reached as C++, through the stand-in's build of these files.
THROUGH_STANDIN = [
    "copy_rows.cu.cpp",
    "copy_tiles.cu.cpp",
    "events.cu.cpp",
    "heat.cu.cpp",
    "layer_norm.cu.cpp",
    "rewrites.cu.cpp",
    "transposes.cu.cpp",
    "windows.cu.cpp",
]


def main(build: Path) -> bool:
    listed = subprocess.check_output(["git", "ls-files"], cwd=SOURCE, text=True).splitlines()
    entries = json.loads((build / "compile_commands.json").read_text())
    chosen = []  # one entry for each file, though some are compiled several times
    for name in [*THROUGH_STANDIN, *(str(SOURCE / name) for name in listed)]:
        chosen += [entry for entry in entries if entry["file"].endswith(name)][:1]
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "compile_commands.json").write_text(json.dumps(chosen))

        def passes(file: str) -> bool:
            command = ["clang-tidy", f"--config-file={SOURCE}/.clang-tidy", "-p", directory, file]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            print(result.stdout, end="", flush=True)
            return result.returncode == 0

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return all(list(pool.map(passes, [entry["file"] for entry in chosen])))


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
