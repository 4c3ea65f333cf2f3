#include "checks/execute/Word.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace indexlint::execute {
namespace {

constexpr unsigned kSingleBits = 32;

template <typename Number> std::optional<Number> arithmetic(Operator op, Number a, Number b) {
  switch (op) {
  case Operator::Add:
    return a + b;
  case Operator::Subtract:
    return a - b;
  case Operator::Min:
    return std::min(a, b);
  case Operator::Max:
    return std::max(a, b);
  case Operator::Less:
    return a < b;
  case Operator::LessEqual:
    return a <= b;
  case Operator::Equal:
    return a == b;
  default:
    return std::nullopt;
  }
}

std::optional<double> onReals(Operator op, double a, double b) {
  if (op == Operator::Multiply || op == Operator::Divide)
    return op == Operator::Multiply ? a * b : a / b;
  return arithmetic(op, a, b);
}

std::optional<Int> onIntegers(Operator op, Int a, Int b) {
  const auto low = static_cast<uint64_t>(a);
  const bool isShiftable = b >= 0 && b < kUInt64.bits;
  switch (op) {
  case Operator::Multiply:
    return low * static_cast<uint64_t>(b);
  case Operator::Divide:
    return b != 0 ? std::optional(a / b) : std::nullopt;
  case Operator::Remainder:
    return b != 0 ? std::optional(a % b) : std::nullopt;
  case Operator::FloorDivide:
    return b > 0 ? std::optional((a / b) - (a % b < 0 ? 1 : 0)) : std::nullopt;
  case Operator::CeilDivide:
    return b > 0 ? std::optional((a / b) + (a % b > 0 ? 1 : 0)) : std::nullopt;
  case Operator::ShiftLeft:
    return isShiftable ? std::optional<Int>(low << static_cast<unsigned>(b)) : std::nullopt;
  case Operator::ShiftRight:
    return isShiftable ? std::optional(a >> static_cast<unsigned>(b)) : std::nullopt;
  case Operator::BitAnd:
    return a & b;
  case Operator::BitOr:
    return a | b;
  case Operator::BitXor:
    return a ^ b;
  default:
    return arithmetic(op, a, b);
  }
}

} // namespace

Int integerValueOf(Word word, ScalarType type) {
  if (type.isSigned() && type.bits < kInt64.bits)
    return llvm::SignExtend64(word.bits, type.bits);
  return type.isUnsigned() ? Int{word.bits} : Int{static_cast<int64_t>(word.bits)};
}

double realValueOf(Word word, ScalarType type) {
  if (!type.isFloat())
    return static_cast<double>(integerValueOf(word, type));
  return type.bits == kSingleBits ? std::bit_cast<float>(static_cast<uint32_t>(word.bits))
                                  : std::bit_cast<double>(word.bits);
}

Word wordOf(Int value, ScalarType type) {
  if (type.isBool())
    return {value != 0 ? 1U : 0U};
  return {static_cast<uint64_t>(value) &
          llvm::maskTrailingOnes<uint64_t>(std::min(type.bits, kUInt64.bits))};
}

Word wordOf(double value, ScalarType type) {
  if (type.isBool())
    return {value != 0 ? 1U : 0U};
  if (!type.isFloat()) {
    const Interval limits = type.range();
    const bool fits =
        value > static_cast<double>(limits.lo) - 1 && value < static_cast<double>(limits.hi) + 1;
    return fits ? wordOf(static_cast<Int>(value), type) : kInvented;
  }
  if (type.bits == kSingleBits)
    return {std::bit_cast<uint32_t>(static_cast<float>(value))};
  return type == kDouble ? Word{std::bit_cast<uint64_t>(value)} : kInvented;
}

Word convertWord(Word word, ScalarType from, ScalarType to) {
  if (from.isPointer() && to.isBool())
    return {word.isTrue() ? 1U : 0U, 0, word.isInvented};
  // An address keeps its region while it is a number.
  if (word.region != 0)
    return to.isFloat() || to.isBool() || to.bits < kInt32.bits ? kInvented : word;
  if (to.isPointer())
    return from.isPointer() || !word.isTrue() ? word : kInvented;
  Word converted = from.isFloat() || to.isFloat() ? wordOf(realValueOf(word, from), to)
                                                  : wordOf(integerValueOf(word, from), to);
  converted.isInvented |= word.isInvented;
  return converted;
}

Word compute(Operator op, ScalarType result, ScalarType firstType, Word first,
             ScalarType secondType, Word second) {
  Word word = kInvented;
  if (first.region != 0 && second.region == 0 && !firstType.isPointer() &&
      (op == Operator::Add || op == Operator::Subtract)) {
    const auto distance =
        static_cast<uint64_t>(convert(Interval::point(integerValueOf(second, secondType)),
                                      {ScalarType::Kind::Signed, secondType.bits})
                                  .lo);
    word = {op == Operator::Add ? first.bits + distance : first.bits - distance, first.region};
  } else if (first.region != 0 && !firstType.isPointer()) {
    return kInvented;
  } else if (first.region != second.region) {
    if (op == Operator::Equal)
      word = {};
  } else if (firstType.isFloat() || secondType.isFloat()) {
    if (const std::optional<double> real =
            onReals(op, realValueOf(first, firstType), realValueOf(second, secondType)))
      word = wordOf(*real, result);
  } else if (const std::optional<Int> integer = onIntegers(op, integerValueOf(first, firstType),
                                                           integerValueOf(second, secondType))) {
    word = wordOf(*integer, result);
  }
  word.isInvented |= first.isInvented || second.isInvented;
  return word;
}

} // namespace indexlint::execute
