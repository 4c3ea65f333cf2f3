#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <tuple>
#include <vector>

namespace indexlint::engine {

/// A hash of an unqualified name. Where two names share one, a file is parsed in vain.
enum class NameHash : uint32_t {};

NameHash hashOfName(llvm::StringRef name);

/// What a text seems to hold, judged without preprocessing or parsing it. The lists are sorted.
struct FunctionScan {
  /// The names that stand before a parameter list and a body.
  std::vector<NameHash> defined;
  /// Those of them that are marked `__device__` or `__global__`.
  std::vector<NameHash> definedForDevice;
  /// Every identifier, and the last part of each name that is included in quotes.
  std::vector<NameHash> mentioned;
  /// The defined names that stand nowhere but in their definitions.
  std::vector<NameHash> onlyDefined;
  bool hasLaunch = false;

  bool defines(NameHash name) const;
  bool definesForDevice(NameHash name) const;
  bool mentions(NameHash name) const;
  bool uses(NameHash name) const;

  auto fields() { return std::tie(defined, definedForDevice, mentioned, onlyDefined, hasLaunch); }
};

FunctionScan scanFunctions(llvm::StringRef text);

} // namespace indexlint::engine
