#pragma once

#include "tool/Checker.h"
#include "tool/Unit.h"
#include "tool/gate/Fingerprint.h"
#include "tool/gate/Git.h"
#include "tool/report/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>
#include <vector>

namespace indexlint {

/// The code before the change, for --changed-since. It is analysed where the files lie now, with
/// their old texts laid over them, so that flags, generated headers and submodules stay valid.
class BaseRevision {
public:
  /// Fails if the inputs are not in one Git work tree, or Git cannot find where the change starts.
  /// The checker must outlive it.
  static llvm::Expected<BaseRevision> find(Checker &checker);

  /// Learns which sources changed, and which of the other files that the units read.
  llvm::Error readChanges(llvm::ArrayRef<Unit> units);
  /// Today's changed files, if the occurrences' code may have moved from one of them.
  std::set<std::string> originsOf(llvm::ArrayRef<Occurrence> occurrences) const;

  /// Those of the occurrences' spots that the old code had too.
  llvm::Expected<std::set<Spot>> oldSpots(llvm::ArrayRef<Occurrence> occurrences,
                                          TokenCache &tokens, std::vector<Problem> &problems);

private:
  BaseRevision(Checker &checker, std::string workTree, std::string commit)
      : checker(&checker), workTree(std::move(workTree)), commit(std::move(commit)) {}

  bool touchesChange(llvm::ArrayRef<Occurrence> occurrences) const;
  Inputs oldInputsFor(llvm::ArrayRef<Occurrence> occurrences) const;

  Checker *checker;
  std::string workTree;
  std::string commit;
  OldTexts oldTexts;
};

} // namespace indexlint
