#!/usr/bin/env python3
"""Times --record and --replay on a GPU, beside compute-sanitizer's memcheck and racecheck.

Each folder holds an executable `program`, built with -lineinfo, and its sources.
"""

import argparse
import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
MANY_LAUNCHES = 100


@dataclass(frozen=True)
class Span:
    kind: str
    name: str
    shape: str
    seconds: float


@dataclass(frozen=True)
class Result:
    launches: int
    record: float
    replay: float
    # With what those two have left in the caches.
    record_again: float
    replay_again: float
    replay_on_cpu: float
    memcheck: float
    racecheck: float | None
    slowdowns: list[float]
    over_budget: int


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.tracer = scratch / "trace.so"
        shared = ["-shared", "-Xcompiler=-fPIC", "-cudart=none", "-lcupti"]
        subprocess.run(["nvcc", DATA / "trace.cpp", *shared, "-o", self.tracer], check=True)

    def seconds(self, folder: Path, *command: str | Path, **variables: str) -> float:
        """A command that passes the limit is stopped, and counts as having taken that long."""
        start = time.perf_counter()
        with subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            # A wait with a timeout polls, which would blur short times.
            alarm = threading.Timer(self.options.limit, os.killpg, (process.pid, signal.SIGKILL))
            alarm.start()
            process.wait()
            alarm.cancel()
        return round(min(time.perf_counter() - start, float(self.options.limit)), 3)

    def trace(self, folder: Path, *command: str | Path) -> list[Span]:
        log = self.scratch / "trace.txt"
        log.write_text("")
        self.seconds(folder, *command, CUDA_INJECTION64_PATH=str(self.tracer), TRACE_FILE=str(log))
        rows = (line.split() for line in log.read_text().split("\n")[:-1])
        return [
            Span(kind, name, shape, (int(b) - int(a)) / 1e9) for kind, name, shape, a, b in rows
        ]

    def measure(self, folder: Path) -> Result:
        recording, report = self.scratch / "run", self.scratch / "report.json"
        cache = self.scratch / "cache"
        # No file has been analysed before, and no kernel compiled.
        for stale in (recording, cache):
            shutil.rmtree(stale, ignore_errors=True)
        report.unlink(missing_ok=True)
        os.environ |= {"XDG_CACHE_HOME": str(cache), "CUDA_CACHE_PATH": str(cache / "driver")}
        tool = self.options.tool
        replay = [tool, "--replay", recording, "--format=json", f"--output={report}", "."]
        native = self.trace(folder, "./program")
        launches = sum(span.kind == "kernel" for span in native)
        times = []
        for _ in range(2):
            shutil.rmtree(recording, ignore_errors=True)
            times.append(self.seconds(folder, tool, "--record", recording, "--", "./program"))
            times.append(self.seconds(folder, *replay))
        runs = json.loads(report.read_text())["replay"]["runs"] if report.exists() else []
        if not runs and times[-1] < self.options.limit:
            sys.exit(f"{folder}: nothing was recorded and replayed")
        verdicts = [run["verification"] for run in runs]
        shutil.rmtree(cache / "driver", ignore_errors=True)
        monitored = self.trace(folder, *replay)
        sanitizer = ["compute-sanitizer", "./program"]
        result = Result(
            launches,
            times[0],
            times[1],
            times[2],
            times[3],
            self.seconds(folder, *replay, "--verify=cpu"),
            self.seconds(folder, *sanitizer),
            self.seconds(folder, sanitizer[0], "--tool=racecheck", sanitizer[1])
            if launches >= MANY_LAUNCHES
            else None,
            slowdowns(native, monitored, recording),
            sum("budget" in each["message"] for each in verdicts if each["verdict"] != "confirmed"),
        )
        print(f"{folder.name}: {result}")
        print("  verdicts:", dict(Counter(each["verdict"] for each in verdicts)))
        print("  stages:", stages(monitored), flush=True)
        return result

    def cost_of_launch(self) -> float:
        program = self.scratch / "launches"
        subprocess.run(["nvcc", "-arch=native", DATA / "launches.cu", "-o", program], check=True)
        recording = self.scratch / "run"
        pairs = []
        # Two plain runs differ by more than is asked of the recorder.
        for _ in range(21):
            shutil.rmtree(recording, ignore_errors=True)
            pairs.append(
                [
                    float(subprocess.run(command, cwd=self.scratch, capture_output=True).stdout)
                    for command in (
                        [program],
                        [self.options.tool, "--record", "run", "--", program],
                    )
                ]
            )
        return statistics.median(recorded / plain for plain, recorded in pairs) - 1


def slowdowns(native: list[Span], monitored: list[Span], recording: Path) -> list[float]:
    """For each kernel, all its runs in the replay against the recorded launches' own times."""
    own = defaultdict(list)
    for span in native:
        own[span.name, span.shape].append(span.seconds)
    plain: dict[str, float] = defaultdict(float)
    for event in map(json.loads, (recording / "launches.jsonl").read_text().splitlines()):
        if "launch" in event:
            shape = "/".join(",".join(map(str, event[key])) for key in ("grid", "block"))
            plain[event["kernel"]] += statistics.median(own[event["kernel"], shape] or [0])
    checked: dict[str, float] = defaultdict(float)
    for span in monitored:
        checked[span.name.rpartition("_")[0]] += span.seconds
    return [round(checked[key] / base, 1) for key, base in plain.items() if base and checked[key]]


def stages(spans: list[Span]) -> str:
    totals: dict[str, float] = defaultdict(float)
    for span in spans:
        totals[span.name if span.kind == "call" else "kernels"] += span.seconds
    longest = sorted(totals.items(), key=lambda total: -total[1])[:6]
    return ", ".join(f"{name} {seconds:.3f} s" for name, seconds in longest)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=lambda path: Path(path).resolve())
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--limit", type=float, default=20, help="seconds for each command")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        results = [bench.measure(folder.resolve()) for folder in options.folders]
        cost = bench.cost_of_launch()
    speedups = [
        (each.memcheck + each.racecheck) / (each.record + each.replay)
        for each in results
        if each.racecheck is not None
    ]
    kernels = [ratio for each in results for ratio in each.slowdowns]
    ceilings = {
        "replay against memcheck, at worst": (max(r.replay / r.memcheck for r in results), 1),
        "runs stopped by a budget": (sum(each.over_budget for each in results), 0),
        "record and replay against both checks": (1 / statistics.median(speedups or [1]), 0.1),
        "a monitored kernel against itself": (statistics.median(kernels or [float("inf")]), 10),
        "the extra cost of a launch that is not kept": (cost, 0.05),
    }
    for name, (measured, most) in ceilings.items():
        print(f"{name}: {measured:.3g} (at most {most})")
    return 0 if all(measured <= most for measured, most in ceilings.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
