#pragma once

#include "checks/model/result/Finding.h"
#include "tool/config/Configuration.h"
#include "tool/gate/comments/NolintComments.h"
#include "tool/gate/spots/CodeIndex.h"
#include "tool/gate/spots/Occurrence.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <vector>

namespace indexlint::gate {

/// Applies suppression comments, and remembers which of them were needed.
class Suppressions {
public:
  Suppressions(CodeIndexes &tokens, config::Configuration &configuration)
      : tokens(tokens), configuration(configuration) {}

  /// Whether a comment there or at the launch covers one of the finding's faulty places.
  bool covers(const Finding &finding, const Place &place);
  /// Drops what is covered.
  void applyTo(std::vector<Occurrence> &occurrences);

  /// Whether the file has any comment that is surely meant for this program.
  bool namesRulesIn(llvm::StringRef file);
  llvm::ArrayRef<Remark> mistakesIn(llvm::StringRef file) { return commentsOf(file).mistakes; }

  /// A finding for each rule that is on and is named in the file to no effect. `compiled` has the
  /// file's kernels and launches, which show the conditional sections that the compiler saw.
  std::vector<Finding> unusedIn(llvm::StringRef file, llvm::ArrayRef<Place> compiled);

private:
  NolintComments &commentsOf(llvm::StringRef file);
  bool coversStatement(const Place &place, llvm::StringRef rule);

  CodeIndexes &tokens;
  config::Configuration &configuration;
  llvm::StringMap<NolintComments> files;
};

} // namespace indexlint::gate
