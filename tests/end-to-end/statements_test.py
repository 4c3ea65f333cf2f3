"""What a finding says must be something that can happen, and name what it needs."""

from tests.scratch import ScratchTest


class Statements(ScratchTest):
    def test_the_faulty_instantiation_is_named(self):
        self.write(
            "a.cu",
            """\
template <typename T> __global__ void stage(T *values) {
  extern __shared__ unsigned char raw[];
  reinterpret_cast<T *>(raw)[threadIdx.x] = values[threadIdx.x];
}
template <typename T> void run(T *values) { stage<<<1, 128, 128 * sizeof(float)>>>(values); }
void both(float *narrow, double *wide) { run(narrow); run(wide); }
""",
        )
        (finding,) = self.findings("a.cu")
        notes = [note["message"] for note in finding["related"]]
        self.assertIn("in the instantiation 'stage<double>'", notes)

    def test_no_witness_needs_more_memory_than_a_gpu_has(self):
        self.write(
            "a.cu",
            """\
#include <torch/extension.h>
__global__ void scale(float *out, long long rows) {
  long long row = (long long)blockIdx.x * 8 + threadIdx.x / 32;
  if (row < rows) out[row * 64 + threadIdx.x % 32 * 2] = 0;
}
torch::Tensor run(torch::Tensor q) {
  TORCH_CHECK(q.dim() == 4 && q.size(3) == 64 && q.size(2) <= 65535 && q.is_contiguous());
  auto out = torch::empty_like(q);
  const long long rows = q.size(0) * q.size(1) * q.size(2);
  scale<<<(int)((rows + 7) / 8), 256>>>(out.data_ptr<float>(), rows);
  return out;
}
""",
        )
        self.assertEqual(self.findings("a.cu"), [])
