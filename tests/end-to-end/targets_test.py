"""The limits are those of the architectures that a file is built for."""

import json

from tests.scratch import ScratchTest

OPT_IN = """__global__ void stage() {{}}
int main() {{
  cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, {asked});
  stage<<<1, 32, {used}>>>();
}}
"""
WIDE = """__global__ void copy(double *all) { double4_32a four = *(double4_32a *)(all + 2); all[0] = four.x; }
int main() { double *all; cudaMalloc(&all, 4096); cudaMemset(all, 0, 4096); copy<<<1, 1>>>(all); }
"""


class Targets(ScratchTest):
    def rules(self, text, *architectures):
        self.write("k.cu", text)
        flags = [f"-gencode=arch=compute_{each},code=sm_{each}" for each in architectures]
        result = self.lint("--cuda-path=none", "--format=json", "k.cu", "--", *flags, status=None)
        return [each["rule"] for each in json.loads(result.out)["findings"]]

    def test_shared_memory_is_what_the_most_generous_grants(self):
        for architectures, kib in [((61,), 48), ((75, 86), 99), ((80, 120), 163), ((90, 120), 227)]:
            for used, rules in (kib << 10, []), ((kib << 10) + 1, ["invalid-launch"]):
                with self.subTest(architectures=architectures, used=used):
                    self.assertEqual(
                        self.rules(OPT_IN.format(asked=used, used=used), *architectures), rules
                    )

    def test_an_opt_in_that_asks_too_much_grants_nothing(self):
        self.assertEqual(
            self.rules(OPT_IN.format(asked=200 << 10, used=64 << 10), 86), ["invalid-launch"]
        )
        self.assertEqual(self.rules(OPT_IN.format(asked=200 << 10, used=32 << 10), 86), [])

    def test_blackwell_loads_32_bytes_at_once(self):
        self.assertEqual(self.rules(WIDE, 90), [])
        self.assertEqual(self.rules(WIDE, 90, 100), ["misaligned-access"])

    def test_a_run_does_not_deny_what_it_cannot_see(self):
        self.write("k.cu", WIDE)
        options = "--cuda-path=none", "--arch=sm_100", "--verify=cpu", "--format=json"
        (finding,) = json.loads(self.lint(*options, "k.cu", status=1).out)["findings"]
        self.assertEqual(finding["verification"]["verdict"], "inconclusive")
