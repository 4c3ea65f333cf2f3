"""Fixed random programs still give every valid result, at the source's sizes and at others.

With arguments FIRST_SEED COUNT it tries those programs in place of the usual ones.
"""

import re
import sys
import unittest

from generator import Program

from tests.scratch import ROOT, ScratchTest

SEEDS = range(80)
BATCH = 100


def native(files, namespace):
    """The program as C++ for native.cuh, with one function that runs all of it."""
    text = "".join(files.get(name, "") for name in ("kernel.cuh", "other.cu", "main.cu"))
    text = re.sub(r"(?m)^(#include|float \*takeFromPool).*", "", text)
    text = re.sub(
        r"kernel<<<(.*)>>>(\(.*\));( // misshapen)?",
        lambda found: f"native::launch({int(bool(found[3]))}, {found[1]}, [&] {{ kernel{found[2]}; }});",
        text,
    )
    text = text.replace("float *", "native::Pointer ").replace("float v", "double v")
    other = " + other(count, words)" if "other.cu" in files else ""
    whole = f"int whole(int count, char **words) {{ return first(count, words){other}; }}"
    return f"namespace {namespace} {{\n{text.replace('int main', 'int first')}{whole}\n}}\n"


class Property(ScratchTest):
    def fixed_among(self, programs):
        for program in programs:
            for name, text in program.files.items():
                self.write(f"{program.name}/{name}", text)
        result = self.lint("--fix", *(f"{each.name}/main.cu" for each in programs), status=None)
        self.assertIn(result.returncode, (0, 1), result.err)

        text, calls = '#include "native.cuh"\n', []
        for program in programs:
            name = program.name
            after = {file: self.read(f"{name}/{file}") for file in program.files}
            if after != program.files:
                text += native(program.intended or program.files, f"{name}_before")
                text += native(after, f"{name}_after")
                agree = int(bool(program.intended))
                calls.append(
                    f'native::compare("{name}", {name}_before::whole, {name}_after::whole, {agree});'
                )
        text += f"int main() {{ {' '.join(calls)} }}"
        harness = self.outside / "harness"
        flags = ["-std=c++17", "-O1", "-w", "-fwrapv", f"-I{ROOT / 'tests/fix'}"]
        self.execute("g++", *flags, "-xc++", "-", "-o", harness, stdin=text.encode())
        self.assertEqual(self.execute(harness).out, "")
        return len(calls)

    def test_fixes_keep_all_valid_results(self):
        fixed = 0
        for start in range(0, len(SEEDS), BATCH):
            fixed += self.fixed_among([Program(seed) for seed in SEEDS[start : start + BATCH]])
        print(f"{fixed} of {len(SEEDS)} programs were fixed")
        self.assertGreaterEqual(fixed, len(SEEDS) // 8)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    SEEDS = range(first, first + count)
    unittest.main(argv=sys.argv[:1])
