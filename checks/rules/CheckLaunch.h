#pragma once

#include "checks/model/Finding.h"
#include "checks/model/Launch.h"
#include "checks/prover/Solver.h"
#include "checks/rules/Budget.h"
#include "checks/rules/MakeReplay.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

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

struct CheckOptions {
  llvm::ArrayRef<std::string> rules;
  bool isPedantic = false;
  bool wantsQuietReplay = false;
};

/// What a finding rests on, in the terms of its launch.
struct Evidence {
  Witness witness;
  Expectation expectation;
};

struct LaunchReport {
  std::vector<Finding> findings;
  /// One for each finding.
  std::vector<Evidence> evidence;
  std::map<SourceRange, BoundsVerdict> verdicts;
  std::optional<Replay> quietReplay;
};

/// Checks the launches of one file, which share a solver and the limits on work.
class LaunchChecker {
public:
  explicit LaunchChecker(const CheckOptions &options) : options(options) {}

  /// Runs the chosen rules on one launch. Its source ranges index `files`.
  LaunchReport check(const Launch &launch, llvm::ArrayRef<std::string> files);

  Solver solver;

private:
  CheckOptions options;
  Budget budget;
};

Place placeOf(SourceRange range, llvm::ArrayRef<std::string> files);

} // namespace indexlint
