#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace indexlint {

/// How an access's bounds question ended. A later one outweighs an earlier one.
enum class BoundsVerdict : uint8_t {
  Proved,
  OrdinarySizesOnly,
  CounterMayWrap,
  NotEveryWay,
  UnknownSize,
  OpaqueIndex,
  OpaqueSize,
  OpaqueCondition,
  DependsOnParameters,
  OutOfWork,
  TooHard,
  WitnessFailed,
  InvalidPointer,
  LibraryCode,
  AbsentCode,
  InlinePtx,
  UnfollowedCall,
  LaunchFails,
  Refuted,
};

/// For an access that is undecided, why.
llvm::StringRef causeOf(BoundsVerdict verdict);

} // namespace indexlint
