#pragma once

#include "checks/frontend/build/Project.h"
#include "tool/engine/unit/Unit.h"
#include "tool/gate/spots/Fingerprint.h"
#include "tool/gate/spots/Selection.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>
#include <vector>

namespace indexlint::gate {

/// The file that --baseline or --write-baseline names.
class BaselineFile {
public:
  /// Fails if it cannot be read, or if writing it would replace anything but a baseline.
  static llvm::Expected<BaselineFile> open(const std::string &path, llvm::StringRef firstInput,
                                           bool isToBeWritten);

  /// What a run has looked at.
  struct Run {
    llvm::ArrayRef<engine::Unit> units;
    Selection &selection;
    frontend::Project &project;
    bool hasNotes = false;
  };

  /// Records the occurrences, and drops the entries that the run would have found again.
  llvm::Error rewrite(llvm::ArrayRef<Occurrence> occurrences, CodeIndexes &tokens, const Run &run);

  std::set<Spot> knownSpots(llvm::ArrayRef<Occurrence> occurrences, CodeIndexes &tokens) const {
    std::vector<Fingerprint> unused = entries;
    return recognise(takeFingerprints(occurrences, tokens, root), unused);
  }

private:
  std::string path;
  /// The folder from which the entries name their files.
  std::string root;
  std::vector<Fingerprint> entries;
};

} // namespace indexlint::gate
