"""The interpreter's faults are those that the compiled kernels show under --verify=cpu."""

from pathlib import Path

from tests.scratch import ScratchTest

CASES = Path(__file__).parents[1] / "analysis" / "data" / "runs"


class Runs(ScratchTest):
    def test_each_fault_of_a_kernel_is_confirmed(self):
        rules = set()
        for name in ("faults", "containers", "inputs", "launchers"):
            self.write("a.cu", (CASES / f"{name}.cu").read_text())
            for finding in self.findings("--verify=cpu", "a.cu"):
                if finding["kernel"]:
                    rules.add(finding["rule"])
                    with self.subTest(name=name, line=finding["line"]):
                        self.assertEqual(finding["verification"]["verdict"], "confirmed")
        self.assertGreaterEqual(len(rules), 9)
