#include "checks/evaluate/loops/Induction.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::evaluate {
namespace {

constexpr unsigned kDeepestFormula = 256;

/// Narrower types wrap too soon to be ignored.
bool isWideCast(Expr value) {
  return value.is(ExprKind::Cast) && value.type().isInteger() &&
         value.operand(0).type().isInteger() && value.type().bits >= kInt32.bits;
}

/// An unsigned constant such as `-1u` steps backwards.
Expr signedStep(Expr step) {
  if (step.isConstant() && step.type().isUnsigned() &&
      step.value() >= powerOfTwo(step.type().bits - 1U))
    return step.pool().constant(step.value() - powerOfTwo(step.type().bits));
  return step;
}

std::optional<Expr> stepWithin(Expr before, Expr after, uint16_t loopDepth, unsigned &budget) {
  if (after == before)
    return constantBeside(before, 0);
  if (budget == 0 || after.loopDepth() < loopDepth)
    return std::nullopt;
  --budget;
  const auto inOperand = [&](unsigned position) {
    return stepWithin(before, after.operand(position), loopDepth, budget);
  };
  const auto isInvariant = [&](unsigned position) {
    return after.operand(position).loopDepth() < loopDepth;
  };
  if (after.is(ExprKind::Named) || isWideCast(after))
    return inOperand(0);
  if (after.is(ExprKind::Select)) {
    const std::optional<Expr> first = inOperand(1);
    const std::optional<Expr> second = first ? inOperand(2) : std::nullopt;
    if (!first || !second)
      return std::nullopt;
    const Expr either = after.pool().select(after.operand(0), *first, *second);
    return either.loopDepth() < loopDepth ? std::optional(either) : std::nullopt;
  }
  const bool subtracts = after.is(Operator::Subtract);
  if (!after.is(Operator::Add) && !subtracts)
    return std::nullopt;
  const unsigned fixed = isInvariant(1) ? 1 : 0;
  if (!isInvariant(fixed) || (subtracts && fixed == 0))
    return std::nullopt;
  const std::optional<Expr> rest = inOperand(1 - fixed);
  if (!rest)
    return std::nullopt;
  const Expr amount = signedStep(after.operand(fixed));
  return subtracts ? *rest - amount : *rest + amount;
}

/// How much the value grows with each iteration.
std::optional<Expr> slopeOf(Expr value, const llvm::DenseMap<Expr, Expr> &steps, uint16_t loopDepth,
                            unsigned &budget) {
  if (value.loopDepth() < loopDepth)
    return constantBeside(value, 0);
  if (const auto counter = steps.find(value); counter != steps.end())
    return counter->second;
  if (budget == 0)
    return std::nullopt;
  --budget;
  if (value.is(ExprKind::Named) || isWideCast(value))
    return slopeOf(value.operand(0), steps, loopDepth, budget);
  if (!value.is(ExprKind::Binary))
    return std::nullopt;
  const std::optional<Expr> a = slopeOf(value.operand(0), steps, loopDepth, budget);
  const std::optional<Expr> b = slopeOf(value.operand(1), steps, loopDepth, budget);
  if (!a || !b)
    return std::nullopt;
  if (value.is(Operator::Add) || value.is(Operator::Subtract))
    return value.is(Operator::Add) ? *a + *b : *a - *b;
  if (value.is(Operator::Multiply) && (a->isConstant(0) || b->isConstant(0)))
    return a->isConstant(0) ? value.operand(0) * *b : *a * value.operand(1);
  return std::nullopt;
}

} // namespace

std::optional<Expr> stepBetween(Expr before, Expr after, uint16_t loopDepth) {
  unsigned budget = kDeepestFormula;
  return stepWithin(before, after, loopDepth, budget);
}

std::optional<Countdown> asCountdown(Expr test, const llvm::DenseMap<Expr, Expr> &steps,
                                     uint16_t loopDepth) {
  const std::optional<Comparison> comparison = comparisonOf(test);
  if (!comparison || comparison->kind == Comparison::Kind::Equal)
    return std::nullopt;
  const Expr low = comparison->low;
  const Expr high = comparison->high;
  unsigned budget = kDeepestFormula;
  const std::optional<Expr> rate = slopeOf(low - high, steps, loopDepth, budget);
  if (!rate)
    return std::nullopt;
  if (!comparison->orders()) {
    if (!rate->isConstant() || rate->isConstant(0))
      return std::nullopt;
    return rate->value() > 0 ? Countdown{high - low, *rate, true}
                             : Countdown{low - high, *rate * -1, true};
  }
  if (rate->range().lo < 0 || rate->isConstant(0))
    return std::nullopt;
  const bool admitsEqual = comparison->kind == Comparison::Kind::LessEqual;
  return Countdown{high - low + (admitsEqual ? 1 : 0), *rate, false};
}

std::optional<Expr> roundsToReach(llvm::ArrayRef<Expr> goesOn, Expr counter, Int start,
                                  uint16_t loopDepth) {
  ExprPool &pool = counter.pool();
  std::optional<Expr> end;
  std::optional<Int> limit;
  Int usableBits = 0;
  for (const Expr condition : conjunctsOf(goesOn)) {
    const std::optional<Comparison> test = comparisonOf(condition);
    if (!test || !test->orders() || test->high.loopDepth() >= loopDepth)
      return std::nullopt;
    const Expr bound = test->kind == Comparison::Kind::Less ? test->high : test->high + 1;
    const Expr low = test->low.core();
    if (low == counter && bound.isConstant() && !limit) {
      limit = bound.value();
    } else if (low.is(Operator::ShiftLeft) && low.operand(0).isConstant(1) &&
               low.operand(1).core() == counter && test->low.type().bits >= low.type().bits &&
               !end) {
      end = pool.binary(Operator::CeilLog, kExact, bound, pool.constant(2));
      usableBits = low.type().bits - (low.type().isSigned() ? 1 : 0);
    } else {
      return std::nullopt;
    }
  }
  // With no limit, a bit that is shifted out is undefined behaviour.
  if (!end || start < 0 || limit.value_or(0) > usableBits)
    return std::nullopt;
  if (limit)
    end = pool.binary(Operator::Min, kExact, *end, pool.constant(*limit));
  return start == 0 ? *end : pool.binary(Operator::Max, kExact, *end - start, pool.constant(0));
}

} // namespace indexlint::evaluate
