#pragma once

#include "tool/engine/Engine.h"
#include "tool/engine/unit/Unit.h"
#include "tool/gate/history/Git.h"
#include "tool/gate/spots/Fingerprint.h"
#include "tool/gate/spots/Selection.h"
#include "tool/outcome/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>
#include <vector>

namespace indexlint::gate {

/// The code before the change, for --changed-since. It is analysed where the files lie now, with
/// their old texts laid over them, so that flags, generated headers and submodules stay valid.
class BaseRevision {
public:
  /// Fails if the inputs are not in one Git work tree, or Git cannot find where the change starts.
  /// The selection must outlive it.
  static llvm::Expected<BaseRevision> find(Selection &selection, llvm::StringRef revision);

  /// Learns which sources changed, and which of the other files that the units read.
  llvm::Error readChanges(llvm::ArrayRef<engine::Unit> units);
  /// Today's changed files, if the occurrences' code may have moved from one of them.
  std::set<std::string> originsOf(llvm::ArrayRef<Occurrence> occurrences) const;

  /// Where the changed units now mishandle a call that they handled before.
  llvm::Expected<std::vector<Occurrence>> narrowings(const engine::Engine &engine,
                                                     llvm::ArrayRef<engine::Unit> units,
                                                     bool keepsOldLaunches,
                                                     std::vector<Remark> &uncompared);

  /// Those of the occurrences' spots that the old code had too.
  llvm::Expected<std::set<Spot>> oldSpots(const engine::Engine &engine,
                                          llvm::ArrayRef<Occurrence> occurrences,
                                          CodeIndexes &tokens, std::vector<Problem> &problems);

  /// Marks the problems with files that the change does not bear on.
  void markOldProblems(llvm::ArrayRef<engine::Unit> units, std::vector<Problem> &problems) const;

  const OldTexts &overlays() const { return oldTexts; }

private:
  BaseRevision(Selection &selection, std::string workTree, std::string commit)
      : selection(&selection), workTree(std::move(workTree)), commit(std::move(commit)) {}

  bool isChanged(const std::string &file) const;
  bool readsChange(const engine::Unit &unit) const;
  bool touchesChange(llvm::ArrayRef<Occurrence> occurrences) const;
  engine::Inputs oldInputsFor(llvm::ArrayRef<Occurrence> occurrences) const;

  Selection *selection;
  std::string workTree;
  std::string commit;
  OldTexts oldTexts;
  /// Their canonical paths today.
  std::set<std::string> changedFiles;
};

} // namespace indexlint::gate
