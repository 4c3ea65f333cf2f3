#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace indexlint::support {

/// 16 hexadecimal digits. Baselines and code hosts keep these, so the function must never change.
std::string stableHashOf(llvm::ArrayRef<llvm::StringRef> parts);

/// Tells equal things apart by the order in which they come.
class UniqueHashes {
public:
  std::string next(llvm::ArrayRef<llvm::StringRef> parts);

private:
  llvm::StringMap<uint32_t> repeats;
};

} // namespace indexlint::support
