#pragma once

#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/model/symbolic/Entry.h"
#include "checks/prover/search/Solver.h"

namespace indexlint::contracts {

/// One launch of a call that the base revision handled.
struct OldCall {
  const Entry &entry;
  const Launch &launch;
  prover::Witness sizes;
  llvm::ArrayRef<std::string> files;
  prover::Solver &solver;
};

/// `change` goes on from "this change", and `event` says what happens at `range`.
Finding reportNarrowing(OldCall call, SourceRange range, const std::string &change,
                        const std::string &event, const analyses::Expectation &expectation);
void addNarrowingHelp(Finding &finding, const Entry &entry, llvm::ArrayRef<std::string> files);

} // namespace indexlint::contracts
