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

    def test_a_kernel_behind_a_build_switch_is_run_as_it_was_read(self):
        kernel = "__global__ void fill(int *out) { out[threadIdx.x] = 1; }"
        host = "int main() { int *out; cudaMalloc(&out, 16); fill<<<1, 8>>>(out); }"
        self.write("a.cu", f"#ifdef USE_CUDA\n{kernel}\n{host}\n#endif\n")
        (finding,) = self.findings("--verify=cpu", "a.cu")
        self.assertEqual(finding["verification"]["verdict"], "confirmed")

    def test_a_missing_fence_is_confirmed_and_named(self):
        findings = self.findings("--verify=cpu", str(CASES.parent / "order" / "signals.bad.cu"))
        verdicts = [finding["verification"]["verdict"] for finding in findings]
        self.assertGreaterEqual(verdicts.count("confirmed"), 7)
        self.assertEqual(set(verdicts) - {"confirmed"}, {"inconclusive"})
        helps = " ".join(finding["help"]["message"] for finding in findings)
        for advice in (
            "put __threadfence() between",
            "__threadfence() after",
            "take the same lock",
        ):
            self.assertIn(advice, helps)

    def test_a_stream_race_says_why_it_is_not_run(self):
        (finding,) = self.findings("--verify=cpu", str(CASES.parent / "order" / "launchers.cu"))
        self.assertEqual(finding["rule"], "stream-race")
        self.assertIn("cudaStreamWaitEvent(own, event)", finding["help"]["message"])
        self.assertEqual(finding["verification"]["verdict"], "inconclusive")
        self.assertIn("between two pieces of work", finding["verification"]["message"])
