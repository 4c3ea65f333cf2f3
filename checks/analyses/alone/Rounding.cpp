#include "checks/analyses/alone/Rounding.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"

#include <optional>

namespace indexlint::analyses {
namespace {

constexpr size_t kMostSummands = 6;
constexpr unsigned kDeepestChoice = 3;
constexpr size_t kMostChoices = 40;
constexpr Int kWidestShift = 31;

struct Summand {
  Expr value;
  Int sign;
};

/// A variable is one summand, whatever it was computed from.
void addSummands(Expr value, Int sign, llvm::SmallVectorImpl<Summand> &summands) {
  Expr bare = value;
  while (bare.is(ExprKind::Cast) && bare.operand(0).type().isInteger())
    bare = bare.operand(0);
  if (bare.is(Operator::Add) || bare.is(Operator::Subtract)) {
    addSummands(bare.operand(0), sign, summands);
    addSummands(bare.operand(1), bare.is(Operator::Add) ? sign : -sign, summands);
  } else {
    summands.push_back({bare, sign});
  }
}

/// What is left of the sum once summands worth `padding` are taken out.
std::optional<Expr> without(Expr sum, const prover::Polynomial &padding, prover::NormalForm &form) {
  llvm::SmallVector<Summand> summands;
  addSummands(sum.core(), 1, summands);
  if (summands.size() > kMostSummands)
    return std::nullopt;
  // The first summand is tried first as the extent, which is how it is usually written.
  for (unsigned kept = 1; kept + 1 < 1U << summands.size(); ++kept) {
    prover::Polynomial taken;
    std::optional<Expr> rest;
    for (const auto [position, summand] : llvm::enumerate(summands)) {
      if ((kept >> position & 1U) == 0)
        taken = taken + form.polynomial(summand.value) * summand.sign;
      else
        rest = rest ? *rest + summand.value * summand.sign : summand.value * summand.sign;
    }
    if (taken == padding)
      return rest;
  }
  return std::nullopt;
}

bool subtractsNumber(Expr sum) {
  llvm::SmallVector<Summand> summands;
  addSummands(sum.core(), 1, summands);
  return llvm::any_of(summands,
                      [](const Summand &each) { return each.sign < 0 && each.value.isConstant(); });
}

std::optional<Rounding> asQuotient(Expr value, prover::NormalForm &form) {
  value = value.core();
  const Expr always = value.pool().boolean(true);
  if (value.is(Operator::CeilDivide))
    return Rounding{value.operand(0), value.operand(1), true, always, value.place()};
  const bool shifts = value.is(Operator::ShiftRight) && value.operand(1).isConstant() &&
                      Interval{0, kWidestShift}.contains(value.operand(1).value());
  if (!shifts && !value.is(Operator::Divide) && !value.is(Operator::FloorDivide))
    return std::nullopt;
  const Expr divisor =
      shifts ? constantBeside(value, powerOfTwo(static_cast<unsigned>(value.operand(1).value())))
             : value.operand(1);
  if (const auto extent = without(value.operand(0), form.polynomial(divisor) - 1, form))
    return Rounding{*extent, divisor, true, always, value.place()};
  // `(n + d) / d` has a block to spare, but `(n + d - 2) / d` rounds up `n - 1` exactly.
  if (const auto extent = without(value.operand(0), form.polynomial(divisor), form))
    return Rounding{subtractsNumber(value.operand(0)) ? *extent + 1 : *extent, divisor, true,
                    always, value.place()};
  return Rounding{value.operand(0), divisor, false, always, value.place()};
}

bool mentionsRemainder(Expr value) {
  bool found = false;
  walk(value, [&](Expr node) {
    found |= node.is(Operator::Remainder) || node.is(Operator::BitAnd);
    return !node.is(ExprKind::Symbol);
  });
  return found;
}

/// `(n - 1) / d + 1`, `n / d + 1` and `n / d + (n % d != 0)`.
std::optional<Rounding> asRaisedQuotient(Expr sum, prover::NormalForm &form) {
  for (const unsigned side : {0U, 1U}) {
    std::optional<Rounding> quotient = asQuotient(sum.operand(side), form);
    const Expr extra = sum.operand(1 - side);
    if (!quotient || !Interval::boolean().contains(extra.range()) ||
        (extra.isConstant(0) && !mentionsRemainder(extra) && !extra.core().type().isBool()))
      continue;
    if (!quotient->roundsUp && extra.isConstant(1))
      quotient->extent = without(quotient->extent, prover::Polynomial::constant(-1), form)
                             .value_or(quotient->extent);
    quotient->roundsUp = true;
    return quotient;
  }
  return std::nullopt;
}

void addRoundings(Expr count, Expr condition, unsigned depth, prover::NormalForm &form,
                  std::vector<Rounding> &found) {
  count = count.core();
  if (count.is(ExprKind::Select) && depth < kDeepestChoice) {
    addRoundings(count.operand(1), condition && count.operand(0), depth + 1, form, found);
    addRoundings(count.operand(2), condition && !count.operand(0), depth + 1, form, found);
  } else if ((count.is(Operator::Max) || count.is(Operator::Min)) && depth < kDeepestChoice) {
    for (const Expr side : count.operands())
      addRoundings(side, condition && equal(side, count), depth + 1, form, found);
  } else if (auto rounding =
                 count.is(Operator::Add) ? asRaisedQuotient(count, form) : asQuotient(count, form);
             rounding && !condition.isFalse()) {
    rounding->condition = condition;
    found.push_back(*rounding);
  }
}

/// The constants that the value is chosen among, if that is all it can be.
std::vector<Int> choicesOf(Expr value) {
  std::vector<Int> choices;
  bool areAllConstant = true;
  llvm::SmallVector<Expr> pending{value};
  for (size_t looks = 0; !pending.empty() && areAllConstant; ++looks) {
    const Expr next = pending.pop_back_val().core();
    if (next.isConstant() && !llvm::is_contained(choices, next.value()))
      choices.push_back(next.value());
    else if (!next.isConstant() && next.is(ExprKind::Select))
      pending.append({next.operand(1), next.operand(2)});
    areAllConstant = (next.isConstant() || next.is(ExprKind::Select)) && looks < kMostChoices;
  }
  return areAllConstant ? choices : std::vector<Int>();
}

} // namespace

std::vector<Tiling> tilingsOf(Expr count, prover::NormalForm &form) {
  Int copies = 1;
  if (const Expr product = count.core(); product.is(Operator::Multiply) && !product.isConstant()) {
    const unsigned fixed = product.operand(0).isConstant() ? 0 : 1;
    if (product.operand(fixed).isConstant()) {
      copies = product.operand(fixed).value();
      count = product.operand(1 - fixed);
    }
  }
  std::vector<Tiling> tilings;
  for (const Rounding &rounding : roundingsOf(count, form)) {
    if (!rounding.roundsUp)
      continue;
    tilings.push_back({rounding, copies});
    for (const Int tile :
         rounding.perBlock.isConstant() ? std::vector<Int>() : choicesOf(rounding.perBlock)) {
      Rounding chosen = rounding;
      chosen.perBlock = constantBeside(count, tile);
      chosen.condition = rounding.condition && equal(rounding.perBlock, tile);
      tilings.push_back({chosen, copies});
    }
  }
  return tilings;
}

std::vector<Rounding> roundingsOf(Expr count, prover::NormalForm &form) {
  std::vector<Rounding> found;
  addRoundings(count, count.pool().boolean(true), 0, form, found);
  return found;
}

} // namespace indexlint::analyses
