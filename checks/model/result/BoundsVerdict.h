#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace indexlint {

/// How an access's bounds question ended. A later one outweighs an earlier one.
enum class BoundsVerdict : uint8_t {
  Proved,
  UnknownSize,
  OpaqueIndex,
  OpaqueSize,
  OpaqueCondition,
  DependsOnParameters,
  OutOfWork,
  TooHard,
  LaunchFails,
  Refuted,
};

/// Why an access with this verdict is undecided.
llvm::StringRef causeOf(BoundsVerdict verdict);

} // namespace indexlint
