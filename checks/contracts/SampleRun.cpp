#include "checks/contracts/SampleRun.h"

#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/analyses/inspection/Wording.h"
#include "checks/analyses/policy/DataInputs.h"
#include "checks/analyses/threads/Gaps.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/Limits.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

constexpr size_t kMostRanges = 4096;
constexpr size_t kMostDataValues = 10;

bool isIntegerData(Expr value) { return analyses::isLoad(value) && value.type().isInteger(); }

bool addRanges(const sweep::Patch &patch, int64_t width, std::vector<ByteRange> &ranges) {
  auto steps =
      llvm::to_vector(llvm::make_filter_range(patch.steps, [](const sweep::Patch::Step &step) {
        return step.count > 1 && step.bytes != 0;
      }));
  int64_t start = patch.start;
  for (sweep::Patch::Step &step : steps)
    if (step.bytes < 0) {
      start += (step.count - 1) * step.bytes;
      step.bytes = -step.bytes;
    }
  std::ranges::sort(steps, {}, &sweep::Patch::Step::bytes);
  std::vector<ByteRange> own{{start, start + width}};
  for (const auto [count, bytes] : steps) {
    if (own.size() == 1 && bytes <= own[0].end - own[0].begin) {
      own[0].end += (count - 1) * bytes;
      continue;
    }
    if (Int{count} * own.size() > kMostRanges)
      return false;
    const size_t size = own.size();
    for (size_t at = 0; at < size * (count - 1); ++at)
      own.push_back({own[at].begin + bytes, own[at].end + bytes});
  }
  llvm::append_range(ranges, own);
  if (ranges.size() > 2 * kMostRanges)
    normalise(ranges);
  return ranges.size() <= 2 * kMostRanges;
}

} // namespace

std::optional<ByteRange> bytesOf(const Launch &copy, const prover::Witness &sizes) {
  const Transfer &transfer = copy.transfer;
  const std::optional<Int> begin = sizes.valueOf(transfer.offset);
  const std::optional<Int> bytes = sizes.valueOf(transfer.bytes);
  if (!begin || !bytes || (transfer.offset + transfer.bytes).has(SymbolKind::Counter))
    return std::nullopt;
  return ByteRange{static_cast<int64_t>(*begin),
                   static_cast<int64_t>(std::min<Int>(*begin + *bytes, INT64_MAX))};
}

SampleRun::SampleRun(const Launch &launch, const prover::Witness &sizes, int64_t &workLeft)
    : launch(launch), sizes(sizes), workLeft(workLeft) {
  if (!traitsOf(launch.facts).hasAny(Traits::of(SymbolKind::Counter)) &&
      llvm::all_of(llvm::concat<const Expr>(launch.grid.axes, launch.block.axes),
                   [&](Expr extent) { return sizes.valueOf(extent).has_value(); }))
    shape = {analyses::valuesOf(launch.grid, sizes), analyses::valuesOf(launch.block, sizes)};
}

std::string SampleRun::refusal() const {
  return refusalOf(launch, [&](Expr value) { return sizes.valueOf(value); }).value_or("");
}

sweep::Sweep SampleRun::sweep(const Access &access, Int data, bool passesAllTests) {
  Rewriter withData([&](Expr node) -> std::optional<Expr> {
    if (isIntegerData(node) && launch.buffers.contains(node.symbol().buffer) &&
        launch.buffers.at(node.symbol().buffer).space == MemorySpace::Global &&
        !launch.writes(node.symbol().buffer))
      return node.pool().cast(node.type(), node.pool().constant(data));
    return node.is(ExprKind::Symbol) || !node.has(Traits::of(Opacity::Loaded)) ? std::optional(node)
                                                                               : std::nullopt;
  });
  std::vector<Expr> path = analyses::apartFromData(withData(access.path));
  if (passesAllTests)
    llvm::erase_if(path, [](Expr test) { return test.has(SymbolKind::Opaque); });
  workLeft -= kWorkPerSweep - sweepWork;
  sweepWork = kWorkPerSweep;
  return {launch, sizes,    shape.value_or(sweep::LaunchShape{}).whole(), withData(access.offset),
          path,   sweepWork};
}

SampleRun::Extent SampleRun::extentOf(const Access &access) {
  std::vector<Int> values{0};
  if ((access.offset.traits() | traitsOf(access.path)).hasAny(Traits::of(Opacity::Loaded))) {
    values.push_back(-1);

    for (const Expr size : symbolsOf(access.path, Traits::sizes()))
      if (values.size() < kMostDataValues && !size.type().isBool())
        llvm::append_values(values, sizes[size] - 1, sizes[size]);
  }
  Extent extent;
  for (const Int data : values) {
    for (const bool isUpwards : {false, true}) {
      sweep::Sweep search = sweep(access, data, false);
      const sweep::Extreme extreme = isUpwards ? search.highest() : search.lowest();
      auto &best = isUpwards ? extent.highest : extent.lowest;
      if (extreme.touch && (!best || (isUpwards ? extreme.touch->offset > best->first.offset
                                                : extreme.touch->offset < best->first.offset)))
        best = {*extreme.touch, data};
      extent.isOpen |= extreme.isOpen;
      extent.overflows |= search.hasOverflowed();
    }
  }
  return extent;
}

bool SampleRun::addWritten(const Access &access, bool mayWrite, std::vector<ByteRange> &ranges) {
  bool isListed = !access.offset.has(SymbolKind::Opaque);
  if (isListed)
    sweep(access, 0, true).run({}, 0, [&](const sweep::Patch &patch) {
      if (patch.isCertain)
        isListed = isListed && addRanges(patch, access.width, ranges);
      else
        isListed = isListed && !mayWrite;
    });
  return isListed;
}

} // namespace indexlint::contracts
