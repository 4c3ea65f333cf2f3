"""Each case in data/*.txt starts with `=== NAME`. Its lines are marked as in a diff: `-` before the
fix, `+` after it. A case without marks has a finding that must be left alone."""

import re

from tests.scratch import ROOT, ScratchTest

# Most cases only need some launch of `kernel(out, in, n)` that overshoots.
DEFAULT_MAIN = """\
int main() {
  int n = 1000;
  float *out, *in;
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&in, n * sizeof(float));
  kernel<<<(n + 255) / 256, 256>>>(out, in, n);
}
"""


def side(case, left_out):
    text = "".join(line[1:] + "\n" for line in case.splitlines() if not line.startswith(left_out))
    return text if "<<<" in text or "<< <" in text else text + DEFAULT_MAIN


class Rewrites(ScratchTest):
    def check(self, topic):
        parts = re.split(r"(?m)^=== (.*)\n", (ROOT / f"tests/fix/data/{topic}.txt").read_text())
        cases = {f"{name}.cu": case for name, case in zip(parts[1::2], parts[2::2], strict=True)}
        for name, case in cases.items():
            self.write(name, side(case, "+"))

        left = {finding["file"].removeprefix("./") for finding in self.findings("--fix", ".")}

        for name, case in cases.items():
            with self.subTest(name):
                self.assertEqual(self.read(name), side(case, "-"))
                self.assertEqual(name in left, side(case, "+") == side(case, "-"))

    def test_guards(self):
        self.check("guards")

    def test_expressions(self):
        self.check("expressions")

    def test_barriers(self):
        self.check("barriers")
