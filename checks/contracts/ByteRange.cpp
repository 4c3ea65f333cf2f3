#include "checks/contracts/ByteRange.h"

#include <algorithm>

namespace indexlint::contracts {

void normalise(std::vector<ByteRange> &ranges) {
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  std::vector<ByteRange> joined;
  for (const ByteRange range : ranges) {
    if (!joined.empty() && range.begin <= joined.back().end)
      joined.back().end = std::max(joined.back().end, range.end);
    else
      joined.push_back(range);
  }
  ranges = std::move(joined);
}

std::optional<int64_t> firstMissing(llvm::ArrayRef<ByteRange> wanted,
                                    llvm::ArrayRef<ByteRange> present) {
  for (const ByteRange range : wanted) {
    present = present.drop_while([&](ByteRange each) { return each.end <= range.begin; });
    if (present.empty() || present[0].begin > range.begin)
      return range.begin;
    if (present[0].end < range.end)
      return present[0].end;
  }
  return std::nullopt;
}

} // namespace indexlint::contracts
