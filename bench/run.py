"""Runs the benchmark programs in DIRECTORY and the peers that are installed, and prints the tables.
It leaves results.tsv, leads.svg and sweep.svg in DIRECTORY. With WORDS, only the workloads that
have one of them in their group or name are run.
"""

import argparse
import importlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from plots import leads_plot, sweep_plot
from report import tables
from results import Result, leads

PEERS = {"PyTorch": "torch_peer", "CuPy": "cupy_peer"}


def results_of(command: list[str | Path], **settings: str) -> list[Result]:
    done = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True, env=os.environ | settings
    )
    return [Result.parse(line) for line in done.stdout.splitlines()]


def cpu_results(directory: Path) -> Iterator[Result]:
    if (directory / "bench_cpu").exists():
        yield from results_of([directory / "bench_cpu"])
    script, modules = Path(__file__).with_name("cpu_peers.py"), directory / "bench_on_cpu_generated"
    yield from results_of([sys.executable, script, modules, "sorts"], OMP_NUM_THREADS="1")
    yield from results_of([sys.executable, script, modules, "steps"])


def all_results(directory: Path, words: list[str]) -> Iterator[Result]:
    if not words or "cpu" in words:
        yield from cpu_results(directory)
    has_program = (directory / "bench_gpu").exists()
    on_gpu = results_of([directory / "bench_gpu", *words]) if has_program else []
    yield from on_gpu
    if not on_gpu:
        print("skipped the GPU's workloads: there is no GPU", file=sys.stderr)
        return
    ours = [result for result in on_gpu if result.contender == "ours"]
    for name, module in PEERS.items():
        try:
            yield from importlib.import_module(module).time_beside(ours, on_gpu[0].score, words)
        except ImportError as error:
            print(f"skipped {name}: {error}", file=sys.stderr)


def drawn_results(seed: int, words: list[str]) -> Iterator[Result]:
    workloads = importlib.import_module("untuned_programs").drawn_workloads(seed, words)
    yield from importlib.import_module("torch_peer").time_alone(workloads)


def main(directory: Path, words: list[str], seed: int | None) -> None:
    sys.path[:0] = [str(directory / "bench_specs_generated"), str(directory)]
    results = []
    with open(directory / "results.tsv", "w") as raw:
        for result in all_results(directory, words) if seed is None else drawn_results(seed, words):
            print(result, file=raw, flush=True)
            results.append(result)
    print(tables(results))
    if leads(results):
        (directory / "leads.svg").write_text(leads_plot(results))
    if any(result.group == "sweep" for result in results):
        (directory / "sweep.svg").write_text(sweep_plot(results))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", metavar="DIRECTORY", type=Path)
    parser.add_argument("words", metavar="WORDS", nargs="*")
    parser.add_argument("--seed", type=int, help="time the programs that it draws, and no others")
    given = parser.parse_intermixed_args()
    main(given.directory.resolve(), given.words, given.seed)
