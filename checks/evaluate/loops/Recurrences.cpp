#include "checks/evaluate/loops/Recurrences.h"

#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/bit.h"

namespace indexlint::evaluate {
namespace {

constexpr size_t kLongestPeriod = 4;

/// What stood for the variant at the start of the probe's round.
bool standsFor(Expr value, const Variant &variant) {
  if (!variant.initial.type.isPointer())
    return value.unnamed() == variant.placeholder;
  return value.is(ExprKind::Address) && variant.atStart.is(ExprKind::Address) &&
         value.index() == variant.atStart.index() && value.operand(0) == variant.atStart.operand(0);
}

std::optional<Int> shiftOf(const Variant &variant) {
  const Expr next = variant.atEnd.core();
  if (!next.is(ExprKind::Binary) || next.operand(0).core() != variant.placeholder ||
      !next.operand(1).isConstant() || variant.initial.type.bits != kInt32.bits ||
      variant.initial.value.range().hi < 0)
    return std::nullopt;
  const Int by = next.operand(1).value();
  const bool scales =
      (next.is(Operator::Multiply) || next.is(Operator::Divide)) && isPowerOfTwo(by);
  const Int bits = scales ? llvm::countr_zero(static_cast<uint64_t>(by)) : by;
  if ((!scales && !next.is(Operator::ShiftLeft) && !next.is(Operator::ShiftRight)) ||
      !Interval{1, 5}.contains(bits))
    return std::nullopt;
  return next.is(Operator::Multiply) || next.is(Operator::ShiftLeft) ? bits : -bits;
}

} // namespace

void Recurrences::findCycle(const LoopProbe &loop, const Variant &variant) {
  std::vector<Expr> values{variant.initial.value};
  // It takes over what another variable held, which took over from another, and so on back to it.
  for (const Variant *holder = &variant; values.size() <= kLongestPeriod;
       values.push_back(holder->initial.value)) {
    const auto source = llvm::find_if(
        loop.variants, [&](const auto &each) { return standsFor(holder->atEnd, each.second); });
    if (source == loop.variants.end())
      break;
    holder = &source->second;
    if (holder == &variant) {
      cycles[&variant] = std::move(values);
      return;
    }
  }
  const ExprSet unknowns = symbolsOf(variant.atEnd);
  if (!variant.initial.type.isInteger() || !variant.initial.value.isConstant() ||
      unknowns.size() != 1 || unknowns[0] != variant.placeholder)
    return;
  for (values.resize(1); values.size() <= kLongestPeriod;) {
    const Expr next = substituting({{variant.placeholder, values.back()}})(variant.atEnd);
    if (!next.isConstant())
      return;
    if (next.isConstant(values.front().value())) {
      cycles[&variant] = std::move(values);
      return;
    }
    values.push_back(next.pool().constant(next.value(), variant.initial.type));
  }
}

void Recurrences::find(const LoopProbe &loop) {
  for (const Variant &variant : llvm::make_second_range(loop.variants)) {
    if (variant.step || variant.initial.type.isFloat())
      continue;
    if (const std::optional<Int> bits = shiftOf(variant))
      shifts[&variant] = *bits;
    else
      findCycle(loop, variant);
  }
}

std::optional<Expr> Recurrences::valueAfter(const Variant &variant, Expr count) const {
  ExprPool &pool = count.pool();
  if (const auto cycle = cycles.find(&variant); cycle != cycles.end()) {
    const std::vector<Expr> &values = cycle->second;
    const Expr phase = count % static_cast<Int>(values.size());
    Expr value = values.back();
    for (size_t position = values.size() - 1; position-- > 0;)
      value = pool.select(equal(phase, static_cast<Int>(position)), values[position], value);
    return value;
  }
  const auto shift = shifts.find(&variant);
  if (shift == shifts.end())
    return std::nullopt;
  // Beyond 32 bits nothing is left of it. A negative value is not followed.
  const Cell &cell = variant.initial;
  const Expr bits =
      pool.cast(kUInt64, pool.binary(Operator::Min, kExact, count * absolute(shift->second),
                                     pool.constant(kInt32.bits)));
  const Expr moved = pool.binary(shift->second > 0 ? Operator::ShiftLeft : Operator::ShiftRight,
                                 kUInt64, pool.cast(kUInt64, pool.cast(kUInt32, cell.value)), bits);
  const Symbol lost{.name = {},
                    .range = {},
                    .opacity = Opacity::Carried,
                    .isPerThread = (cell.value + count).has(Traits::perThread()),
                    .loopDepth = count.loopDepth()};
  return pool.select(cell.value >= 0, pool.cast(cell.type, moved),
                     pool.symbol(lost, cell.type, {cell.value}));
}

} // namespace indexlint::evaluate
