#!/usr/bin/env python3
"""Compares two builds on some folders: findings, launches, decided accesses and time.

Each folder is linted from inside, with an empty cache. The two builds run side by side with one job
each, so that their times are taken under the same load. Exits with 1 if anything but time differs.
A folder that is named like a project of data/judged.toml gets its verdicts.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

JUDGED = Path(__file__).parent / "data" / "judged.toml"
COUNTS = (
    "launches",
    "launches_skipped",
    "accesses",
    "proved",
    "refuted",
    "files_incomplete",
)


@dataclass
class Result:
    findings: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    seconds: float = 0
    peak_mib: int = 0
    is_kept: bool = False

    def decided(self) -> str:
        decided = self.counts["proved"] + self.counts["refuted"]
        return f"{decided / max(self.counts['accesses'], 1):.1%}"


@dataclass(frozen=True)
class Judgement:
    place: str
    verdict: str
    reason: str

    def is_of(self, finding: str) -> bool:
        return re.match(rf"(.*/)?{re.escape(self.place)}:\d", finding) is not None


def judgements_of(folder: Path) -> list[Judgement]:
    parts = {part.lower() for part in folder.resolve().parts}
    return [
        Judgement(*row)
        for name, project in tomllib.loads(JUDGED.read_text()).items()
        if name.lower().partition("/")[2] in parts
        for row in project["findings"]
    ]


def add_run(result: Result, command: list[str], folder: Path) -> None:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        try:
            report = json.load(output)
        except ValueError:
            sys.exit(f"{command[0]} gave no report in {folder}:\n{errors.read().decode()}")
    result.seconds += usage.ru_utime + usage.ru_stime
    result.peak_mib = max(result.peak_mib, usage.ru_maxrss >> 10)
    result.counts.update({name: report["summary"][name] for name in COUNTS})
    result.findings.update(
        "{file}:{line}:{column}: {severity}: {message} [{rule}]".format(**finding)
        for finding in report["findings"]
    )


def measure(tool: Path, folder: Path, arguments: argparse.Namespace) -> Result:
    paths = ["."]
    if arguments.each:
        paths = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.cu"))
    result = Result()
    with tempfile.TemporaryDirectory() as cache:
        for path in paths:
            options = ["--format=json", "-j1", f"--cache-dir={cache}", path, *arguments.options]
            add_run(result, [str(tool.resolve()), *options], folder)
    return result


def result_of(tool: Path, folder: Path, arguments: argparse.Namespace) -> Result:
    if arguments.keep is None:
        return measure(tool, folder, arguments)
    run = repr((folder.resolve(), arguments.each, arguments.options))
    with tool.open("rb") as program:
        digest = hashlib.file_digest(program, "sha256")
    digest.update(run.encode())
    file = arguments.keep / digest.hexdigest()
    if file.exists():
        findings, counts, seconds, peak_mib = json.loads(file.read_text())
        return Result(Counter(findings), Counter(counts), seconds, peak_mib, is_kept=True)
    result = measure(tool, folder, arguments)
    arguments.keep.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps([result.findings, result.counts, result.seconds, result.peak_mib]))
    return result


def describe(old: Result, new: Result, judgements: list[Judgement]) -> list[str]:
    def judgement_of(finding: str) -> Judgement | None:
        return next((each for each in judgements if each.is_of(finding)), None)

    def count(result: Result, verdict: str) -> int:
        judged = map(judgement_of, result.findings.elements())
        return sum(each is not None and each.verdict == verdict for each in judged)

    changes = [("-", each) for each in (old.findings - new.findings).elements()]
    changes += [("+", each) for each in (new.findings - old.findings).elements()]
    lines = []
    for sign, finding in sorted(changes, key=lambda each: each[1]):
        lines.append(f"{sign} {finding}")
        if judgement := judgement_of(finding):
            lines.append(f"    judged {judgement.verdict}: {judgement.reason}")

    def row(name: str, before: object, after: object) -> None:
        lines.append(f"  {name:17} {before}" + (f" -> {after}" if before != after else ""))

    row("findings", old.findings.total(), new.findings.total())
    for verdict in sorted({each.verdict for each in judgements}):
        row(f"judged {verdict}", count(old, verdict), count(new, verdict))
    for name in COUNTS:
        row(name.replace("_", " "), old.counts[name], new.counts[name])
    row("decided", old.decided(), new.decided())
    row("largest process", f"{old.peak_mib} MiB", f"{new.peak_mib} MiB")
    caveat = ", from different runs" if old.is_kept or new.is_kept else ""
    ratio = f"{new.seconds / old.seconds:.2f} times{caveat}"
    row("processor time", f"{old.seconds:.1f} s", f"{new.seconds:.1f} s ({ratio})")
    return lines


def parse_arguments() -> argparse.Namespace:
    words = sys.argv[1:]
    cut = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__, epilog="Options after -- go to both.")
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--each", action="store_true", help="lint each .cu file on its own")
    parser.add_argument(
        "--keep", type=Path, help="keep results here, and reuse them; the folders must not change"
    )
    arguments = parser.parse_args(words[:cut])
    arguments.options = words[cut + 1 :]
    for tool in (arguments.old, arguments.new):
        if not tool.is_file():
            parser.error(f"{tool} is not a file")
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    differs = False
    with ThreadPoolExecutor() as pool:
        for folder in arguments.folders:
            tools = (arguments.old, arguments.new)
            runs = [pool.submit(result_of, tool, folder, arguments) for tool in tools]
            old, new = (run.result() for run in runs)
            print(folder, *describe(old, new, judgements_of(folder)), sep="\n", flush=True)
            differs |= (old.findings, old.counts) != (new.findings, new.counts)
    return int(differs)


if __name__ == "__main__":
    sys.exit(main())
