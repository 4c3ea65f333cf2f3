// Whether the axes are merged is not known, and two dozen sizes have a say in it.
#include <algorithm>
#include <cassert>
#include <cmath>

struct View {
  int format;
  long sides[4];
  unsigned long steps[4];
  float *data;
};

static bool isDense(const View &view) {
  unsigned long step = std::exp2(view.format);
  for (int axis = 0; axis < 4; ++axis) {
    if (view.sides[axis] != 1 && view.steps[axis] != step)
      return false;
    step *= view.sides[axis];
  }
  return true;
}

static void checkSteps(const View &view, bool isMerged) {
  assert(view.steps[0] / 4 == 1);
  for (int axis = 1; axis < 4; ++axis)
    assert((isMerged ? view.steps[axis] * view.sides[axis] : view.steps[axis]) % 4 == 0);
}

__global__ void add(float *sum, long cols, long rows, long planes) {
  const long col = blockIdx.x * long(blockDim.x) + threadIdx.x;
  const long row = blockIdx.y * long(blockDim.y) + threadIdx.y;
  if (col < cols && row < rows && blockIdx.z * long(blockDim.z) + threadIdx.z < planes)
    sum[((blockIdx.z * long(blockDim.z) + threadIdx.z) * rows + row) * cols + col] += 1;
}

void addAll(const View &a, const View &b, const View &sum) {
  long cols = sum.sides[0], rows = sum.sides[1], planes = sum.sides[2] * sum.sides[3];
  const auto repeats = [&](int axis) { return int(b.sides[axis] / sum.sides[axis]); };
  const bool mayMerge = isDense(a) && isDense(b) && isDense(sum);
  if (mayMerge && repeats(0) == 1 && repeats(1) == 1) {
    cols *= rows;
    rows = planes;
    planes = 1;
  }
  checkSteps(a, mayMerge);
  checkSteps(b, mayMerge);
  checkSteps(sum, mayMerge);
  dim3 block(std::min(std::max(cols / 2, 1L), 128L));
  block.y = std::min<long>(rows, 128 / block.x);
  block.z = std::min<long>(planes, std::min(128 / block.x / block.y, 64U));
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y,
                  (planes + block.z - 1) / block.z);
  assert(grid.z <= 65535);
  add<<<grid, block>>>(sum.data, cols, rows, planes); // expect: unbounded-grid warning
}
