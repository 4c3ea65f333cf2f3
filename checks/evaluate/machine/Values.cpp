#include "checks/evaluate/machine/Values.h"

#include "checks/model/program/Maths.h"

#include "checks/evaluate/machine/MagicDivision.h"

#include <algorithm>
#include <cmath>

namespace indexlint::evaluate {
namespace {

constexpr double kLargestConvertible = 1.8e19;
constexpr unsigned kDeepestFraction = 12;
constexpr unsigned kMostExactBits = 18;

bool isOne(Expr value) { return value.is(ExprKind::Constant) && value.isConstant(1); }

/// For `log2f` as for `log2`.
bool isCallOf(Expr value, llvm::StringRef function) {
  return value.is(SymbolKind::Opaque) && value.symbol().opacity == Opacity::Computed &&
         !value.operands().empty() && value.name().rtrim('f') == function;
}

/// The maths that sizes are computed with, on constants.
std::optional<double> foldMaths(llvm::StringRef name, llvm::ArrayRef<Expr> operands) {
  llvm::SmallVector<MathsOperand> given;
  for (const Expr operand : operands) {
    if (!operand.real() && !operand.isConstant())
      return std::nullopt;
    given.push_back(
        {operand.type(), operand.real().value_or(static_cast<double>(operand.value()))});
  }
  const std::optional<MathsOperand> result = computeMaths(name, kDouble, given);
  return result ? std::optional(result->real) : std::nullopt;
}

} // namespace

Expr Values::fresh(Symbol symbol, ScalarType type, llvm::ArrayRef<Expr> operands,
                   SourceRange place) {
  symbol.isPerThread = isInKernel;
  symbol.loopDepth = loopDepth;
  if (symbol.kind == SymbolKind::Opaque && symbol.opacity == Opacity::Computed) {
    symbol.isPerThread = llvm::any_of(
        operands, [](Expr operand) { return operand.influences().hasAny(Traits::perThread()); });
    symbol.loopDepth = 0;
    for (const Expr operand : operands)
      symbol.loopDepth = std::max(symbol.loopDepth, operand.loopDepth());
  }
  return pool.symbol(symbol, type, operands, place);
}

Expr Values::unknown(SymbolKind kind, ScalarType type, llvm::StringRef name,
                     llvm::ArrayRef<Expr> operands, Interval range) {
  return fresh({.kind = kind, .name = name, .range = range}, type, operands);
}

Expr Values::opaque(ScalarType type, Opacity opacity, llvm::ArrayRef<Expr> operands,
                    llvm::StringRef name) {
  if (opacity == Opacity::Computed && type.isFloat() && !isInKernel) {
    if (const std::optional<double> known = foldMaths(name, operands);
        known && std::isfinite(*known))
      return pool.real(*known, type);
  }
  return fresh({.name = name, .range = {}, .opacity = opacity}, type, operands);
}

Expr Values::compareReals(Operator op, Expr a, Expr b) {
  if (const auto left = a.real(), right = b.real(); left && right) {
    if (op == Operator::Equal)
      return pool.boolean(*left == *right);
    return pool.boolean(op == Operator::Less ? *left < *right : *left <= *right);
  }
  return opaque(kBool, Opacity::Computed, {a, b, pool.constant(static_cast<Int>(op))}, "compare");
}

Expr Values::binary(Operator op, ScalarType type, Expr a, Expr b, SourceRange place) {
  if (isComparison(op) && (a.type().isFloat() || b.type().isFloat()))
    return compareReals(op, a, b);
  if (!type.isFloat() && (!a.type().isInteger() || !b.type().isInteger()))
    return opaque(type, Opacity::Unmodelled, {a, b});
  const Expr result = pool.binary(op, type, a, b, place);
  return op == Operator::ShiftRight ? revealDivision(result) : result;
}

std::optional<Values::Fraction> Values::combine(Operator op, Fraction a, Fraction b) {
  if ((a.isRounded || b.isRounded) && (op != Operator::Add || a.isRounded == b.isRounded))
    return std::nullopt;
  const Expr common = a.denominator * b.denominator;
  switch (op) {
  case Operator::Add:
    return Fraction{a.numerator * b.denominator + b.numerator * a.denominator, common,
                    a.isRounded || b.isRounded};
  case Operator::Subtract:
    return Fraction{a.numerator * b.denominator - b.numerator * a.denominator, common};
  case Operator::Multiply:
    return Fraction{a.numerator * b.numerator, common};
  case Operator::Divide:
    return Fraction{a.numerator * b.denominator, a.denominator * b.numerator,
                    !b.numerator.isConstant() || !isPowerOfTwo(b.numerator.value())};
  case Operator::Min:
  case Operator::Max:
    if (isOne(common))
      return Fraction{pool.binary(op, kExact, a.numerator, b.numerator), common};
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

// Sums and products of small whole numbers are exact, and one division of them rounds to the right
// side of every whole number. `isPrecise` gets the conditions under which they are small.
std::optional<Values::Fraction> Values::asFraction(Expr real, std::vector<Expr> &isPrecise,
                                                   unsigned depth) {
  const Expr one = pool.constant(1);
  if (real.type().isInteger())
    return Fraction{real, one};
  if (depth > kDeepestFraction)
    return std::nullopt;
  const auto small = [&](std::optional<Fraction> value) {
    constexpr unsigned kFloatDigits = 23;
    constexpr unsigned kDoubleDigits = 52;
    const Int limit = powerOfTwo(real.type().bits > 32 ? kDoubleDigits : kFloatDigits);
    if (!value || real.type().bits < 32)
      return std::optional<Fraction>();
    for (const Expr part : {value->numerator, value->denominator})
      if (!part.isConstant() || part.range().hi > 2 * limit)
        isPrecise.push_back(part <= limit && part >= -limit);
    return value;
  };
  switch (real.kind()) {
  case ExprKind::Constant: {
    constexpr Int kFinestDenominator = 4096;
    const double scaled = real.real().value_or(NAN) * static_cast<double>(kFinestDenominator);
    if (scaled != std::floor(scaled) || std::fabs(scaled) > kLargestConvertible)
      return std::nullopt;
    const Int common = greatestCommonDivisor(static_cast<Int>(scaled), kFinestDenominator);
    return Fraction{pool.constant(static_cast<Int>(scaled) / common),
                    pool.constant(kFinestDenominator / common)};
  }
  case ExprKind::Named:
    return asFraction(real.operand(0), isPrecise, depth + 1);
  case ExprKind::Cast:
    return small(asFraction(real.operand(0), isPrecise, depth + 1));
  case ExprKind::Ceil:
  case ExprKind::Floor: {
    if (const auto bits = asLogarithm(real.operand(0), real.is(ExprKind::Ceil), isPrecise))
      return Fraction{*bits, one};
    const std::optional<Fraction> inner = asFraction(real.operand(0), isPrecise, depth + 1);
    if (!inner || isOne(inner->denominator))
      return inner;
    const Operator op = real.is(ExprKind::Ceil) ? Operator::CeilDivide : Operator::FloorDivide;
    return Fraction{pool.binary(op, kExact, inner->numerator, inner->denominator), one};
  }
  case ExprKind::Symbol: {
    const bool isPower =
        (isCallOf(real, "exp2") ||
         (isCallOf(real, "pow") && (real.operand(0).real() == 2 || real.operand(0).isConstant(2))));
    const std::optional<Fraction> bits =
        isPower ? asFraction(real.operands().back(), isPrecise, depth + 1) : std::nullopt;
    if (!bits || !isOne(bits->denominator))
      return std::nullopt;
    isPrecise.push_back(bits->numerator >= 0 && bits->numerator <= kMostExactBits);
    return Fraction{pool.binary(Operator::ShiftLeft, kExact, one, bits->numerator), one};
  }
  case ExprKind::Binary: {
    const std::optional<Fraction> a = asFraction(real.operand(0), isPrecise, depth + 1);
    const std::optional<Fraction> b =
        a ? asFraction(real.operand(1), isPrecise, depth + 1) : std::nullopt;
    return a && b ? small(combine(real.op(), *a, *b)) : std::nullopt;
  }
  default:
    return std::nullopt;
  }
}

// Beyond these sizes, the logarithm of a power's neighbour may round to a whole number.
std::optional<Expr> Values::asLogarithm(Expr real, bool roundsUp, std::vector<Expr> &isPrecise) {
  real = real.unnamed();
  const std::optional<Fraction> given =
      isCallOf(real, "log2") ? asFraction(real.operand(0), isPrecise) : std::nullopt;
  if (!given || !isOne(given->denominator))
    return std::nullopt;
  const Expr whole = given->numerator;
  isPrecise.push_back(whole >= 1 && whole <= powerOfTwo(real.type().bits > 32 ? 2 * kMostExactBits
                                                                              : kMostExactBits));
  const Expr bits =
      pool.binary(Operator::CeilLog, kExact, roundsUp ? whole : whole + 1, pool.constant(2));
  return roundsUp ? bits : bits - 1;
}

Expr Values::truncate(ScalarType type, Expr real, SourceRange place) {
  std::optional<Int> known;
  if (const auto value = real.real(); value && std::fabs(*value) < kLargestConvertible)
    known = static_cast<Int>(*value);
  std::vector<Expr> isPrecise;
  if (const std::optional<Fraction> fraction =
          asFraction(isCallOf(real.unnamed(), "log2") ? pool.rounded(ExprKind::Floor, real) : real,
                     isPrecise)) {
    const Expr whole = isOne(fraction->denominator)
                           ? fraction->numerator
                           : pool.binary(Operator::Divide, kExact, fraction->numerator,
                                         fraction->denominator, place);
    const Expr exact = pool.cast(type, whole, place);
    if (known && whole.isConstant(*known))
      return exact;
    // For large values a proof must allow for anything, and a witness that picks one is in doubt.
    if (!known)
      return pool.select(pool.allOf(isPrecise), exact,
                         isInKernel ? opaque(type, Opacity::Computed, {real}, "truncate")
                                    : unknown(SymbolKind::Device, type, {}, {exact}));
  }
  return known && type.range().contains(*known)
             ? pool.constant(*known, type)
             : opaque(type, Opacity::Computed, {real}, "truncate");
}

Expr Values::cast(ScalarType type, Expr value, SourceRange place) {
  if (type.isVoid() || value.type().isVoid() || value.type().isPointer())
    return opaque(type, Opacity::Unmodelled, {value});
  if (!value.type().isFloat() || type.isFloat())
    return pool.cast(type, value, place);
  if (type.isBool())
    return !compareReals(Operator::Equal, value, pool.real(0, value.type()));
  return truncate(type, value, place);
}

} // namespace indexlint::evaluate
