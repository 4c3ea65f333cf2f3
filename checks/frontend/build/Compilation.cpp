#include "checks/frontend/build/Compilation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <set>

namespace indexlint::frontend {

std::optional<Architecture> Architecture::fromName(llvm::StringRef name) {
  constexpr std::array kKnown{50U, 52U, 53U, 60U, 61U,  62U,  70U,  72U,  75U,  80U, 86U,
                              87U, 88U, 89U, 90U, 100U, 101U, 103U, 110U, 120U, 121U};
  if (name == "all" || name == "all-major")
    return Architecture{name == "all" ? kKnown.back() : kKnown.back() / 10 * 10};
  for (const llvm::StringRef prefix : {"sm_", "compute_", "lto_"})
    name.consume_front(prefix);
  uint32_t number = 0;
  if (name.consumeInteger(10, number))
    return std::nullopt;
  if (uint32_t minor = 0; name.consume_front(".")) {
    if (name.consumeInteger(10, minor) || minor > 9 || number > 99)
      return std::nullopt;
    number = number * 10 + minor;
  }
  if (number < 10 || number > 999 || !llvm::is_contained({"", "a", "f"}, name))
    return std::nullopt;
  const auto *above = llvm::upper_bound(kKnown, number);
  const uint32_t known = above == kKnown.begin() ? kKnown.front() : *std::prev(above);
  const bool hasSuffix = !name.empty() && known >= (name == "a" ? 90 : 100);
  return Architecture{known, hasSuffix ? name[0] : '\0'};
}

llvm::Expected<std::vector<Architecture>> Architecture::fromList(llvm::StringRef names) {
  std::set<Architecture, std::greater<>> all;
  for (const llvm::StringRef name : llvm::split(names, ',')) {
    const std::optional<Architecture> named = fromName(name.trim());
    if (!named)
      return llvm::createStringError("unknown GPU architecture '" + name +
                                     "'; write it like sm_80");
    all.insert(*named);
  }
  return std::vector(all.begin(), all.end());
}

std::string Architecture::nameForClang() const {
  // What a family ('f') offers is a part of what its 'a' member does.
  return Architecture{number, suffix != '\0' ? 'a' : suffix}.name();
}

std::string Architecture::name() const {
  std::string text = "sm_" + std::to_string(number);
  if (suffix != '\0')
    text += suffix;
  return text;
}

} // namespace indexlint::frontend
