#!/usr/bin/env python3
"""Times the linter side by side with one device-side parse by Clang, the least a Clang tool costs.

Every ratio comes from one run of this script. It exits with 1 if a target is missed; the targets
are judged by wall time, with processor time beside it. docs/speed.md explains the sections.
"""

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsp_client import Client

Words = Sequence[str | Path]

PLAIN_HEADERS = "#include <cstdio>\n#include <cuda_runtime.h>\n"
THRUST_HEADERS = "#include <cub/cub.cuh>\n#include <thrust/device_vector.h>\n"


@dataclass(frozen=True)
class Cost:
    wall: float = 0
    processor: float = 0
    mebibytes: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.wall + other.wall,
            self.processor + other.processor,
            max(self.mebibytes, other.mebibytes),
        )

    def __str__(self) -> str:
        return f"{self.wall:.3f} s ({self.processor:.3f} s CPU)"


def measure(command: Words, folder: Path, statuses: Iterable[int] = (0, 1)) -> tuple[Cost, bytes]:
    """The memory is that of the largest process, workers included."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        if process.returncode not in statuses:
            sys.exit(f"{command[0]} ended with {process.returncode}:\n{errors.read().decode()}")
        output.seek(0)
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), output.read()


def median(costs: Iterable[Cost]) -> Cost:
    all_costs = list(costs)
    return Cost(
        statistics.median(cost.wall for cost in all_costs),
        statistics.median(cost.processor for cost in all_costs),
    )


def spread(files: list[Path], count: int | None) -> list[Path]:
    if count is None or count >= len(files):
        return files
    return [files[(2 * index + 1) * len(files) // (2 * count)] for index in range(count)]


def program(headers: str, kernels: int = 1, size: int = 1000, edit: int = 0) -> str:
    text = headers
    for index in range(kernels):
        text += f"""
__global__ void scale{index}(float *out, const float *in, int count) {{
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    out[at] = in[at] * {edit + index + 2}.0f;
}}
void run{index}() {{
  int count = {size};
  float *in, *out;
  cudaMalloc(&in, count * sizeof(float));
  cudaMalloc(&out, count * sizeof(float));
  scale{index}<<<(count + 255) / 256, 256>>>(out, in, count);
}}
"""
    return text


def symbols_of(archive: Path) -> set[str]:
    listing = subprocess.check_output(["nm", "--defined-only", archive], text=True)
    return set(re.findall(r"^\w+ [TtW] (\S+)$", listing, re.MULTILINE))


def shares_in(perf_data: Path, build: Path) -> tuple[float, float]:
    """Of the prover, and of the whole analysis.

    A worker's time in shared code, such as malloc, is split like its time in the three layers.
    """
    layer_of = {
        symbol: layer
        for layer in ("prover", "rules", "evaluate")
        for symbol in symbols_of(build / "checks" / layer / f"lib{layer}.a")
        if "indexlint" in symbol
    }
    script: Words = ["perf", "script", "-i", perf_data, "--no-demangle", "-F", "pid,ip,sym,dso"]
    workers: dict[str, Counter[str]] = defaultdict(Counter)
    for line in measure(script, build, statuses=(0,))[1].decode().splitlines():
        process, _, symbol, place = line.split(maxsplit=3)
        other = "clang" if "5clang" in symbol else "shared"
        workers[process]["prover" if "libz3" in place else layer_of.get(symbol, other)] += 1
    if not any(samples["clang"] for samples in workers.values()):
        sys.exit("perf could not name the program's functions")
    proving = analysing = 0.0
    for samples in workers.values():
        own = samples["prover"] + samples["rules"] + samples["evaluate"]
        if own > samples["clang"]:
            analysing += samples.total()
            proving += samples.total() * samples["prover"] / own
    total = sum(samples.total() for samples in workers.values())
    return proving / total, analysing / total


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.folder: Path = options.folder
        self.flags = shlex.split(options.flags)
        self.has_missed = False
        self.parses: dict[Path, Cost] = {}

    @cached_property
    def files(self) -> list[Path]:
        found = sorted(path.relative_to(self.folder) for path in self.folder.rglob("*.cu"))
        if not found:
            sys.exit(f"no .cu file in {self.folder}")
        return spread(found, self.options.sample)

    @property
    def paths(self) -> Words:
        return ["."] if self.options.sample is None else self.files

    def new_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / ".git").mkdir()
        return folder

    def lint_command(self, paths: Words, cache: Path | None, jobs: int = 1) -> Words:
        where = "--no-cache" if cache is None else f"--cache-dir={cache}"
        options = [where, f"-j{jobs}", "--format=json", f"--select={self.options.select}"]
        return [self.options.tool, *options, *paths, "--", *self.flags]

    def lint(self, paths: Words, cache: Path | None, jobs: int = 1) -> tuple[Cost, bytes]:
        """In real projects some files lack their headers, which may give status 2."""
        cost, output = measure(self.lint_command(paths, cache, jobs), self.folder, (0, 1, 2))
        if not output:
            sys.exit("the linter refused: " + shlex.join(map(str, self.lint_command(paths, cache))))
        return cost, output

    def lint_own(self, folder: Path, cache: Path) -> Cost:
        return measure(self.lint_command(["."], cache), folder, statuses=(0,))[0]

    @cached_property
    def clang_flags(self) -> list[str]:
        toolkit = self.options.cuda_path
        flags = "-w -x cuda --cuda-device-only --cuda-gpu-arch=sm_90 -nocudalib"
        flags += " -Xclang -target-sdk-version=12.9"
        return [*flags.split(), f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl"]

    def parse_command(self, file: Path) -> Words:
        flags = [*self.clang_flags, *self.flags, *shlex.split(self.options.clang_flags)]
        return [self.options.clang, "-fsyntax-only", *flags, file]

    def parse(self, files: Iterable[Path]) -> Cost:
        total = Cost()
        for file in files:
            if file not in self.parses:
                self.parses[file] = measure(self.parse_command(file), self.folder)[0]
            total += self.parses[file]
        return total

    def judge(self, what: str, figure: str, is_met: bool) -> None:
        self.has_missed |= not is_met
        print(f"{'ok    ' if is_met else 'MISSED'} {what}: {figure}", flush=True)

    def compare(self, what: str, a: Cost, b: Cost, least: float = 0, most: float = 0) -> None:
        ratio = a.wall / b.wall
        target = f"at most {most}" if most else f"at least {least}"
        figure = f"{ratio:.2f}x ({a.processor / b.processor:.2f}x CPU), {target}; {a} / {b}"
        self.judge(what, figure, ratio <= most if most else ratio >= least)

    @cached_property
    def first_run(self) -> tuple[Cost, bytes, Path]:
        cache = self.new_folder()
        return *self.lint(self.paths, cache), cache

    def section_folder(self) -> None:
        cost, output, cache = self.first_run
        clang = self.parse(self.files)
        self.compare(f"Clang / empty cache, {len(self.files)} files", clang, cost, least=3)
        again, repeated = self.lint(self.paths, cache)
        self.compare("Clang / nothing changed", clang, again, least=30)
        self.judge("the same report from the cache", f"{len(output)} bytes", repeated == output)

    def section_memory(self) -> None:
        largest = self.first_run[0].mebibytes
        self.judge("largest process", f"{largest:.0f} MiB, under 1024", largest < 1024)

    def section_jobs(self) -> None:
        one, output, _ = self.first_run
        two, parallel = self.lint(self.paths, self.new_folder(), jobs=2)
        self.compare("one job / two", one, two, least=1.7)
        self.judge("the same report from two jobs", f"{len(output)} bytes", parallel == output)

    def section_uncached(self) -> None:
        cost, output = self.lint(self.paths, None, jobs=os.cpu_count() or 1)
        self.judge("the same report with no cache", str(cost), output == self.first_run[1])

    def section_others(self) -> None:
        files = spread(self.files, self.options.others)
        tidy = [self.options.clang_tidy, "--quiet", "--config={Checks: '-*,bugprone-*'}"]
        nvcc = [self.options.cuda_path / "bin/nvcc", "-c", "-w", "-arch=sm_90", *self.flags]
        commands: dict[str, Callable[[Path], Words]] = {
            "clang-tidy": lambda file: [*tidy, file, "--", *self.clang_flags, *self.flags],
            "nvcc -c": lambda file: [*nvcc, "-o", self.scratch / "object.o", file],
        }
        clang = self.parse(files)
        for name, command in commands.items():
            costs = (measure(command(file), self.folder, range(256))[0] for file in files)
            cost = sum(costs, Cost())
            ratio = f"{cost.wall / clang.wall:.2f}x ({cost.processor / clang.processor:.2f}x CPU)"
            print(f"       {name} / Clang, {len(files)} files: {ratio}; {cost} / {clang}")

    def section_worst(self) -> None:
        """Each file alone, as a hook first meets it; only the prelude is sure to be cached."""
        cache, empty = self.new_folder(), self.new_folder()
        (empty / "empty.cu").touch()
        self.lint_own(empty, cache)
        rows = [(self.lint([file], cache)[0], self.parse([file]), file) for file in self.files]
        rows.sort(key=lambda row: row[0].wall / row[1].wall, reverse=True)
        over = sum(ours.wall > 2 * clang.wall for ours, clang, _ in rows)
        print(f"       {over} of {len(rows)} files take over twice their parse")
        for ours, clang, file in rows[:3]:
            self.compare(f"{file} alone / Clang", ours, clang, most=2)

    def section_prover(self) -> None:
        data = self.scratch / "perf.data"
        command = self.lint_command(self.paths, self.new_folder(), os.cpu_count() or 1)
        measure(["perf", "record", "-F499", "-o", data, "--", *command], self.folder, (0, 1, 2))
        proving, analysing = shares_in(data, build=self.options.tool.parent.parent)
        figure = f"{proving:.1%}, under 20%; all of the analysis {analysing:.1%}"
        self.judge("the prover's share", figure, proving < 0.2)

    def section_edit(self) -> None:
        repeats = range(self.options.repeats)
        for name, headers, least in (("plain", PLAIN_HEADERS, 5), ("Thrust", THRUST_HEADERS, 10)):
            folder, cache = self.new_folder(), self.new_folder()
            file = folder / "scale.cu"
            file.write_text(program(headers))
            first = self.lint_own(folder, cache)
            print(f"       {name} file, empty cache: {first}")
            parses, edits = [], []
            for edit in repeats:
                file.write_text(program(headers, edit=edit + 1))
                edits.append(self.lint_own(folder, cache))
                parses.append(measure(self.parse_command(file), folder, statuses=(0,))[0])
            clang = median(parses)
            self.compare(f"Clang / {name} file after an edit", clang, median(edits), least=least)
            same = median(self.lint_own(folder, cache) for _ in repeats)
            self.compare(f"Clang / {name} file unchanged", clang, same, least=30)

    def keystrokes(self, file: Path, count: int) -> tuple[Cost, list[int]]:
        """Each moves all of the kernels, so that nothing of the last analysis can be kept."""
        options = [f"--cache-dir={self.new_folder()}", f"--select={self.options.select}"]
        client = Client([str(self.options.tool), "--lsp", *options, "--", *self.flags], file.parent)
        before, keyword, after = file.read_text(errors="replace").partition("__global__")
        costs, pages = [], []
        for edit in range(count + 1):
            start = time.perf_counter()
            client.type(file, before + "\n" * edit + keyword + after)
            client.diagnostics(file)
            costs.append(Cost(wall := time.perf_counter() - start, wall))
            pages.append(int(Path(f"/proc/{client.process.pid}/statm").read_text().split()[1]))
        client.close()
        return median(costs[1:]), pages

    def section_server(self) -> None:
        for name, headers, count in ("plain", PLAIN_HEADERS, 1000), ("Thrust", THRUST_HEADERS, 20):
            file = self.new_folder() / "scale.cu"
            file.write_text(program(headers))
            cost, pages = self.keystrokes(file, count)
            self.compare(
                f"Clang / a keystroke in a {name} file", self.parse([file]), cost, least=10
            )
            figure = f"{pages[10]} pages after 10 edits, {pages[-1]} after {count}"
            self.judge("the server's memory", figure, pages[-1] < 1.02 * pages[10])
        ratios = sorted(
            self.parse([file]).wall
            / self.keystrokes((self.folder / file).resolve(), self.options.repeats)[0].wall
            for file in spread(self.files, self.options.others)
        )
        figure = "at least 10 at the median: " + ", ".join(f"{ratio:.1f}x" for ratio in ratios)
        self.judge("Clang / a keystroke in the folder", figure, statistics.median(ratios) >= 10)

    def generated(self, cache: Path, files: int, kernels: int, size: int = 1000) -> Cost:
        def once() -> Cost:
            folder = self.new_folder()
            for index in range(files):
                text = program(PLAIN_HEADERS, kernels, size)
                with_own_names = re.sub(r"(scale|run)", rf"\g<1>{index}_", text)
                (folder / f"file{index}.cu").write_text(with_own_names)
            shutil.rmtree(cache / "results", ignore_errors=True)
            return self.lint_own(folder, cache)

        return median(once() for _ in range(min(3, self.options.repeats)))

    def section_scale(self) -> None:
        """The prelude is precompiled beforehand, since a fixed cost would flatter the ratios."""
        cache = self.new_folder()
        self.generated(cache, files=1, kernels=1)
        few = self.generated(cache, files=1, kernels=100)
        self.compare("1,000 kernels / 100", self.generated(cache, 1, 1000), few, most=12)
        self.compare(
            "100 files / 10", self.generated(cache, 100, 1), self.generated(cache, 10, 1), most=12
        )
        huge = self.generated(cache, files=1, kernels=100, size=500_000_000)
        self.compare("500 million threads / 1,000", huge, few, most=1.25)


SECTIONS = [name.removeprefix("section_") for name in vars(Benchmark) if "section_" in name]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=lambda path: Path(path).resolve())
    parser.add_argument("folder", type=Path, nargs="?", default=Path(), help="any CUDA code")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--flags", default="", help="for every compiler, as in --flags=-ICommon")
    parser.add_argument("--clang-flags", default="", help="for headers that only Clang needs")
    parser.add_argument("--sample", type=int, metavar="N", help="only N files, evenly spread")
    parser.add_argument("--others", type=int, default=5, help="files for nvcc, clang-tidy, --lsp")
    parser.add_argument("--repeats", type=int, default=5, help="runs for a median")
    parser.add_argument("--select", default="all")
    parser.add_argument("--clang", default="clang++-22")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--cuda-path", type=Path, default=Path("/usr/local/cuda"))
    options = parser.parse_args()
    os.environ["CUDA_HOME"] = str(options.cuda_path)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for section in options.sections:
            getattr(benchmark, f"section_{section}")()
    return int(benchmark.has_missed)


if __name__ == "__main__":
    sys.exit(main())
