#pragma once

#include "checks/support/bytes/Serialize.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <string>

namespace indexlint::support {

/// A hash that tells contents apart. It is not meant to withstand an attacker.
using Digest = std::array<uint64_t, 2>;

Digest digestOf(llvm::StringRef bytes);

/// Of anything that can be serialized.
template <typename... Parts> Digest digestOfAll(const Parts &...parts) {
  static_assert((!std::is_same_v<Parts, llvm::StringRef> && ...), "its address would be hashed");
  serialization::Writer writer;
  (writer.write(parts), ...);
  return digestOf(writer.bytes);
}

std::string toHex(const Digest &digest);

} // namespace indexlint::support
