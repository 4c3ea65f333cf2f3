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
  explicit LaunchChecker(analyses::CheckOptions options) : options(std::move(options)) {}

  /// Runs the chosen rules on one launch. Its source ranges index `files`.
  analyses::LaunchReport check(const Launch &launch, llvm::ArrayRef<std::string> files);

  /// The launch cut out of its host, unless that has been judged or would show nothing new.
  std::optional<Launch> cutOut(const Launch &launch, const analyses::LaunchReport &inContext);
  /// Runs the rules on it. What the host in sight rules out is no finding.
  analyses::LaunchReport checkAlone(const Launch &cut, const Launch &whole,
                                    const analyses::LaunchReport &inContext,
                                    llvm::ArrayRef<std::string> files);

  prover::Solver solver;

private:
  analyses::LaunchReport runRules(analyses::Inspection &inspection,
                                  llvm::ArrayRef<std::string> files);

  analyses::CheckOptions options;
  analyses::Budget budget;
  /// Judging launches alone costs the proofs nothing.
  analyses::Budget budgetAlone;
  std::set<std::tuple<SourceRange, const Function *, LaunchKind>> judgedAlone;
  /// The launches of which a prepared object may tell the grid or the block.
  std::set<SourceRange> openShapes;
};

} // namespace indexlint::rules
