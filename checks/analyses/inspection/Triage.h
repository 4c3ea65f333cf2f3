#pragma once

#include "checks/model/result/Finding.h"
#include "checks/model/result/RuleInfo.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

namespace indexlint::analyses {

// Rules say what their witnesses assume. Only this file turns that into a severity.

struct DoubtInfo {
  Doubt doubt;
  llvm::StringRef name;
  /// The most that a finding with this doubt can be.
  Severity ceiling;
  llvm::StringRef meaning;
};

/// In the table's order.
std::vector<DoubtInfo> infosOf(Doubts doubts);

Severity severityOf(RuleGroup group, Doubts doubts);
/// For those that turn up after a rule has spoken. They can only lower the severity.
void addDoubts(Finding &finding, Doubts doubts);
/// Whether a default rule's finding with these doubts is more than a note.
bool isFirm(Doubts doubts);
bool isFirmer(Doubts first, Doubts second);

/// Those that follow from the kinds of unknowns that the witness chose.
Doubts doubtsOf(const prover::Witness &witness);
/// What it takes for the host to get to the launch and, with `mustRun`, for that to have threads.
Doubts doubtsOfReaching(const Launch &launch, prover::Witness witness, bool mustRun);

} // namespace indexlint::analyses
