#include "checks/analyses/threads/MixedPositions.h"

#include "checks/analyses/threads/Shortfalls.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

std::optional<MixedPosition> asMixed(Expr sum) {
  if (!sum.is(Operator::Add))
    return std::nullopt;
  for (const unsigned side : {0U, 1U}) {
    const Expr inner = sum.operand(side).core();
    const Expr product = sum.operand(1 - side).core();
    if (!inner.is(ExprKind::Symbol) || !inner.has(Traits::coordinates()) ||
        !product.is(Operator::Multiply))
      continue;
    const unsigned first = product.operand(0).core().is(ExprKind::Symbol) ? 0 : 1;
    const Expr outer = product.operand(first).core();
    const Expr stride = product.operand(1 - first).core();
    const bool isOfThread = inner.is(SymbolKind::ThreadIdx);
    if (!outer.is(SymbolKind::BlockIdx) && !(outer.is(SymbolKind::ThreadIdx) && isOfThread))
      continue;
    if (stride.is(ExprKind::BlockDim)
            ? !isOfThread || stride.index() != inner.symbol().axis
            : stride.is(ExprKind::GridDim) && outer.is(SymbolKind::BlockIdx) &&
                  stride.index() == outer.symbol().axis)
      return MixedPosition{{}, outer, stride, inner, sum.place()};
  }
  return std::nullopt;
}

bool findHarm(Inspection &inspection, MixedPosition &mixed, Expr position) {
  const Launch &launch = inspection.launch;
  Statements &said = inspection.statements();
  const std::vector<Guard> guards = guardsOf(*mixed.access);
  const auto guard = llvm::find_if(
      guards, [&](const Guard &each) { return said.areSame(each.position, position); });
  // With the stride's own thread in it too, the index may be whole after all.
  const bool mayBeWhole = guard == guards.end() && mixed.outer.is(SymbolKind::BlockIdx) &&
                          mixed.stride.is(ExprKind::BlockDim) &&
                          mixed.inner.is(SymbolKind::ThreadIdx) &&
                          mixed.access->offset.has(Traits::threadIdx(mixed.stride.index()));
  if (!inspection.mayAsk(mixed.place, launch.range) ||
      inspection.prover.areEqual(mixed.stride, launch.extentOf(mixed.inner)))
    return false;
  std::optional<Judged> harm;
  if (said.isLeftOut(mixed.inner)) {
    mixed.skipped = 1;
    if (guard != guards.end())
      harm = findOwnWitness(inspection.prover, {mixed.stride > 1 && guard->limit > 1, {}},
                            prover::Sizes::Round, {mixed.stride, guard->limit});
  } else if (!mayBeWhole) {
    harm = findSharedPosition(inspection, *mixed.access, position);
  }
  if (!harm && !said.isLeftOut(mixed.inner) && mixed.access->kind != AccessKind::Read) {
    // Where rounds may fill the gap, only the addresses tell.
    const bool isOneRound =
        guard != guards.end() && llvm::all_of(said.effects(), [&](const Access *effect) {
          return effect->buffer != mixed.access->buffer ||
                 (!effect->offset.has(SymbolKind::Counter) &&
                  said.areSame(effect->offset, mixed.access->offset));
        });
    if (const std::optional<Shortfall> gap = findShortfall(
            inspection,
            isOneRound ? *guard : Guard{position, mixed.stride, false, mixed.place, mixed.access},
            {isOneRound ? Promise::Cause::OtherSide : Promise::Cause::LongStride, mixed.inner,
             prover::Sizes::Round,
             launch.extentOf(mixed.outer) > 1 && mixed.stride > launch.extentOf(mixed.inner)})) {
      harm = *gap;
      mixed.skipped = gap->position;
    }
  }
  if (harm)
    static_cast<Judged &>(mixed) = {harm->witness, harm->doubts.with(Doubt::GuessedIntent)};
  return harm.has_value();
}

} // namespace

std::optional<MixedPosition> findMixedPosition(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  std::optional<MixedPosition> found;
  std::set<std::pair<SourceRange, bool>> tried;
  for (const bool isReading : {false, true})
    for (const Access &access : llvm::concat<const Access>(launch.accesses, launch.surfaceWrites))
      if (!found && (access.kind == AccessKind::Read) == isReading &&
          launch.bufferOf(access).space == MemorySpace::Global)
        walk(access.offset, [&](Expr node) {
          if (std::optional<MixedPosition> mixed = found ? std::nullopt : asMixed(node);
              mixed && tried.emplace(node.place(), isReading).second) {
            mixed->access = &access;
            if (findHarm(inspection, *mixed, node))
              found = mixed;
          }
          return !found && node.has(Traits::coordinates()) && !node.is(ExprKind::Symbol);
        });
  return found;
}

} // namespace indexlint::analyses
