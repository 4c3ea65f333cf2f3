#pragma once

#include "tool/gate/Sharding.h"
#include "tool/gate/comments/Suppressions.h"
#include "tool/gate/history/BaseRevision.h"
#include "tool/gate/history/BaselineFile.h"
#include "tool/gate/spots/CodeIndex.h"
#include "tool/gate/spots/Selection.h"
#include "tool/outcome/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace indexlint::gate {

/// Decides which findings a run reports: those of its shard that no comment suppresses, that are
/// not in the baseline and that the base revision did not have.
class Gate {
public:
  /// It uses the engine for the old code and for other shards' files. All three must outlive it.
  Gate(GateSettings settings, engine::Engine &engine, Selection &selection, Sharding &sharding);

  /// Finds wrong usage before any file is analysed.
  llvm::Error prepare();
  /// Takes from the shards the inputs that the change has no bearing on.
  void narrow();

  /// Fills in the report's findings from the units of its shard, and writes the baseline if it is
  /// to.
  llvm::Error admitFindings(llvm::ArrayRef<engine::Unit> units, outcome::Report &report);
  /// For a fault that only a run showed. Sets its severity.
  bool admitFault(Finding &fault, outcome::Omissions &omitted);
  /// Adds what there is to say of suppression comments, and the findings' fingerprints.
  llvm::Error finish(llvm::ArrayRef<engine::Unit> units, outcome::Report &report);
  /// The base revision's texts, if there is one.
  frontend::Overlays::TextsByPath oldTexts() const {
    return bases.empty() ? frontend::Overlays::TextsByPath() : bases.front().overlays();
  }

private:
  llvm::Error readChanges(llvm::ArrayRef<engine::Unit> units);
  llvm::Error addNarrowings(std::vector<Occurrence> &occurrences,
                            llvm::ArrayRef<engine::Unit> units, outcome::Report &report);
  /// Also checks the other shards' files that may add to the occurrences, and takes theirs in.
  llvm::Error widen(std::vector<Occurrence> &occurrences);
  llvm::Error dropOld(std::vector<Occurrence> &occurrences, llvm::ArrayRef<engine::Unit> units,
                      outcome::Report &report);
  void addUnusedSuppressions(llvm::ArrayRef<engine::Unit> units, outcome::Report &report);

  GateSettings settings;
  engine::Engine &engine;
  Selection &selection;
  Sharding &sharding;
  engine::Inputs own;
  std::optional<std::vector<engine::Unit>> widerUnits;
  CodeIndexes tokens;
  Labels labels;
  Suppressions suppressions;
  std::optional<BaselineFile> baseline;
  /// A finding is new if none of them has it.
  std::vector<BaseRevision> bases;
};

/// One finding for each cause, sorted by place.
std::vector<outcome::ReportedFinding> merged(std::vector<Occurrence> occurrences);

} // namespace indexlint::gate
