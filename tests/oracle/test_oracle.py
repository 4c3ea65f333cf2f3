"""Compares the analysis with native runs of generated programs.

An access that is proved must be clean in every run, and an error must happen in one. For a long
run: TOOL_PATH=PROGRAM python3 tests/oracle/test_oracle.py FIRST_SEED COUNT
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import Generator

BATCH = 200
# Each size that a program compares with lies among these, so every branch is taken for one.
INPUTS = [[], *([str(size)] for size in (-5, *range(41), 70))]
# Only the heap is judged, and the rest of the instrumentation takes long to compile.
COMPILER = """g++ -std=c++17 -w -pipe -fsanitize=address -fno-sanitize-address-use-after-scope
  --param=asan-stack=0 --param=asan-globals=0 --param=asan-instrumentation-with-call-threshold=0"""
RACES = ("shared-race", "global-race", "overlapping-writes")
RULES = ",".join(("missing-guard", "wrong-guard", "out-of-bounds", "invalid-pointer", *RACES))
# In place of the line of an access, since a race is judged for its launch as a whole.
RACE = -1


def run_natively(folder, seeds):
    """For each input, faults as (seed, launch's line, access's line); 0 for a run cut short."""
    (folder / "all.cpp").write_text(
        f'#include "{Path(__file__).resolve().with_name("shim.cuh")}"\n'
        + "".join(f'namespace p{seed} {{\n#include "{seed}.cu"\n}}\n' for seed in seeds)
        + "int main(int argc, char **argv) {\n"
        + "".join(f"shim::run({seed}, p{seed}::main, argc, argv);\n" for seed in seeds)
        + "}\n"
    )
    subprocess.run([*COMPILER.split(), "all.cpp", "-o", "all"], cwd=folder, check=True)
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    outputs = [
        subprocess.check_output([folder / "all", *given], env=environment) for given in INPUTS
    ]
    return [{tuple(map(int, line.split())) for line in each.splitlines()} for each in outputs]


def analyse(folder, seeds):
    """The verdicts on each access, the errors, those of them that a run saw, and the skips."""
    command = [
        Path(os.environ["TOOL_PATH"]).resolve(),
        "-j1",
        "--cache-dir",
        "cache",
        "--select",
        RULES,
    ]
    files = [f"{seed}.cu" for seed in seeds]
    dump = subprocess.check_output([*command, "--dump", "launches", *files], cwd=folder, text=True)
    verdicts, errors, skipped, launch = defaultdict(set), set(), set(), ()
    seen, seed = set(), 0
    for line in dump.splitlines():
        if found := re.match(r"file (\d+)\.cu", line):
            seed = int(found[1])
        elif found := re.match(r"  seen at (\d+):\d+ from line (\d+): error (.*)", line):
            seen.add((seed, int(found[2]), int(found[1]), found[3]))
        elif found := re.match(r"launch of \S+ at (\d+)\.cu:(\d+)", line):
            launch = (int(found[1]), int(found[2]))
        elif line.startswith("assumed launch"):
            launch = ()
        elif found := re.match(r"skipped at (\d+)\.cu", line):
            skipped.add(int(found[1]))
        elif launch and (found := re.match(r"  verdict at (\d+):\d+: (.*)", line)):
            verdicts[(*launch, int(found[1]))].add(found[2])
        elif launch and (found := re.match(r"  error at (\d+):\d+: (.*)", line)):
            errors.add((*launch, int(found[1]), found[2]))
    return verdicts, errors, seen, skipped


def compare(seeds):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = {seed: Generator(seed).program() for seed in seeds}
        for seed, source in sources.items():
            (folder / f"{seed}.cu").write_text(source)
        by_input = run_natively(folder, seeds)
        verdicts, errors, seen, skipped = analyse(folder, seeds)

    def is_judged(site):
        return "AT(" in sources[site[0]].splitlines()[site[2] - 1]

    faults = set().union(*by_input)
    cut_short = {seed for seed, launch, _ in faults if launch == 0}
    faults = {site for site in faults if site[1] != 0}
    races = {site for site in faults if site[2] == RACE}
    faults -= races
    errors, seen = (
        {
            (seed, launch, RACE if rule in RACES else access)
            for seed, launch, access, rule in filter(is_judged, found)
        }
        for found in (errors, seen)
    )
    proved = {site for site in filter(is_judged, verdicts) if verdicts[site] == {"proved"}}
    disagreements = [
        ("proved, but faults" if site in proved else "not counted, but faults", site)
        for site in faults
        if site[0] not in skipped and (site in proved or site not in verdicts)
    ]
    disagreements += [("an error, but clean", site) for site in errors - faults - races]
    # A run has no arguments, and goes on where a native one is cut short.
    disagreements += [
        ("seen in a run, but clean", site)
        for site in seen - by_input[0]
        if (site[0], 0, 0) not in by_input[0]
    ]
    tally = Counter(
        seen=len(seen),
        programs=len(seeds),
        cut_short=len(cut_short),
        with_skipped_launch=len(skipped),
        proved=len(proved),
        errors=len(errors),
        faults=len(faults),
        race_errors=len(errors & races),
        failed_witnesses=sum(
            "witness did not hold" in " ".join(each) for each in verdicts.values()
        ),
    )
    return sorted(disagreements), tally


class OracleTest(unittest.TestCase):
    def test_proofs_and_errors_agree_with_native_runs(self):
        disagreements, tally = compare(range(BATCH))
        self.assertEqual(disagreements, [])
        self.assertGreater(tally["proved"], BATCH // 4)
        self.assertGreater(tally["errors"], BATCH // 4)
        self.assertGreater(tally["seen"], BATCH // 100)
        self.assertGreater(tally["race_errors"], BATCH // 10)


def main():
    first, count = map(int, sys.argv[1:])
    seeds = range(first, first + count)
    total = Counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        batches = (seeds[at : at + BATCH] for at in range(0, count, BATCH))
        for disagreements, tally in pool.map(compare, batches):
            total.update(tally, disagreements=len(disagreements))
            for what, (seed, launch, access) in disagreements:
                print(f"seed {seed}, launch on line {launch}, access on line {access}: {what}")
    print(dict(total))
    return 1 if total["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main())
