#!/usr/bin/env python3
"""Plants one slip at a time in a folder of CUDA code, and reports the share that the linter catches.

A mutant is caught only if it draws an error or warning that the unchanged file does not. One that is
missed is also tried as a pull request, under --changed-since. The folder is copied first, and never
changed.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from slips import Kind, Slip, slips_in

SOURCES = {".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp", ".inl", ".inc"}
# An access that is out of bounds wherever it is reached.
TRIPWIRE = "[](int at) { volatile int one[1] = {}; return one[at]; }(2)"


@dataclass(frozen=True)
class Result:
    findings: Counter[tuple[str, str, str]]
    undecided: int
    refuted: int
    incomplete_files: int


class Subject:
    """One file of the copy, which can be linted with a piece of it replaced."""

    def __init__(self, command: list[str], folder: Path, file: Path) -> None:
        self.command, self.folder, self.file = command, folder, file
        self.source = file.read_bytes().decode("latin-1")
        self.unchanged = self.lint()

    def lint(self, *options: str) -> Result:
        name = str(self.file.relative_to(self.folder))
        run = subprocess.run(
            [self.command[0], "--format", "json", *options, name, *self.command[1:]],
            cwd=self.folder,
            capture_output=True,
            check=False,
        )
        if not run.stdout:
            sys.exit(run.stderr.decode(errors="replace"))
        report = json.loads(run.stdout)
        return Result(
            Counter(
                (finding["rule"], finding["kernel"], finding["severity"])
                for finding in report["findings"]
                if finding["severity"] != "note"
            ),
            report["summary"]["undecided"],
            report["summary"]["refuted"],
            report["summary"]["files_incomplete"],
        )

    def lint_with(self, slip: Slip, text: str, *options: str) -> Result:
        changed = self.source[: slip.start] + text + self.source[slip.end :]
        self.file.write_bytes(changed.encode("latin-1"))
        result = self.lint(*options)
        self.file.write_bytes(self.source.encode("latin-1"))
        return result

    def is_news(self, result: Result) -> bool:
        return bool(result.findings - self.unchanged.findings)

    def is_stopped_by_gate(self, slip: Slip) -> bool:
        return bool(self.lint_with(slip, slip.replacement, "--changed-since", "HEAD").findings)

    def always_holds(self, slip: Slip, condition: str) -> bool:
        """Whether a trap behind the condition is sprung, and one behind its opposite is not."""
        original = self.source[slip.start : slip.end]
        trap = "0" if slip.kind is Kind.FLOOR else TRIPWIRE
        behind_opposite = self.lint_with(slip, f"(({condition}) ? ({original}) : {trap})")
        if self.is_news(behind_opposite) or behind_opposite.undecided > self.unchanged.undecided:
            return False
        sprung = self.lint_with(slip, f"(({condition}) ? {trap} : ({original}))")
        if slip.kind is not Kind.FLOOR:
            # Only the accesses of a launch in sight are counted.
            return sprung.refuted > self.unchanged.refuted == behind_opposite.refuted
        # A warning would only show that the condition can hold.
        return any(key[2] == "error" for key in sprung.findings - self.unchanged.findings)

    def excuse_for(self, slip: Slip) -> str | None:
        if slip.excuse:
            return slip.excuse
        if slip.changes_nothing_if and self.always_holds(slip, slip.changes_nothing_if):
            return f"{slip.changes_nothing_if} always holds there"
        is_whole = self.unchanged.incomplete_files == 0
        if is_whole and self.lint_with(slip, "\n#error\n").incomplete_files == 0:
            return "the preprocessor leaves it out"
        return None


def ignore_all_but_sources(folder: str, names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if name == ".git" or not (Path(folder, name).is_dir() or Path(name).suffix in SOURCES)
    ]


def commit_all(folder: Path) -> None:
    identity = ["-c", "user.name=mutate", "-c", "user.email=mutate@example.invalid"]
    for step in (
        ["init", "--quiet"],
        ["add", "--force", "."],
        [*identity, "commit", "--message=base"],
    ):
        subprocess.run(["git", *step], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def sample(folder: Path, per_kind: int | None, seed: int) -> list[tuple[Path, Slip]]:
    mutants = [
        (file, slip)
        for file in sorted(folder.rglob("*.cu"))
        for slip in slips_in(file.read_bytes().decode("latin-1"))
    ]
    random.Random(seed).shuffle(mutants)
    chosen = [
        each for kind in Kind for each in [m for m in mutants if m[1].kind is kind][:per_kind]
    ]
    return sorted(chosen, key=lambda each: (each[0], each[1].start))


def read_reviews(file: Path | None) -> dict[str, str]:
    """From lines of `path:line:column: kind: reason`, the reasons by what precedes them."""
    lines = file.read_text().splitlines() if file else []
    entries = [line.split(": ", 2) for line in lines if line and not line.startswith("#")]
    if any(len(entry) != 3 for entry in entries):
        sys.exit(f"{file}: each line must read 'path:line:column: kind: reason'")
    return {f"{place}: {kind}": reason for place, kind, reason in entries}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--per-kind", type=int, help="try a sample of this many of each kind")
    parser.add_argument("--seed", type=int, default=1, help="for the sample")
    parser.add_argument("--harmless", type=Path, help="mutants that were read and found harmless")
    parser.add_argument("options", nargs="*", help="options for the linter, after --")
    arguments = parser.parse_intermixed_args()
    command = [str(arguments.tool.resolve()), *arguments.options]

    reviews = read_reviews(arguments.harmless)
    outcomes: Counter[tuple[Kind, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        shutil.copytree(arguments.folder, folder, ignore=ignore_all_but_sources)
        commit_all(folder)
        subject = None
        for file, slip in sample(folder, arguments.per_kind, arguments.seed):
            if subject is None or subject.file != file:
                subject = Subject(command, folder, file)
            if subject.is_news(subject.lint_with(slip, slip.replacement)):
                outcomes[slip.kind, "caught"] += 1
                continue
            line = subject.source.count("\n", 0, slip.start) + 1
            column = slip.start - subject.source.rfind("\n", 0, slip.start)
            mutant = f"{file.relative_to(folder)}:{line}:{column}: {slip.kind.value}"
            reason = None
            if subject.is_stopped_by_gate(slip):
                outcome = "stopped by the gate"
            elif reason := subject.excuse_for(slip):
                outcome = "left out"
            elif reason := reviews.get(mutant):
                outcome = "read as harmless"
            else:
                outcome = "missed"
            outcomes[slip.kind, outcome] += 1
            print(outcome, mutant, *filter(None, [reason]), sep=": ", flush=True)

    for kind in Kind:
        caught, gated, missed, left, read = (
            outcomes[kind, each]
            for each in ("caught", "stopped by the gate", "missed", "left out", "read as harmless")
        )
        print(
            f"{kind.value}: {caught} of {caught + gated + missed} caught, {gated} more by the gate, "
            f"{left} left out, {read} more read as harmless"
        )


if __name__ == "__main__":
    main()
