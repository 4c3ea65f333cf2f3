#pragma once

#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace indexlint {

/// A condition under which the driver refuses a launch.
struct Limit {
  Expr isBroken;
  /// Stands for {0} in the message.
  Expr value;
  SourceRange range;
  std::string message;
  llvm::StringRef help;
  /// Whether a tensor of an everyday size breaks it, so that to pass on a size unchecked is a
  /// fault.
  bool isWithinEverydaySizes = false;

  std::string messageFor(Int broken) const;
};

/// Those on the number of threads in a block.
std::vector<Limit> blockLimitsOf(const Launch &launch);
/// Those on empty extents, the grid, the cluster and shared memory.
std::vector<Limit> otherLimitsOf(const Launch &launch);

/// Why the driver refuses the launch at these values, if it is known to.
std::optional<std::string> refusalOf(const Launch &launch,
                                     llvm::function_ref<std::optional<Int>(Expr)> valueOf);

} // namespace indexlint
