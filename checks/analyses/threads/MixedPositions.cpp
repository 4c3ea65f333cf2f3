#include "checks/analyses/threads/MixedPositions.h"

#include "checks/analyses/threads/Shortfalls.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

std::optional<MixedPosition> asMixed(Expr sum) {
  if (!sum.is(Operator::Add))
    return std::nullopt;
  for (const unsigned side : {0U, 1U}) {
    const Expr thread = sum.operand(side).core();
    const Expr product = sum.operand(1 - side).core();
    if (!thread.is(SymbolKind::ThreadIdx) || !product.is(Operator::Multiply))
      continue;
    const unsigned first = product.operand(0).core().is(SymbolKind::BlockIdx) ? 0 : 1;
    const Expr block = product.operand(first).core();
    const Expr stride = product.operand(1 - first).core();
    if (block.is(SymbolKind::BlockIdx) &&
        (stride.is(ExprKind::BlockDim)
             ? stride.index() != thread.symbol().axis
             : stride.is(ExprKind::GridDim) && stride.index() == block.symbol().axis))
      return MixedPosition{{}, block, stride, thread, sum.place()};
  }
  return std::nullopt;
}

std::optional<Judged> findHarm(Inspection &inspection, const MixedPosition &mixed, Expr position) {
  const Launch &launch = inspection.launch;
  if (!inspection.mayAsk(mixed.place, launch.range) ||
      inspection.prover.areEqual(mixed.stride, launch.extentOf(mixed.thread)))
    return std::nullopt;
  if (!inspection.statements().isLeftOut(mixed.thread))
    return findSharedPosition(inspection, *mixed.access, position);
  const std::vector<Guard> guards = guardsOf(*mixed.access);
  const auto guard = llvm::find_if(guards, [&](const Guard &each) {
    return inspection.statements().areSame(each.position, position);
  });
  if (guard == guards.end())
    return std::nullopt;
  return findOwnWitness(inspection.prover, {mixed.stride > 1 && guard->limit > 1, {}},
                        prover::Sizes::Round, {mixed.stride, guard->limit});
}

} // namespace

std::optional<MixedPosition> findMixedPosition(Inspection &inspection) {
  std::optional<MixedPosition> found;
  for (const Access *effect : inspection.statements().effects())
    walk(effect->offset, [&](Expr node) {
      std::optional<MixedPosition> mixed = found ? std::nullopt : asMixed(node);
      // With the stride's own thread in it too, the index may be whole after all.
      if (mixed && (mixed->stride.is(ExprKind::GridDim) ||
                    !effect->offset.has(Traits::threadIdx(mixed->stride.index())))) {
        mixed->access = effect;
        if (const std::optional<Judged> harm = findHarm(inspection, *mixed, node)) {
          mixed->witness = harm->witness;
          mixed->doubts = harm->doubts.with(Doubt::GuessedIntent);
          found = mixed;
        }
      }
      return !found && node.has(SymbolKind::BlockIdx) && !node.is(ExprKind::Symbol);
    });
  return found;
}

} // namespace indexlint::analyses
