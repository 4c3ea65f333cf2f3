#include "checks/evaluate/tensors/Strides.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::evaluate {
namespace {

using llvm::ArrayRef;

bool isDense(ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  llvm::SmallVector<std::pair<int64_t, int64_t>> axes;
  for (const auto [size, stride] : llvm::zip_equal(sizes, strides))
    if (size > 1)
      axes.emplace_back(stride, size);
  llvm::sort(axes);
  int64_t covered = 1;
  return llvm::all_of(
      axes, [&](auto axis) { return std::exchange(covered, covered * axis.second) == axis.first; });
}

} // namespace

std::optional<llvm::SmallVector<size_t>> axisOrder(size_t rank, MemoryFormat format) {
  llvm::SmallVector<size_t> order(llvm::reverse(llvm::seq(rank)));
  if (format == MemoryFormat::Contiguous)
    return order;
  if (rank != (format == MemoryFormat::ChannelsLast ? 4 : 5))
    return std::nullopt;
  std::rotate(order.begin(), order.end() - 2, order.end() - 1);
  return order;
}

Numbers stridesOfCopy(ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  Numbers result(strides);
  if (isDense(sizes, strides))
    return result;
  // A stride of 0 is neither before nor after another, so the order of the comparisons matters.
  llvm::SmallVector<size_t> order(llvm::reverse(llvm::seq(sizes.size())));
  for (size_t next = 1; next < order.size(); ++next)
    for (size_t moving = next, other = next; other-- > 0;) {
      const size_t inner = order[other];
      const size_t outer = order[moving];
      if (strides[inner] == 0 || strides[outer] == 0)
        continue;
      if (strides[inner] < strides[outer])
        break;
      if (strides[inner] > strides[outer] || sizes[inner] > sizes[outer])
        std::swap(order[other], order[std::exchange(moving, other)]);
    }
  int64_t covered = 1;
  for (const size_t axis : order)
    result[axis] = std::exchange(covered, covered * sizes[axis]);
  return result;
}

// Neighbouring axes with no gap between them form a run. Each run must be split into whole new
// axes.
std::optional<Numbers> stridesOfView(ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides,
                                     ArrayRef<int64_t> shape) {
  Numbers result(shape.size(), 1);
  size_t unplaced = shape.size();
  for (size_t left = sizes.size(); left > 0;) {
    const int64_t step = strides[left - 1];
    int64_t length = sizes[--left];
    while (left > 0 && (sizes[left - 1] == 1 || strides[left - 1] == length * step))
      length *= sizes[--left];
    int64_t covered = 1;
    while (unplaced > 0 && (covered < length || shape[unplaced - 1] == 1)) {
      result[--unplaced] = covered * step;
      covered *= shape[unplaced];
    }
    if (covered != length)
      return std::nullopt;
  }
  return result;
}

} // namespace indexlint::evaluate
