#pragma once

#include "tool/engine/Engine.h"
#include "tool/engine/unit/Unit.h"
#include "tool/gate/history/Git.h"
#include "tool/gate/spots/Selection.h"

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
  using ChangeOptions = std::function<void(llvm::StringRef file, engine::AnalysisOptions &)>;

  /// One, or during a merge perhaps two. Fails if the inputs are not in one Git work tree, or Git
  /// cannot find where the change starts. The selection must outlive them.
  static llvm::Expected<std::vector<BaseRevision>> find(Selection &selection,
                                                        llvm::StringRef revision);

  /// Before any file is parsed: the changed sources, and other files with these paths or names.
  llvm::Expected<OldTexts> changesAmong(const std::set<std::string> &files,
                                        const std::set<std::string> &names) const {
    return readChangedFiles(workTree, commit, files, names);
  }
  /// Learns which sources changed, and which of the other files that the units read.
  llvm::Error readChanges(llvm::ArrayRef<engine::Unit> units, const std::string &cacheFolder);
  bool isChanged(const std::string &file) const;
  /// Whether it reads a changed file or misses a deleted one, or is joined to one of `units` that
  /// does.
  bool bearsOn(const engine::Unit &unit, llvm::ArrayRef<engine::Unit> units) const;
  bool bearsOn(llvm::ArrayRef<Occurrence> occurrences) const;
  /// Today's changed files, if the occurrences' code may have moved from one of them.
  std::set<std::string> originsOf(llvm::ArrayRef<Occurrence> occurrences) const;

  /// Checks the old texts of today's `files`. With `mayHaveMoved`, also the CUDA files that are
  /// gone.
  llvm::Expected<std::vector<engine::Unit>> check(const engine::Engine &engine,
                                                  std::set<std::string> files, bool mayHaveMoved,
                                                  ChangeOptions change = nullptr) const;

  const OldTexts &overlays() const { return oldTexts; }
  /// Those, over today's.
  frontend::Overlays::TextsByPath allTexts() const;

  Selection *selection;
  std::string workTree;

private:
  BaseRevision(Selection &selection, std::string workTree, std::string commit)
      : selection(&selection), workTree(std::move(workTree)), commit(std::move(commit)) {}

  void addUnsavedTexts();
  void addEmbeddedTexts(const std::string &cacheFolder);
  bool readsChange(const engine::Unit &unit) const;

  std::string commit;
  OldTexts oldTexts;
  /// Their canonical paths today.
  std::set<std::string> changedFiles;
};

} // namespace indexlint::gate
