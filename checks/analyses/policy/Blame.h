#pragma once

#include "checks/analyses/inspection/Inspection.h"

// A size from out of sight may obey a contract, so a fault that needs a certain value of it is the
// caller's. But where the code says itself that the size may have that value, it contradicts
// itself, whoever calls. This folder holds what counts as saying so; docs/rules.md has it as a
// table.

namespace indexlint::analyses {

struct Judged {
  prover::Witness witness;
  Doubts doubts;
};

bool mayObeyContract(Expr value);
/// The unknowns in the values that may.
ExprSet callersSizesIn(llvm::ArrayRef<Expr> values);
/// The parameters of a size, without those that it is divided by: a tile's side is no free count.
std::vector<Expr> countsIn(Expr size);
bool restsOnCaller(const prover::Witness &witness);

/// The witness's doubts, where the code answers for any value of the sizes in `own`.
Doubts doubtsAllowing(const prover::Witness &witness, llvm::ArrayRef<Expr> own);
/// A witness, of the first plan that has one, for which no caller can be blamed.
std::optional<Judged> findOwnWitness(prover::Prover &prover, prover::Question question,
                                     llvm::ArrayRef<prover::Sizes> plans, llvm::ArrayRef<Expr> own);

/// Skips the awkward sizes where they could only break a contract, unless notes are wanted.
prover::Question sparingCallers(const Inspection &inspection, prover::Question question);

/// Whether there are some, and all are sizes of tensors, which need not be multiples of anything.
bool isOfTensors(const ExprSet &sizes);

} // namespace indexlint::analyses
