#include "checks/prover/Valuation.h"

#include "checks/model/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

constexpr unsigned kMostLoopChecks = 64;

bool isLeaf(Expr expr) {
  return expr.isConstant() || !expr.type().isInteger() ||
         (expr.is(ExprKind::Symbol) && !expr.is(SymbolKind::Device));
}

bool isTransparent(Expr expr) {
  return expr.is(ExprKind::Named) || expr.is(ExprKind::BlockDim) || expr.is(ExprKind::GridDim);
}

} // namespace

Valuation::Slot Valuation::add(Expr expr) {
  while (isTransparent(expr))
    expr = expr.operand(0);
  if (const auto known = slots.find(expr); known != slots.end())
    return known->second;
  Step step{expr, {}};
  if (!isLeaf(expr)) {
    for (const auto [slot, operand] : llvm::zip(step.operands, expr.operands()))
      slot = add(operand);
  }
  const auto slot = static_cast<Slot>(steps.size());
  steps.push_back(step);
  values.push_back(expr.range());
  slots[expr] = slot;
  if (isLeaf(expr)) {
    if (expr.is(ExprKind::Symbol) && !expr.isConstant() && expr.type().isInteger())
      symbolSlots.emplace_back(expr, slot);
    return slot;
  }
  allSteps.push_back(slot);
  if (expr.has(Traits::varying()))
    varyingSteps.push_back(slot);
  if (expr.is(ExprKind::EveryEarlier)) {
    std::vector<Slot> &order = loopSteps[slot];
    walk(expr.operand(2), [&](Expr node) {
      const bool isComputed = !isLeaf(node) && node.has(SymbolKind::Counter);
      if (isComputed && !isTransparent(node))
        order.push_back(slots.lookup(node));
      return isComputed;
    });
    llvm::sort(order);
  }
  return slot;
}

std::vector<std::pair<Valuation::Slot, Valuation::Slot>> Valuation::comparisons() const {
  std::vector<std::pair<Slot, Slot>> sides;
  for (const Slot slot : varyingSteps) {
    const Step &step = steps[slot];
    if (step.expr.is(ExprKind::Binary) && isComparison(step.expr.op()))
      sides.emplace_back(step.operands[0], step.operands[1]);
  }
  return sides;
}

Interval Valuation::everyEarlier(Slot slot, const std::vector<Interval> &from) const {
  const auto [count, counter, condition] = steps[slot].operands;
  if (from[count].hi <= 0)
    return Interval::point(1);
  if (!steps[counter].expr.is(ExprKind::Symbol))
    return Interval::boolean();
  std::vector<Interval> trial = from;
  llvm::SmallVector<Interval> pending{{0, from[count].hi - 1}};
  if (!from[count].isPoint())
    pending.push_back(Interval::point(0));
  for (unsigned checks = 0; !pending.empty(); ++checks) {
    const Interval iterations = pending.pop_back_val();
    trial[counter] = iterations;
    run(loopSteps.find(slot)->second, trial);
    if (trial[condition].isTrue())
      continue;
    if (trial[condition].isFalse() && iterations.lo < from[count].lo)
      return Interval::point(0);
    if (iterations.isPoint() || !from[count].isPoint() || checks >= kMostLoopChecks)
      return Interval::boolean();
    const Int middle = (iterations.lo + iterations.hi) / 2;
    pending.append({{middle + 1, iterations.hi}, {iterations.lo, middle}});
  }
  return Interval::point(1);
}

Interval Valuation::compute(Slot slot, const std::vector<Interval> &from) const {
  const Expr expr = steps[slot].expr;
  const auto [a, b, c] = steps[slot].operands;
  switch (expr.kind()) {
  case ExprKind::Binary: {
    const Interval result = apply(expr.op(), expr.type(), from[a], from[b]);
    const bool divides = expr.op() == Operator::Divide || expr.op() == Operator::Remainder;
    const bool isUndefined =
        !expr.type().range().contains(result) || (divides && from[b].contains(0));
    return distrustsOverflow && isUndefined ? expr.type().range() : result;
  }
  case ExprKind::Not:
    return Interval::point(1) - convert(from[a], kBool);
  case ExprKind::Cast:
    return convert(from[a], expr.type());
  case ExprKind::Select:
    if (from[a].isTrue() || from[a].isFalse())
      return from[a].isTrue() ? from[b] : from[c];
    return hull(from[b], from[c]);
  case ExprKind::Symbol:
    return assumesTypicalDevice ? from[a] : expr.range();
  case ExprKind::EveryEarlier:
    return everyEarlier(slot, from);
  default:
    return expr.range();
  }
}

void Valuation::run(llvm::ArrayRef<Slot> order, std::vector<Interval> &into) const {
  stepCount += static_cast<int64_t>(order.size());
  for (const Slot slot : order)
    into[slot] = compute(slot, into);
}

} // namespace indexlint
