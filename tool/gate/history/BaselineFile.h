#pragma once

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

  /// Records the occurrences in place of the entries for the files that the units checked.
  llvm::Error rewrite(llvm::ArrayRef<Occurrence> occurrences, CodeIndexes &tokens,
                      llvm::ArrayRef<engine::Unit> units, Selection &selection);

  std::set<Spot> knownSpots(llvm::ArrayRef<Occurrence> occurrences, CodeIndexes &tokens) const {
    return recognise(takeFingerprints(occurrences, tokens, root), entries);
  }

private:
  std::string path;
  /// The folder from which the entries name their files.
  std::string root;
  std::vector<Fingerprint> entries;
};

} // namespace indexlint::gate
