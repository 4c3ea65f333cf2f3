#include "checks/analyses/speed/SlowAccesses.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {
namespace {

/// Fewer are what the rows of a two-dimensional block cost in any case.
constexpr Int kFewestNotedSectors = 8;

/// The sectors that would hold the bytes which the warp uses here and close by.
Int sectorsNeeded(const analyses::WarpSample &sample, llvm::ArrayRef<std::pair<Int, Int>> parts) {
  std::set<Int> bytes;
  for (const std::optional<Int> &offset : sample.lanes) {
    for (const auto &[distance, width] : parts) {
      for (Int byte = 0; offset && byte < width; ++byte)
        bytes.insert(*offset + distance + byte);
    }
  }
  return ceilDivide(std::ssize(bytes), analyses::kSectorBytes);
}

Int slownessOf(const analyses::WarpSample &sample) {
  // Rows that merely begin within a sector are no fault of the pattern.
  const Int width = sample.access->width;
  Int fewest = kInfinity;
  analyses::Lanes shifted = sample.lanes;
  for (Int shift = 0; shift < analyses::kSectorBytes && fewest >= kFewestNotedSectors;
       shift += width) {
    fewest = std::min(fewest, analyses::sectorsOf(shifted, width));
    for (std::optional<Int> &offset : shifted)
      offset = offset ? std::optional(*offset + width) : std::nullopt;
  }
  return fewest < kFewestNotedSectors ? 1 : fewest / sectorsNeeded(sample, sample.neighbours);
}

} // namespace

void checkUncoalescedAccess(Inspection &inspection) {
  for (const std::vector<analyses::WarpSample> &samples :
       analyses::findSlowAccesses(inspection, MemorySpace::Global, slownessOf)) {
    const analyses::WarpSample &worst = samples.front();
    const Access &access = *worst.access;
    Finding &finding = analyses::reportSlowAccesses(
        inspection, samples,
        text("one warp {0}s {1} sectors of '{2}' for bytes that fit in {3}",
             analyses::verbOf(access.kind), analyses::sectorsOf(worst.lanes, access.width),
             analyses::bufferName(inspection.launch, access),
             sectorsNeeded(worst, {{0, access.width}})));
    inspection.help(finding, access.range,
                    "let threadIdx.x step through neighbouring elements, or stage the data in "
                    "shared memory");
  }
}

} // namespace indexlint::rules
