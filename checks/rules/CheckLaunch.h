#pragma once

#include "checks/analyses/inspection/Inspection.h"
#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::rules {

/// Checks the launches of one file, which share a solver and the limits on work.
class LaunchChecker {
public:
  explicit LaunchChecker(const analyses::CheckOptions &options) : options(options) {}

  /// Runs the chosen rules on one launch. Its source ranges index `files`.
  analyses::LaunchReport check(const Launch &launch, llvm::ArrayRef<std::string> files);

  prover::Solver solver;

private:
  analyses::CheckOptions options;
  analyses::Budget budget;
};

} // namespace indexlint::rules
