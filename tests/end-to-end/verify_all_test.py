"""--verify-all calls a launch clean only if the run was like the real ones."""

import json

from tests.scratch import ScratchTest

KERNELS = """\
__global__ void fill(int *out, int count) { if (threadIdx.x < count) out[threadIdx.x] = 0; }
__global__ void scatter(int *out, const int *places) { out[places[threadIdx.x] + threadIdx.x] = 0; }
int *make(int count);
int main(int argc, char **argv) {
  int *out, *places;
  cudaMalloc(&out, 128); cudaMalloc(&places, 128);
"""


class VerifyAll(ScratchTest):
    def test_only_a_run_on_the_programs_own_values_is_clean(self):
        for launches, verdicts in {
            "fill<<<1, 32>>>(out, 32);": ["not-reproduced"],
            "fill<<<1, 32>>>(out, argc > 1 ? atoi(argv[1]) : 32);": ["not-reproduced"],
            "fill<<<1, 32>>>(out, atoi(argv[1]));": ["inconclusive"],
            "fill<<<1, 32>>>(make(5), 32);": ["inconclusive"],
            "fill<<<1, 32>>>(out, 32); fill<<<1, 32>>>(make(5), 32);": [
                "not-reproduced",
                "inconclusive",
            ],
            "for (int n = 0; n < 30; ++n) fill<<<1, 32>>>(out, n);": ["inconclusive"],
            "cudaMemcpy(places, make(32), 128, cudaMemcpyDefault); scatter<<<1, 32>>>(out, places);": [
                "inconclusive"
            ],
        }.items():
            with self.subTest(launches):
                self.write("a.cu", f"{KERNELS}  {launches}\n}}\n")
                result = self.lint("--format=json", "--verify=cpu", "--verify-all", "a.cu")
                runs = json.loads(result.out)["quiet_runs"]
                self.assertEqual([run["verification"]["verdict"] for run in runs], verdicts)
