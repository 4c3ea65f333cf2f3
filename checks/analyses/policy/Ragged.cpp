#include "checks/analyses/policy/Ragged.h"

#include "checks/analyses/alone/Cut.h"
#include "checks/analyses/policy/Blame.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

/// The `n` of `n % 4`, `n / 4 * 4` and `n & ~3`.
std::optional<Expr> sizeSplitBy(Expr node) {
  if (node.has(Traits::perThread()) || node.isConstant() || !node.is(ExprKind::Binary))
    return std::nullopt;
  if (node.is(Operator::Remainder) || node.is(Operator::BitAnd))
    return node.operand(0);
  if (node.is(Operator::Multiply) || node.is(Operator::ShiftLeft))
    for (const Expr factor : node.operands())
      if (factor.core().is(Operator::Divide) || factor.core().is(Operator::ShiftRight))
        return factor.core().operand(0);
  return std::nullopt;
}

bool splits(llvm::ArrayRef<Expr> values, llvm::function_ref<bool(Expr)> isWanted) {
  bool isFound = false;
  walk(values, [&](Expr node) {
    const std::optional<Expr> size = sizeSplitBy(node);
    isFound = isFound || (size && isWanted(*size));
    return !isFound && !node.is(ExprKind::Symbol);
  });
  return isFound;
}

} // namespace

bool mayBeRagged(Inspection &inspection, Expr size) {
  Statements &said = inspection.statements();
  const auto isSize = [&](Expr other) { return said.areSame(other, size); };
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr block = inspection.launch.block[axis].core();
    if ((block.is(Operator::Min) && llvm::any_of(block.operands(), isSize)) ||
        llvm::any_of(inspection.roundings(axis), [&](const Rounding &rounding) {
          return rounding.roundsUp && isSize(rounding.extent);
        }))
      return true;
  }
  return llvm::any_of(said.guards(), [&](const Guard &guard) {
    return guard.position.has(SymbolKind::ThreadIdx) && isSize(guard.limit);
  });
}

std::vector<Expr> sizesWithTail(Inspection &inspection) {
  Statements &said = inspection.statements();
  std::vector<Expr> sizes;
  for (const Guard &guard : said.guards())
    if (splits(guard.position, [&](Expr size) { return said.areSame(size, guard.limit); }))
      sizes.push_back(guard.limit);
    else if (const Expr rest = guard.limit.core();
             rest.is(Operator::Remainder) || rest.is(Operator::BitAnd))
      sizes.push_back(rest.operand(0));
  return sizes;
}

bool hasLaunchForTail(const Launch &launch, Expr size) {
  const ExprSet own = symbolsOf(substituting(launch.originals)(size));
  const auto isOfSize = [&](Expr other) {
    return llvm::any_of(symbolsOf(other), [&](Expr each) { return own.contains(each); });
  };
  return llvm::any_of(launch.siblings, [&](const Launch &sibling) {
    std::vector<Expr> given = scalarsGivenTo(sibling);
    given.push_back(sibling.block.volume());
    return sibling.chevrons != launch.chevrons && sibling.launcher == launch.launcher &&
           (own.empty() ? llvm::any_of(llvm::make_first_range(launch.buffers),
                                       [&](BufferId id) { return sibling.buffers.contains(id); })
                        : splits(given, isOfSize));
  });
}

bool hasShareToFit(Inspection &inspection, unsigned axis) {
  return llvm::any_of(inspection.roundings(axis), [&](const Rounding &rounding) {
    return !rounding.roundsUp && !llvm::set_is_subset(callersSizesIn(rounding.perBlock),
                                                      symbolsOf(inspection.launch.block.volume()));
  });
}

Doubts doubtsOfPartBlock(Inspection &inspection, const prover::Witness &witness) {
  std::vector<Expr> own;
  for (const Rounding &rounding : inspection.roundings(0))
    if (rounding.roundsUp && !mayObeyContract(inspection.launch.block.volume()))
      own.push_back(rounding.extent);
  return own.empty() ? doubtsOf(witness) : doubtsAllowing(witness, own);
}

} // namespace indexlint::analyses
