#include "checks/picture/draw/Extent.h"

#include "checks/analyses/alone/Overshoot.h"
#include "checks/analyses/inspection/Wording.h"
#include "checks/analyses/threads/Gaps.h"
#include "checks/sweep/Sweep.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::picture {
namespace {

constexpr int64_t kWorkPerExtent = 4'000'000;
/// Far beyond any guard, yet short of where a 32-bit coordinate wraps.
constexpr Int kFarthestPosition = powerOfTwo(30);
/// A narrower plane, such as one of a pixel's channels, reads better as a line.
constexpr int64_t kShortestSide = 5;
constexpr int64_t kMostRowsPerColumn = 256;

} // namespace

std::string indexedName(const Launch &launch, const Access &access) {
  return llvm::StringRef(analyses::elementName(launch, access, 0)).rsplit('[').first.str();
}

std::optional<Int> bytesTouched(const Launch &launch, const prover::Witness &sizes,
                                const sweep::ThreadBox &threads, const Access &access) {
  int64_t workLeft = kWorkPerExtent;
  const sweep::Extreme top =
      sweep::Sweep(launch, sizes, threads, access.offset, access.path, workLeft).highest();
  return top.touch && !top.isOpen ? std::optional(top.touch->offset + access.width) : std::nullopt;
}

std::optional<Int> bytesBeforeRounding(const Launch &launch, prover::Solver &solver,
                                       const prover::Witness &sizes,
                                       const sweep::LaunchShape &shape, const Access &access) {
  prover::Prover prover(launch, solver);
  prover::NormalForm &form = prover.normalForm();
  Access within = access;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    for (const analyses::Tiling &tiling : analyses::tilingsOf(launch.grid[axis], form)) {
      const std::optional<analyses::Overshoot> overshoot =
          analyses::overshootOf(launch, access, axis, tiling, form);
      if (overshoot && sizes[tiling.rounding.condition] != 0)
        within.path.push_back(!overshoot->isBeyond);
    }
  }
  if (within.path.size() == access.path.size())
    return std::nullopt;
  return bytesTouched(launch, sizes, shape.whole(), within);
}

std::optional<Int> bytesAdmitted(const Launch &launch, const prover::Witness &sizes,
                                 const sweep::LaunchShape &shape, const Access &access) {
  sweep::ThreadBox threads = shape.whole();
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    if (analyses::isGuardedOn(access, launch.blockIdx[axis]))
      threads.ranges[kAxes + axis].hi =
          std::min(kMaxGridExtent[axis], kFarthestPosition / shape.block[axis]) - 1;
    else if (analyses::isGuardedOn(access, launch.threadIdx[axis]))
      threads.ranges[axis].hi = kMaxBlockExtent[axis] - 1;
  }
  if (shape.whole().contains(threads))
    return std::nullopt;
  return bytesTouched(launch, sizes, threads, access);
}

int64_t rowLengthOf(const Launch &launch, const prover::Witness &sizes,
                    const sweep::LaunchShape &shape, const Access &access, int64_t unit,
                    int64_t size) {
  const auto strideOf = [&](Expr variable) {
    prover::Witness next = sizes;
    next.values[variable] = 1;
    const std::optional<Int> from = sizes.valueOf(access.offset);
    const std::optional<Int> to = next.valueOf(access.offset);
    return from && to ? std::min<Int>(absolute(*to - *from) / unit, size) : 0;
  };
  const auto strideAlong = [&](unsigned axis) {
    const Int ofThread = strideOf(launch.threadIdx[axis]);
    return ofThread != 0 ? ofThread : strideOf(launch.blockIdx[axis]);
  };
  const Int across = strideAlong(0);
  const Int down = strideAlong(1);
  std::vector<Int> candidates{std::max(across, down)};
  // As in `a[k * width + column]`; a step of the whole grid is a stride loop, and no row.
  for (const Expr counter : symbolsOf(access.offset, Traits::of(SymbolKind::Counter))) {
    if (const Int stride = strideOf(counter);
        counter.has(Traits::perThread()) && stride != across * shape.block[0] * shape.grid[0])
      candidates.push_back(stride);
  }
  // An index that ignores y: the launch itself says what plane was meant.
  if (down == 0 && shape.block[1] * shape.grid[1] > 1) {
    const Int columns = Int{shape.block[0]} * shape.grid[0];
    for (Int width = columns; width > columns - shape.block[0]; --width) {
      if (size % width == 0)
        candidates.push_back(width);
    }
  }
  const auto chosen = llvm::find_if(candidates, [&](Int width) {
    return width >= kShortestSide && width * (kShortestSide - 1) <= size &&
           size / width <= kMostRowsPerColumn * width;
  });
  return chosen != candidates.end() ? static_cast<int64_t>(*chosen) : 0;
}

} // namespace indexlint::picture
