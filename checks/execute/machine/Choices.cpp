#include "checks/execute/machine/Choices.h"

#include "llvm/Support/xxhash.h"

#include <cmath>

namespace indexlint::execute {

uint64_t scatter(const Choices::Element &element, uint64_t seed) {
  const std::array<uint64_t, 3> key{element.region, static_cast<uint64_t>(element.index), seed};
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(key.data()), sizeof key});
}

Word risingData(const Choices::Element &element, int64_t slope, int64_t most) {
  if (element.type.isFloat())
    return wordOf(std::ldexp(static_cast<double>(scatter(element, 0)), -64), element.type);
  const int64_t value = std::clamp<int64_t>(element.index * slope / 2, 0, most);
  return convertWord({static_cast<uint64_t>(value)}, kInt64, element.type);
}

} // namespace indexlint::execute
