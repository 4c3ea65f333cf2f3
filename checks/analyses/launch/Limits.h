#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// A condition under which the driver refuses the launch.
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
};

/// Reports the most severe of the limits that the launch can break; of equals, the first.
void reportBrokenLimit(Inspection &inspection, llvm::ArrayRef<Limit> limits);

} // namespace indexlint::analyses
