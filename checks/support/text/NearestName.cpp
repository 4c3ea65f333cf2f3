#include "checks/support/text/NearestName.h"

namespace indexlint::support {

std::optional<llvm::StringRef> nearestName(llvm::StringRef name,
                                           llvm::ArrayRef<llvm::StringRef> known,
                                           std::optional<size_t> mostEdits) {
  std::optional<llvm::StringRef> nearest;
  size_t shortest = mostEdits.value_or(name.size() / 3) + 1;
  for (const llvm::StringRef candidate : known)
    if (const size_t distance = name.edit_distance_insensitive(candidate);
        distance < shortest && candidate != name) {
      shortest = distance;
      nearest = candidate;
    }
  return nearest;
}

} // namespace indexlint::support
