#!/usr/bin/env python3
"""Compares the sectors and turns that --map predicts with Nsight Compute's counters.

counters.py measure > counters.csv    on a machine with a GPU, nvcc and ncu
counters.py compare TOOL counters.csv
"""

import csv
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PATTERNS = Path(__file__).parent / "data" / "patterns.cu"
SECTORS = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"
TURNS = "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"
CONFLICTS = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"


def measure() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/patterns"
        subprocess.run(["nvcc", "-arch=native", "-O2", PATTERNS, "-o", program], check=True)
        metrics = f"{SECTORS},{TURNS},{CONFLICTS}"
        command = ["ncu", "--csv", "--clock-control", "none", "--metrics", metrics, program]
        subprocess.run(command, check=True)


def read_counters(path: str) -> dict[tuple[str, str], int]:
    lines = (line for line in Path(path).read_text().splitlines() if line.startswith('"'))
    return {
        (row["Kernel Name"].split("(")[0], row["Metric Name"]): int(row["Metric Value"])
        for row in csv.DictReader(lines)
    }


def predict(tool: str, launch_line: int, buffer: str) -> str:
    command = [tool, "--map", f"{PATTERNS}:{launch_line}"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    loads = [part for part in text.split("\n\n") if ": reads " in part and f"'{buffer}'" in part]
    return str(re.findall(r"warp 0 +\w+ (.*)", loads[0])[0])


def compare(tool: str, path: str) -> None:
    counters = read_counters(path)
    source = PATTERNS.read_text()
    print("| memory | type | index | predicted | measured | conflicts counted |")
    print("| --- | --- | --- | --- | --- | --- |")
    for space, name, kind, index in re.findall(r"^(\w+)\((\w+), (\w+), (.*)\)$", source, re.M):
        line = source[: source.index(f"  {name}<<<")].count("\n") + 1
        is_shared = space == "SHARED"
        predicted = predict(tool, line, "tile" if is_shared else "in")
        measured = counters[name, TURNS if is_shared else SECTORS]
        conflicts = counters[name, CONFLICTS] if is_shared else ""
        print(f"| {space.lower()} | {kind} | `{index}` | {predicted} | {measured} | {conflicts} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["measure"]:
        measure()
    elif sys.argv[1:2] == ["compare"] and len(sys.argv) == 4:
        compare(sys.argv[2], sys.argv[3])
    else:
        sys.exit(__doc__)
