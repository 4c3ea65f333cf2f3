#include "checks/prover/search/Valuation.h"

#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {
namespace {

constexpr unsigned kMostLoopChecks = 64;
// In steps computed.
constexpr int64_t kCostOfAdding = 16;
constexpr size_t kLooksPerStep = 8;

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
    std::ranges::fill(
        llvm::drop_begin(step.operands, std::min(expr.operands().size(), step.operands.size())),
        step.operands[0]);
  }
  step.isVarying = expr.has(Traits::varying());
  stepCount += kCostOfAdding;
  const auto slot = static_cast<Slot>(steps.size());
  steps.push_back(step);
  values.push_back(expr.range());
  stale.push_back(!isLeaf(expr));
  slots[expr] = slot;
  if (isLeaf(expr)) {
    if (expr.is(ExprKind::Symbol) && !expr.isConstant() && expr.type().isInteger())
      symbolSlots.emplace_back(expr, slot);
    return slot;
  }
  const auto watchOperandsOf = [&](Slot user) {
    for (const Slot operand : steps[user].operands)
      if (auto &users = steps[operand].users; users.empty() || users.back() != slot)
        users.push_back(slot);
  };
  watchOperandsOf(slot);
  allSteps.push_back(slot);
  if (step.isVarying)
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
    // A loop's condition may be undecided before and after, and yet differ in single iterations.
    llvm::for_each(order, watchOperandsOf);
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

std::vector<std::pair<Valuation::Slot, Valuation::Slot>> Valuation::fixedEquations() const {
  std::vector<std::pair<Slot, Slot>> sides;
  for (const Slot slot : allSteps) {
    if (const Step &step = steps[slot];
        step.expr.is(Operator::Equal) && !step.expr.has(Traits::varying()))
      sides.emplace_back(step.operands[0], step.operands[1]);
  }
  return sides;
}

std::vector<llvm::SmallBitVector> Valuation::sourcesAmong(llvm::ArrayRef<Slot> symbols) const {
  std::vector<llvm::SmallBitVector> sources(steps.size(), llvm::SmallBitVector(symbols.size()));
  for (const auto [position, slot] : llvm::enumerate(symbols))
    sources[slot].set(position);
  for (const Slot slot : allSteps) {
    for (const Slot operand : steps[slot].operands)
      sources[slot] |= sources[operand];
  }
  return sources;
}

Interval Valuation::bisectIterations(Slot slot, Interval count, llvm::ArrayRef<Slot> order) {
  const Slot counter = steps[slot].operands[1];
  const Slot condition = steps[slot].operands[2];
  llvm::SmallVector<Interval> pending{{0, count.hi - 1}};
  if (!count.isPoint())
    pending.push_back(Interval::point(0));
  for (unsigned checks = 0; !pending.empty(); ++checks) {
    const Interval iterations = pending.pop_back_val();
    values[counter] = iterations;
    for (const Slot each : order)
      values[each] = compute(each);
    if (values[condition].isTrue())
      continue;
    if (values[condition].isFalse() && iterations.lo < count.lo)
      return Interval::point(0);
    if (iterations.isPoint() || !count.isPoint() || checks >= kMostLoopChecks)
      return Interval::boolean();
    const Int middle = (iterations.lo + iterations.hi) / 2;
    pending.append({{middle + 1, iterations.hi}, {iterations.lo, middle}});
  }
  return Interval::point(1);
}

Interval Valuation::everyEarlier(Slot slot) {
  const Interval count = values[steps[slot].operands[0]];
  const Slot counter = steps[slot].operands[1];
  if (count.hi <= 0)
    return Interval::point(1);
  if (!steps[counter].expr.is(ExprKind::Symbol))
    return Interval::boolean();
  const llvm::ArrayRef<Slot> order = loopSteps.find(slot)->second;
  llvm::SmallVector<std::pair<Slot, Interval>, 16> saved{{counter, values[counter]}};
  for (const Slot each : order)
    saved.emplace_back(each, values[each]);
  const Interval truth = bisectIterations(slot, count, order);
  for (const auto &[each, value] : saved)
    values[each] = value;
  return truth;
}

Interval Valuation::compute(Slot slot) {
  ++stepCount;
  const Expr expr = steps[slot].expr;
  const auto [a, b, c] = steps[slot].operands;
  switch (expr.kind()) {
  case ExprKind::Binary: {
    const Interval result = apply(expr.op(), expr.type(), values[a], values[b]);
    const bool divides = expr.op() == Operator::Divide || expr.op() == Operator::Remainder;
    // Nobody who asks for `1 << power` elements means a power that leaves the type.
    const bool shiftsOut =
        distrustsOverflow && expr.op() == Operator::ShiftLeft &&
        expr.operand(1).has(Traits::sizes()) && !expr.has(Traits::perThread()) &&
        (!Interval{0, expr.type().bits - 1}.contains(values[b]) ||
         !expr.type().range().contains(applyExactly(expr.op(), values[a], values[b])));
    const bool isUndefined =
        !expr.type().range().contains(result) || (divides && values[b].contains(0)) || shiftsOut;
    return distrustsOverflow && isUndefined ? expr.type().range() : result;
  }
  case ExprKind::Not:
    return Interval::point(1) - convert(values[a], kBool);
  case ExprKind::Cast:
    return convert(values[a], expr.type());
  case ExprKind::Select:
    if (values[a].isTrue() || values[a].isFalse())
      return values[a].isTrue() ? values[b] : values[c];
    return hull(values[b], values[c]);
  case ExprKind::Symbol:
    if (assumesTypicalDevice)
      return values[a];
    return expr == chosenProperty.first ? Interval::point(chosenProperty.second) : expr.range();
  case ExprKind::EveryEarlier:
    return everyEarlier(slot);
  default:
    return expr.range();
  }
}

void Valuation::set(Slot symbol, Interval range) {
  if (std::exchange(values[symbol], range) != range)
    noteChange(symbol);
}

void Valuation::noteChange(Slot slot) {
  for (const Slot user : steps[slot].users)
    stale.set(user);
}

// A step comes after its operands.
void Valuation::refresh(bool isVaryingOnly) {
  stepCount +=
      static_cast<int64_t>((isVaryingOnly ? varyingSteps : allSteps).size() / kLooksPerStep);
  for (const Slot slot : stale.set_bits()) {
    if (isVaryingOnly && !steps[slot].isVarying)
      continue;
    stale.reset(slot);
    if (const Interval value = compute(slot); std::exchange(values[slot], value) != value)
      noteChange(slot);
  }
}

void Valuation::setProperty(Expr property, Int value) {
  chosenProperty = {property, value};
  if (const auto slot = slots.find(property); slot != slots.end() && !isLeaf(property))
    stale.set(slot->second);
}

void Valuation::update() {
  const std::pair modes{distrustsOverflow, assumesTypicalDevice};
  if (std::exchange(lastModes, modes) != modes) {
    for (const Slot slot : allSteps)
      stale.set(slot);
  }
  refresh(/*isVaryingOnly=*/false);
}

} // namespace indexlint::prover
