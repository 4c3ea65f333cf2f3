#!/usr/bin/env python3
"""Plants one slip at a time in a folder of CUDA code, and reports the share that the linter catches.

A mutant is caught only if it draws an error or warning that the unchanged file does not. The folder
is copied first, and never changed.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
KERNEL = re.compile(r"__global__[^;{}]*?(\w+)\s*\([^;{}]*\)\s*\{")
POSITION = re.compile(
    r"(\w+)\s*=[^;=]*\bblockIdx\b[^;]*\bthreadIdx\b|(\w+)\s*=\s*threadIdx\b[^;]*blockIdx"
)
LAUNCH = re.compile(r"<<<\s*([\w.]+)\s*,\s*([\w.]+)\s*(?=[,>])")
CEIL_DIV = re.compile(r"\s*\+\s*([\w.]+)\s*-\s*1\s*\)\s*/\s*\1\b")
GRID_LINE = re.compile(r"grid|block|<<<", re.IGNORECASE)


@dataclass(frozen=True)
class Mutant:
    kind: str
    file: Path
    line: int
    start: int
    end: int
    replacement: str


@dataclass(frozen=True)
class Result:
    findings: Counter[tuple[str, str]]
    is_all_proved: bool
    launches: int


def code_of(source: str) -> str:
    """The source with comments and strings blanked, at the same offsets."""
    return COMMENT_OR_STRING.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), source)


def kernel_bodies(code: str) -> Iterator[tuple[int, int]]:
    for kernel in KERNEL.finditer(code):
        depth, end = 1, kernel.end()
        while depth and end < len(code):
            depth += {"{": 1, "}": -1}.get(code[end], 0)
            end += 1
        yield kernel.end(), end


def kernel_slips(code: str, start: int, end: int) -> Iterator[tuple[str, int, int, str]]:
    names = {match[1] or match[2] for match in POSITION.finditer(code, start, end)}
    for name in sorted(names):
        guard = re.compile(rf"(?:if\s*\(|&&|\|\|)\s*\(?\s*({name}\s*(<|>=)\s*[\w.]+)\s*(?=[)&|])")
        for match in guard.finditer(code, start, end):
            admits = match[2] == "<"
            yield "drop a guard", *match.span(1), "true" if admits else "false"
            yield "< to <=", *match.span(2), "<=" if admits else ">"
    for match in re.compile(r"\b(?:threadIdx|blockIdx)\.(y)\b").finditer(code, start, end):
        yield ".y to .x", *match.span(1), "x"
    for match in re.compile(r"__syncthreads\s*\(\s*\)").finditer(code, start, end):
        yield "drop a barrier", *match.span(), "(void)0"


def host_slips(code: str) -> Iterator[tuple[str, int, int, str]]:
    for match in LAUNCH.finditer(code):
        if match[1] != match[2]:
            yield "swap the launch", match.start(1), match.end(2), f"{match[2]}, {match[1]}"
    for match in CEIL_DIV.finditer(code):
        if GRID_LINE.search(code, code.rfind("\n", 0, match.start()), match.start()):
            yield "floor the ceil-div", *match.span(), f") / {match[1]}"


def mutants_of(file: Path) -> Iterator[Mutant]:
    code = code_of(file.read_text(encoding="latin-1"))
    slips = list(host_slips(code))
    for start, end in kernel_bodies(code):
        slips += kernel_slips(code, start, end)
    for kind, start, end, replacement in slips:
        yield Mutant(kind, file, code.count("\n", 0, start) + 1, start, end, replacement)


def lint(command: list[str], folder: Path, file: Path) -> Result:
    run = subprocess.run(
        [command[0], "--format", "json", str(file.relative_to(folder)), *command[1:]],
        cwd=folder,
        capture_output=True,
        check=False,
    )
    if not run.stdout:
        sys.exit(run.stderr.decode(errors="replace"))
    report = json.loads(run.stdout)
    summary = report["summary"]
    return Result(
        Counter((finding["rule"], finding["kernel"]) for finding in report["findings"]),
        summary["accesses"] > 0 and summary["proved"] == summary["accesses"],
        summary["launches"],
    )


def judge(command: list[str], folder: Path, mutant: Mutant, before: Result) -> tuple[str, str]:
    """Returns "caught", "missed" or "left out", and for the last the reason."""
    if before.launches == 0:
        return "left out", "the file launches nothing"
    original = mutant.file.read_text(encoding="latin-1")
    changed = original[: mutant.start] + mutant.replacement + original[mutant.end :]
    mutant.file.write_text(changed, encoding="latin-1")
    after = lint(command, folder, mutant.file)
    mutant.file.write_text(original, encoding="latin-1")
    if after.findings - before.findings:
        return "caught", ""
    if after.is_all_proved and mutant.kind in ("drop a guard", "< to <="):
        return "left out", "every access is still proved in bounds, so the grid fits exactly"
    return "missed", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--per-kind", type=int, help="try a seeded sample of this many of each kind"
    )
    parser.add_argument("options", nargs="*", help="options for the linter, after --")
    arguments = parser.parse_intermixed_args()
    command = [str(arguments.tool.resolve()), *arguments.options]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        shutil.copytree(arguments.folder, folder, ignore=shutil.ignore_patterns(".git"))
        # The linter looks for a project's headers up to the root of its repository.
        (folder / ".git").mkdir()
        mutants = [each for file in sorted(folder.rglob("*.cu")) for each in mutants_of(file)]
        random.Random(1).shuffle(mutants)
        unchanged: dict[Path, Result] = {}
        tried: Counter[str] = Counter()
        outcomes: Counter[tuple[str, str]] = Counter()
        for mutant in mutants:
            if tried[mutant.kind] == arguments.per_kind:
                continue
            tried[mutant.kind] += 1
            if mutant.file not in unchanged:
                unchanged[mutant.file] = lint(command, folder, mutant.file)
            outcome, reason = judge(command, folder, mutant, unchanged[mutant.file])
            outcomes[mutant.kind, outcome] += 1
            if outcome != "caught":
                place = f"{mutant.file.relative_to(folder)}:{mutant.line}"
                print(f"{outcome}: {place}: {mutant.kind}{': ' if reason else ''}{reason}")

    for kind in sorted(tried):
        caught, missed = outcomes[kind, "caught"], outcomes[kind, "missed"]
        print(
            f"{kind}: {caught} of {caught + missed} caught, {outcomes[kind, 'left out']} left out"
        )


if __name__ == "__main__":
    main()
