#include "checks/support/bytes/StableHash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace indexlint::support {

std::string stableHashOf(llvm::ArrayRef<llvm::StringRef> parts) {
  constexpr size_t kBytes = 8;
  const std::string joined = llvm::join(parts, llvm::StringRef("\0", 1));
  const auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(joined));
  return llvm::toHex(llvm::ArrayRef(hash).take_front(kBytes), /*LowerCase=*/true);
}

std::string UniqueHashes::next(llvm::ArrayRef<llvm::StringRef> parts) {
  const std::string hash = stableHashOf(parts);
  return stableHashOf({hash, std::to_string(++repeats[hash])});
}

} // namespace indexlint::support
