"""narrowed-contract where only a run of both revisions tells them apart."""

from scratch import Scratch

SINCE = ("--changed-since", "HEAD", ".")
LIBRARY = """\
__global__ void sumRows(float *sums, const float *values, const int *starts, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int at = starts[row]; at < starts[row + 1]; ++at) sum += values[at];
  sums[row] = sum;
}
__global__ void gather(float *out, const float *table, const int *picks, int width) {
  for (int col = threadIdx.x; col < min(width, 64); col += blockDim.x)
    out[blockIdx.x * 64 + col] = table[int64_t(picks[blockIdx.x]) * width + col];
}
__global__ void count(int *bins, const int *keys, int n) {
  for (int at = threadIdx.x; at < n; at += blockDim.x) atomicAdd(&bins[keys[at]], 1);
}
void sum(float *sums, const float *values, const int *starts, int rows) {
  sumRows<<<(rows + 127) / 128, 128>>>(sums, values, starts, rows);
}
void pick(float *out, const float *table, const int *picks, int n, int width) {
  gather<<<n, 32>>>(out, table, picks, width);
}
void tally(int *bins, const int *keys, int n) { count<<<1, 64>>>(bins, keys, n); }
"""


class Traces(Scratch):
    def change(self, old, new, status):
        self.assertIn(old, LIBRARY)
        self.write("a.cu", LIBRARY.replace(old, new))
        return self.report(*SINCE, status=status)

    def setUp(self):
        super().setUp()
        self.write("a.cu", LIBRARY)
        self.commit()

    def test_harm_behind_an_index_from_memory_is_stopped(self):
        for old, new, said in [
            ("at < starts[row + 1]", "at <= starts[row + 1]", "past what 'sum' needed of 'values'"),
            ("int64_t(picks[blockIdx.x])", "picks[blockIdx.x]", "overflow"),
            ("atomicAdd(&bins[keys[at]], 1)", "bins[keys[at]] += 1", "after this change"),
        ]:
            with self.subTest(new):
                (finding,) = self.change(old, new, 1)["findings"]
                self.assertEqual(finding["rule"], "narrowed-contract")
                self.assertIn(said, finding["message"])

    def test_a_buffer_may_get_wider_elements(self):
        self.change("float *sums", "double *sums", 0)

    def test_other_threads_may_do_the_same_work(self):
        for old, new in [
            ("(rows + 127) / 128, 128", "(rows + 31) / 32, 32"),
            ("gather<<<n, 32>>>", "gather<<<n, 64>>>"),
            ("blockIdx.x * 64 + col", "col + (blockIdx.x << 6)"),
            ("sum += values[at]", "sum = values[at] > 0 ? sum + values[at] : sum"),
        ]:
            with self.subTest(new):
                summary = self.change(old, new, 0)["summary"]
                self.assertEqual(
                    (summary["launches_compared"], summary["launches_not_compared"]), (1, 0)
                )

    def test_a_call_that_only_spare_threads_served_sets_no_standard(self):
        source = """\
__global__ void turn(float *torques, int objects) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < objects) torques[at] += 1;
}
void turnAll(float *torques, int particles, int objects) {
  constexpr int threads = 128;
  turn<<<(particles + threads - 1) / threads, threads>>>(torques, objects);
}
"""
        self.write("b.cu", source)
        self.commit()
        self.write("b.cu", source.replace("128", "64"))
        self.assertEqual(self.report(*SINCE, status=0)["findings"], [])

    def test_sizes_with_no_name_are_the_same_in_both_runs(self):
        source = """\
struct Parts { float *cells[2]; int counts[2]; };
__global__ void clear(Parts parts) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < parts.counts[blockIdx.y]) parts.cells[blockIdx.y][at] = 0;
}
int longest(const Parts &parts), countOf(int part);
void clearAll(float *cells, int count) {
  Parts parts;
  for (int part = 0; part < count; ++part) parts.counts[part] = countOf(part);
  parts.cells[0] = parts.cells[1] = cells;
  clear<<<dim3((longest(parts) - 1) / 512 + 1, 2), 512>>>(parts);
}
"""
        self.write("b.cu", source)
        self.commit()
        self.write("b.cu", source.replace("- 1) / 512 + 1", "+ 511) / 512"))
        self.assertEqual(self.report(*SINCE, status=0)["findings"], [])
