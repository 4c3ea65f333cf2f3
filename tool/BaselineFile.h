#pragma once

#include "tool/Checker.h"
#include "tool/Unit.h"
#include "tool/gate/Fingerprint.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>
#include <vector>

namespace indexlint {

/// The file that --baseline or --write-baseline names.
class BaselineFile {
public:
  /// Fails if it cannot be read, or if writing it would replace anything but a baseline.
  static llvm::Expected<BaselineFile> open(const Options &options);

  /// Records the occurrences in place of the entries for the files that the units checked.
  llvm::Error rewrite(llvm::ArrayRef<Occurrence> occurrences, TokenCache &tokens,
                      llvm::ArrayRef<Unit> units, Checker &checker);

  std::set<Spot> knownSpots(llvm::ArrayRef<Occurrence> occurrences, TokenCache &tokens) const {
    return recognise(takeFingerprints(occurrences, tokens, root), entries);
  }

private:
  std::string path;
  /// The folder from which the entries name their files.
  std::string root;
  std::vector<Fingerprint> entries;
};

} // namespace indexlint
