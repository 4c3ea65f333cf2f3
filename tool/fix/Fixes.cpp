#include "tool/fix/Fixes.h"

namespace indexlint {

llvm::Expected<std::vector<FixedFile>> findFixes(Report & /*report*/, Relint /*relint*/) {
  return std::vector<FixedFile>();
}

FixOutcome applyFixes(llvm::ArrayRef<FixedFile> /*files*/) { return {}; }

void writeDiff(llvm::ArrayRef<FixedFile> /*files*/, llvm::raw_ostream & /*out*/) {}

} // namespace indexlint
