"""A kernel may start before the one ahead of it has ended, so it must wait before it reads."""

import os
import re
from pathlib import Path

from support import BUILD, INCLUDES, NVCC, SOURCE, SPECS, Case, needs_nvcc

# Parameters, constants, and shared and local memory are a kernel's own.
TOUCHES_MEMORY = re.compile(r"(ldu?|st|atom|red|cp|tex|call)\b(?!.*\.(param|const|local)\b)")
IS_SHARED_ONLY = re.compile(r"(ld|st|atom|red)\S*\.shared")
BODY = r"(\w+).*?^\{$(.*?)^\}$"


def early_accesses(body):
    """The accesses that some path from a kernel's start reaches without a wait."""
    lines = [line.strip() for line in body.splitlines()]
    labels = {line[:-1]: k for k, line in enumerate(lines) if line.endswith(":")}
    found, seen, starts = [], set(), [0]
    while starts:
        for k in range(starts.pop(), len(lines)):
            is_guarded = lines[k].startswith("@")
            instruction = lines[k].partition(" ")[2] if is_guarded else lines[k]
            if k in seen or (instruction.startswith("griddepcontrol.wait") and not is_guarded):
                break
            seen.add(k)
            if TOUCHES_MEMORY.match(instruction) and not IS_SHARED_ONLY.match(instruction):
                found.append(instruction)
            if instruction.startswith("bra"):
                starts.append(labels[instruction.split()[-1].rstrip(";")])
            if re.match(r"bra|ret|exit", instruction) and not is_guarded:
                break
    return found


class Reader(Case):
    def test_it_follows_branches(self):
        load, wait = "ld.global.u64 %rd2, [%rd1];", "griddepcontrol.wait;"
        self.assertEqual(early_accesses(f"ld.param.u64 %rd1, [p];\n{wait}\n{load}"), [])
        self.assertEqual(early_accesses(f"{load}\n{wait}"), [load])
        self.assertEqual(early_accesses(f"@%p1 bra $L;\n{wait}\n$L:\n{load}"), [load])


@needs_nvcc
class WaitingArchitecture(Case):
    def test_no_kernel_of_any_schedule_touches_memory_before_its_wait(self):
        tested = [SOURCE / f"tests/runtime/{name}.yaml" for name in ("batches", "stacks")]
        self.generate("--no-warnings", *tested, *SPECS)
        sources = [*Path("generated").glob("*.cu"), *(SOURCE / "runtime/src").rglob("*.cu")]
        includes = [*INCLUDES, f"-I{SOURCE}/runtime/src", f"-I{BUILD}/runtime"]
        # Without optimising, stores to the stack would look like those to any memory.
        optimising = os.environ | {"NVCC_APPEND_FLAGS": ""}
        flags = ["-arch=compute_90", "-std=c++17", *includes, "--ptx"]
        self.run_program(NVCC, *flags, *sources, env=optimising)
        kernels = 0
        for path in Path().glob("*.ptx"):
            text = path.read_text()
            for name, body in re.findall(rf"^\.func +(?:\(.*?\) )?{BODY}", text, re.S | re.M):
                if not early_accesses(body):
                    text = re.sub(rf"call[^;]*\b{name},[^;]*;", "", text)
            entries = re.findall(rf"\.entry {BODY}", text, re.S | re.M)
            for name, body in entries:
                if "3cub" in name or ("c2d_copy" in name and "griddepcontrol" not in body):
                    continue  # which is launched only once all before it has ended
                self.assertEqual(early_accesses(body), [], f"{path}: {name}")
            kernels += len(entries)
        self.assertGreater(kernels, len(sources))
