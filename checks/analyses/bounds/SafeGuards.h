#pragma once

#include "checks/analyses/inspection/Inspection.h"

// What it takes for a guard to be safe to write, beyond ending its finding.

namespace indexlint::analyses {

/// The argument that stands for a size whatever numbers the source gives. One that only happens to
/// be equal is none. `isEqual` picks those that have the right value.
const Argument *argumentFor(const Launch &launch, Expr size,
                            llvm::function_ref<bool(Expr)> isEqual);

/// The writes to global memory, with the calls that lead to them, that may be valid and meant in
/// threads which fail one of the `guards`. With the place of a `test`, only those that depend on it
/// are at stake.
std::vector<SourceRange> writesAtStake(Inspection &inspection, const Overrun &overrun,
                                       llvm::ArrayRef<Expr> guards,
                                       std::optional<SourceRange> test = std::nullopt);

} // namespace indexlint::analyses
