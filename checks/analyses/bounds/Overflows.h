#pragma once

#include "checks/analyses/inspection/Inspection.h"

#include <optional>
#include <vector>

namespace indexlint::analyses {

struct Overflow {
  prover::Witness witness;
  /// What the operation should have come to.
  Int intended;
};

/// The operations in at most 32 bits that the index grows with, innermost first.
std::vector<Expr> narrowOperationsIn(Expr index);

/// A thread for which the operation outgrows its type on the way to the access.
std::optional<Overflow> findOverflow(Inspection &inspection, prover::SizeRange sizes,
                                     const Access &access, Expr operation);

std::optional<Overflow> findHostOverflow(Inspection &inspection, Expr operation);

Finding &reportOverflow(Inspection &inspection, const Access &access, Expr operation,
                        const Overflow &overflow, Doubts doubts);

} // namespace indexlint::analyses
