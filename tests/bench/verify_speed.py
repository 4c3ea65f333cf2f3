#!/usr/bin/env python3
"""Times the way from a source file to a verdict: --verify=gpu against nvcc and compute-sanitizer.

Each file must be a whole program with a fault. A file counts only if both ways show a fault. The
driver's cache holds what another file's run has left, and never the file's own kernel.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    verify: float
    build: float
    sanitize: float

    @property
    def speedup(self) -> float:
        return (self.build + self.sanitize) / self.verify


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def median_seconds(step: Callable[[], bool], repeats: int) -> float | None:
    """Nothing if the step fails. An untimed run comes first, to fill every cache."""
    if not step():
        return None
    seconds = []
    for _ in range(repeats):
        # The driver may still be clearing the last run's context away.
        time.sleep(0.2)
        start = time.perf_counter()
        if not step():
            return None
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def measure(options: argparse.Namespace, source: Path, other: Path, folder: Path) -> Timing | None:
    program = folder / "program"
    cache = "none" if options.no_cache else folder / "cache"

    # Each run gets a copy of its own.
    primed = os.environ["CUDA_CACHE_PATH"] = tempfile.mkdtemp(dir=folder)
    if other != source:
        run(options.tool, "--verify=gpu", f"--cache-dir={cache}", other)
    copies = [shutil.copytree(primed, f"{primed}-{at}") for at in range(options.repeats + 1)]

    def verify() -> bool:
        os.environ["CUDA_CACHE_PATH"] = copies.pop()
        result = run(options.tool, "--verify=gpu", "--format=json", f"--cache-dir={cache}", source)
        return result.returncode == 1 and any(
            finding["verification"]["verdict"] == "confirmed"
            for finding in json.loads(result.stdout)["findings"]
        )

    def build() -> bool:
        nvcc = run("nvcc", f"-arch={options.arch}", "-lineinfo", "-o", program, source)
        return nvcc.returncode == 0

    def sanitize() -> bool:
        result = run("compute-sanitizer", "--error-exitcode=1", program)
        return result.returncode != 0 and "ERROR SUMMARY: 0 errors" not in result.stdout

    seconds = []
    for step in (verify, build, sanitize):
        if (median := median_seconds(step, options.repeats)) is None:
            print(f"{source.name}: left out, since '{step.__name__}' shows no fault or fails")
            return None
        seconds.append(median)
    return Timing(*seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=lambda path: Path(path).resolve())
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--arch", default="sm_90", help="for nvcc")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-cache", action="store_true", help="use no precompiled headers")
    parser.add_argument("--speedup", type=float, default=8.0, help="the median needed to pass")
    options = parser.parse_args()

    timings = []
    with tempfile.TemporaryDirectory() as folder:
        for at, source in enumerate(options.sources):
            if timing := measure(options, source, options.sources[at - 1], Path(folder)):
                timings.append(timing)
                print(
                    f"{source.name}: verify {timing.verify:.2f} s, nvcc {timing.build:.2f} s, "
                    f"sanitizer {timing.sanitize:.2f} s, {timing.speedup:.1f}x",
                    flush=True,
                )
    if not timings:
        print("no file showed a fault both ways")
        return 1
    speedups = [timing.speedup for timing in timings]
    print(
        f"medians of {len(timings)} files: "
        f"verify {statistics.median(timing.verify for timing in timings):.2f} s, "
        f"nvcc {statistics.median(timing.build for timing in timings):.2f} s, "
        f"sanitizer {statistics.median(timing.sanitize for timing in timings):.2f} s, "
        f"{statistics.median(speedups):.1f}x (from {min(speedups):.1f}x to {max(speedups):.1f}x)"
    )
    return 0 if statistics.median(speedups) >= options.speedup else 1


if __name__ == "__main__":
    sys.exit(main())
