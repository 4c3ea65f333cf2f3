#include "checks/support/bytes/Digest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace indexlint::support {

Digest digestOf(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return {hash.low64, hash.high64};
}

std::string toHex(const Digest &digest) { return llvm::toHex(serialize(digest), true); }

} // namespace indexlint::support
