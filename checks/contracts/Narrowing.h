#pragma once

#include "checks/contracts/Samples.h"
#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Entry.h"
#include "checks/prover/search/Solver.h"

namespace indexlint::contracts {

struct EntryVerdict {
  std::optional<Finding> narrowing;
  /// Why its silence says nothing, if so. It goes on from the function's name.
  llvm::StringRef shortfall;
  /// The launches that were compared all the same.
  std::set<SourceRange> compared = {};
  /// Those that write a buffer of which the old code may have written more.
  std::optional<std::set<SourceRange>> inDoubt = std::nullopt;
};

/// Makes the calls that the base revision handled again, and reports the first that now goes wrong.
EntryVerdict compare(const Entry &entry, const EntrySamples &before,
                     llvm::ArrayRef<std::string> files, prover::Solver &solver, int64_t &workLeft);

} // namespace indexlint::contracts
