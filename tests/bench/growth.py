#!/usr/bin/env python3
"""Checks that ten times the findings, launches, facts or methods take at most 12 times as long.

With --gate FILE, also times a warm gate on a change to that file of a Git checkout against a cold
run of its whole folder. The file is restored afterwards. Exits with 1 if a ratio is missed.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

KERNEL = """\
__global__ void fill{number}(float *out, int count) {{
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  {guard}out[at] = 1;
}}
void run{number}() {{
  int count = 1000;
  float *out;
  cudaMalloc(&out, count * 4);
{launches}}}
"""
CLASS = """\
__global__ void fill(float *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) out[at] = 1;
}
struct Model {
  float *out;
  int count;
  Model(int size) : count(size) { cudaMalloc(&out, size * 4); }
METHODS};
"""
METHOD = "  void step{}() {{ fill<<<(count + 255) / 256, 256>>>(out, count); }}\n"
# Rounding its grid up mends one user of the header and breaks the other.
CLASH = {
    "grid.cuh": "inline int blocksFor(int count) { return count / 256; }\n",
    "short.cu": '#include "grid.cuh"\n'
    + KERNEL.format(
        number="Short",
        guard="if (at < count) ",
        launches="fillShort<<<blocksFor(count), 256>>>(out, count);",
    ),
    "exact.cu": '#include "grid.cuh"\n'
    "__global__ void exact(float *out) { out[blockIdx.x * 256 + threadIdx.x] = 1; }\n"
    "void go() { float *a; cudaMalloc(&a, 768 * 4); exact<<<blocksFor(1000), 256>>>(a); }\n",
}


def program(number: int, guard: str = "", launches: int = 1) -> str:
    launch = f"  fill{number}<<<(count + 255) / 256, 256>>>(out, count);\n"
    return KERNEL.format(number=number, guard=guard, launches=launch * launches)


def seconds(tool: Path, cache: Path, *arguments: str | Path) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run([tool, "--cache-dir", cache, *arguments], capture_output=True, check=False)
    return spent() - before


def timed(tool: Path, scratch: Path, files: dict[str, str], *options: str) -> float:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, text in files.items():
        (folder / name).write_text(text)
    return seconds(tool, scratch / "cache", *options, folder)


def meets(title: str, measured: float, base: float, most: float) -> bool:
    print(f"{title}: {measured:.2f} s / {base:.2f} s = {measured / base:.2f} (at most {most})")
    return measured <= most * base


def gate_meets(tool: Path, scratch: Path, file: Path) -> bool:
    cold = seconds(tool, scratch / "gate", file.parent)
    original = file.read_bytes()
    try:
        file.write_bytes(b"// Changed.\n" + original)
        warm = seconds(tool, scratch / "gate", "--changed-since=HEAD", file.parent)
    finally:
        file.write_bytes(original)
    return meets("warm gate / cold run", warm, cold, 0.1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=lambda path: Path(path).resolve())
    parser.add_argument("--gate", type=Path, metavar="FILE")
    options = parser.parse_args()
    tool: Path = options.tool
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        timed(tool, scratch, {"a.cu": program(0)})

        def findings(count: int) -> float:
            text = "".join(map(program, range(count)))
            return timed(tool, scratch, {"a.cu": text}, "--format=sarif")

        def clashing(count: int) -> float:
            files = {f"{number}.cu": program(number) for number in range(count)}
            return timed(tool, scratch, files | CLASH, "--diff")

        def launches(count: int) -> float:
            return timed(tool, scratch, {"a.cu": program(0, "if (at < count) ", count)})

        def facts(count: int) -> float:
            text = "".join(program(number, "if (at < count) ") for number in range(count))
            text = text.replace("() {\n  int count = 1000;", "(int count) {")
            keys = "".join(f"  run{number}: [count > 0]\n" for number in range(count))
            return timed(tool, scratch, {"a.cu": text, ".cuda-index-lint.yaml": "assume:\n" + keys})

        def methods(count: int) -> float:
            text = CLASS.replace("METHODS", "".join(map(METHOD.format, range(count))))
            return timed(tool, scratch, {"a.cu": text})

        results = [
            meets("SARIF, 500 findings / 50", findings(500), findings(50), 12),
            meets("--diff with a clash, 100 files / 10", clashing(100), clashing(10), 12),
            meets("1,000 launches / 100", launches(1000), launches(100), 12),
            meets("3,000 keys under assume / 300", facts(3000), facts(300), 12),
            meets("3,000 launching methods / 300", methods(3000), methods(300), 12),
        ]
        if options.gate:
            results.append(gate_meets(tool, scratch, options.gate))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
