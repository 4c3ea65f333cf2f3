#pragma once

#include "tool/BaseRevision.h"
#include "tool/BaselineFile.h"
#include "tool/Checker.h"
#include "tool/Sharding.h"
#include "tool/gate/Suppressions.h"
#include "tool/gate/Tokens.h"
#include "tool/report/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace indexlint {

/// Decides which findings a run reports: those of its shard that no comment suppresses, that are
/// not in the baseline and that the base revision did not have.
class Gate {
public:
  explicit Gate(Checker &checker);

  /// Finds wrong usage before any file is analysed.
  llvm::Error prepare();
  const Inputs &ownInputs() const { return own; }
  std::vector<Unit> checkOwnInputs() const { return sharding.check(own); }

  /// Fills in the report's findings from those units. May analyse more, and writes
  /// the baseline if the options say so.
  llvm::Error admitFindings(llvm::ArrayRef<Unit> units, Report &report);
  /// For a fault that only a run showed. Sets its severity.
  bool admitFault(Finding &fault, Omissions &omitted);
  /// Adds what there is to say of suppression comments, and the findings' fingerprints.
  void finish(llvm::ArrayRef<Unit> units, Report &report);

private:
  /// Also checks the other shards' files that may add to the occurrences, and takes theirs in.
  llvm::Error widen(std::vector<Occurrence> &occurrences);
  llvm::Error dropOld(std::vector<Occurrence> &occurrences, llvm::ArrayRef<Unit> units,
                      Report &report);
  void addUnusedSuppressions(llvm::ArrayRef<Unit> units, Report &report);

  Checker &checker;
  Sharding sharding;
  Inputs own;
  std::optional<std::vector<Unit>> widerUnits;
  TokenCache tokens;
  Suppressions suppressions;
  std::optional<BaselineFile> baseline;
  std::optional<BaseRevision> base;
};

/// One finding for each cause, sorted by place.
std::vector<ReportedFinding> merged(std::vector<Occurrence> occurrences);

} // namespace indexlint
