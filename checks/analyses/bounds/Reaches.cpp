#include "checks/analyses/bounds/Reaches.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// A value of a wider range says nothing that a caller could size a buffer by.
constexpr Interval kNarrowRange{-65536, 65535};

Interval domainOf(Expr symbol, Int largestSize) {
  const Interval ordinary = intersect(symbol.range(), {1, largestSize});
  return symbol.has(Traits::sizes()) && !symbol.type().isBool() && !ordinary.isEmpty()
             ? ordinary
             : symbol.range();
}

template <typename Combine>
std::optional<Expr> both(std::optional<Expr> a, std::optional<Expr> b, Combine combine) {
  return a && b ? std::optional(combine(*a, *b)) : std::nullopt;
}

} // namespace

Reaches::Reaches(const Launch &launch, Int largestSize)
    : form([this, largestSize](Expr symbol) {
        Interval domain = domainOf(symbol, largestSize);
        if (symbol.has(Traits::coordinates()))
          domain.hi =
              std::clamp<Int>(form.range(this->launch.extentOf(symbol)).hi - 1, 0, domain.hi);
        return domain;
      }),
      launch(launch) {}

// Only a difference that grows with every size holds beyond the ordinary ones too.
bool Reaches::isAtLeast(Expr a, Expr b) {
  const prover::Polynomial difference = form.polynomial(a - b);
  return difference.isValid() && form.rangeOf(difference).lo >= 0 &&
         llvm::all_of(difference.terms(), [](const prover::Term &term) {
           return term.coefficient > 0 || term.monomial.factors().empty();
         });
}

Expr Reaches::larger(Expr a, Expr b) {
  if (isAtLeast(a, b))
    return a;
  return isAtLeast(b, a) ? b : a.pool().binary(Operator::Max, kExact, a, b);
}

Expr Reaches::smaller(Expr a, Expr b) {
  if (isAtLeast(a, b))
    return b;
  return isAtLeast(b, a) ? a : a.pool().binary(Operator::Min, kExact, a, b);
}

bool Reaches::isNonNegative(const Span &span) {
  return span.lowest && form.range(*span.lowest).lo >= 0;
}

Reaches::Span Reaches::ofOperation(Expr value, const Span &a, const Span &b) {
  const Expr zero = value.pool().constant(0);
  const Expr right = value.operand(1);
  const Span scale =
      right.isConstant() && Interval{0, kInt32.bits}.contains(right.value())
          ? spanOf(constantBeside(value, powerOfTwo(static_cast<unsigned>(right.value()))))
          : Span{};
  const auto times = [&](const Span &factor) {
    return isNonNegative(a) && isNonNegative(factor)
               ? Span{both(a.lowest, factor.lowest, std::multiplies()),
                      both(a.highest, factor.highest, std::multiplies())}
               : Span{};
  };
  const auto over = [&](const Span &divisor) {
    return isNonNegative(a) && divisor.lowest && form.range(*divisor.lowest).lo > 0
               ? Span{zero, both(a.highest, divisor.lowest, std::divides())}
               : Span{};
  };
  const auto smallerOf = [&](Expr x, Expr y) { return smaller(x, y); };
  const auto largerOf = [&](Expr x, Expr y) { return larger(x, y); };
  // Of a clamp's two sides, the one that all threads share is the limit that was meant.
  const auto either = [&](std::optional<Expr> x, std::optional<Expr> y) {
    return !x || (y && !right.has(Traits::varying())) ? y : x;
  };
  switch (value.op()) {
  case Operator::Add:
    return {both(a.lowest, b.lowest, std::plus()), both(a.highest, b.highest, std::plus())};
  case Operator::Subtract:
    return {both(a.lowest, b.highest, std::minus()), both(a.highest, b.lowest, std::minus())};
  case Operator::Multiply:
    if (right.isConstant() && right.value() > 0)
      return {both(a.lowest, right, std::multiplies()), both(a.highest, right, std::multiplies())};
    return times(b);
  case Operator::ShiftLeft:
    return times(scale);
  case Operator::Divide:
  case Operator::FloorDivide:
    return over(b);
  case Operator::ShiftRight:
    return over(scale);
  case Operator::Remainder:
    return isNonNegative(a) && isNonNegative(b)
               ? Span{zero, both(b.highest, zero + 1, std::minus())}
               : Span{};
  case Operator::BitAnd:
    return isNonNegative(b) ? Span{zero, b.highest} : Span{};
  case Operator::Min:
    return {both(a.lowest, b.lowest, smallerOf), either(a.highest, b.highest)};
  case Operator::Max:
    return {either(a.lowest, b.lowest), both(a.highest, b.highest, largerOf)};
  default:
    return {};
  }
}

Reaches::Span Reaches::byStructure(Expr value) {
  if (value.is(ExprKind::Symbol)) {
    const Expr zero = value.pool().constant(0);
    if (value.has(Traits::coordinates()))
      return {zero, both(spanOf(launch.extentOf(value)).highest, zero + 1, std::minus())};
    return value.is(SymbolKind::Counter) ? Span{zero, std::nullopt} : Span{};
  }
  if (value.is(ExprKind::Binary)) {
    const Span a = spanOf(value.operand(0));
    return ofOperation(value, a, spanOf(value.operand(1)));
  }
  if (value.is(ExprKind::Select)) {
    const Span a = spanOf(value.operand(1));
    const Span b = spanOf(value.operand(2));
    return {both(a.lowest, b.lowest, [&](Expr x, Expr y) { return smaller(x, y); }),
            both(a.highest, b.highest, [&](Expr x, Expr y) { return larger(x, y); })};
  }
  const bool passesOn = value.is(ExprKind::Named) || value.is(ExprKind::BlockDim) ||
                        value.is(ExprKind::GridDim) ||
                        (value.is(ExprKind::Cast) && value.type().bits >= kInt32.bits &&
                         value.operand(0).type().isInteger());
  return passesOn ? spanOf(value.operand(0)) : Span{};
}

Reaches::Span Reaches::spanOf(Expr value) {
  if (!value.type().isInteger())
    return {};
  if (value.isConstant() || !value.has(Traits::varying() | Traits::of(SymbolKind::Opaque)))
    return {value, value};
  // A guard that leads back to the value finds nothing.
  if (const auto [entry, isNew] = spans.try_emplace(value); !isNew)
    return entry->second;
  Span span = byStructure(value);
  const prover::Polynomial &key = form.polynomial(value);
  if (const auto guards = ceilings.find(key); guards != ceilings.end())
    for (const Expr limit : llvm::reverse(guards->second))
      if (const std::optional<Expr> top = spanOf(limit).highest;
          top && !(span.highest && span.highest->isConstant() && isAtLeast(*top, *span.highest) &&
                   top->isConstant()))
        span.highest = top;
  if (const auto guards = floors.find(key); guards != floors.end())
    for (const Expr limit : guards->second)
      if (const std::optional<Expr> bottom = spanOf(limit).lowest;
          bottom && (!span.lowest || isAtLeast(*bottom, *span.lowest) || !isNonNegative(span)))
        span.lowest = bottom;
  const Interval range = value.range();
  if (!span.lowest && kNarrowRange.contains(range.lo))
    span.lowest = constantBeside(value, range.lo);
  if (!span.highest && kNarrowRange.contains(range.hi))
    span.highest = constantBeside(value, range.hi);
  return spans[value] = span;
}

void Reaches::noteGuards(llvm::ArrayRef<Expr> path) {
  if (guardedPath && llvm::equal(*guardedPath, path))
    return;
  guardedPath = path;
  ceilings.clear();
  floors.clear();
  spans.clear();
  for (const Expr condition : conjunctsOf(path)) {
    const std::optional<Comparison> test = comparisonOf(condition);
    if (!test || test->kind == Comparison::Kind::NotEqual || !test->low.type().isInteger())
      continue;
    const auto note = [&](Expr low, Expr high, Int margin) {
      if (const prover::Polynomial &key = form.polynomial(low); key.isValid())
        ceilings[key].push_back(high - margin);
      if (const prover::Polynomial &key = form.polynomial(high); key.isValid())
        floors[key].push_back(low + margin);
    };
    note(test->low, test->high, test->kind == Comparison::Kind::Less ? 1 : 0);
    if (test->kind == Comparison::Kind::Equal)
      note(test->high, test->low, 0);
  }
}

std::optional<Reach> Reaches::of(const Access &access) {
  noteGuards(access.path);
  const Span span = spanOf(access.offset);
  if (!span.lowest || !span.highest)
    return std::nullopt;
  return Reach{*span.lowest, *span.highest + access.width};
}

bool Reaches::isUnderContract(const Access &access) {
  const Buffer &buffer = launch.bufferOf(access);
  return (!buffer.bytes || buffer.isGiven) && !buffer.isIndirect && access.subobjects.empty() &&
         of(access);
}

} // namespace indexlint::analyses
