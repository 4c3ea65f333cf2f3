#include "checks/execute/code/Word.h"

#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>
#include <optional>

namespace indexlint::execute {
namespace {

constexpr unsigned kSingleBits = 32;

Int integerOf(Word word, ScalarType type) {
  return type.isUnsigned() || type.isPointer() ? Int{word.bits}
                                               : Int{static_cast<int64_t>(word.bits)};
}

std::optional<double> onReals(Operator op, double a, double b) {
  switch (op) {
  case Operator::Divide:
    return a / b;
  case Operator::Min:
    return std::fmin(a, b);
  case Operator::Max:
    return std::fmax(a, b);
  case Operator::Less:
    return a < b;
  case Operator::LessEqual:
    return a <= b;
  case Operator::Equal:
    return a == b;
  default:
    return applyToReals(op, a, b);
  }
}

std::optional<Int> onIntegers(Operator op, unsigned bits, Int a, Int b) {
  const auto low = static_cast<uint64_t>(a);
  const bool isShiftable = b >= 0 && b < bits;
  switch (op) {
  case Operator::Multiply:
    return low * static_cast<uint64_t>(b);
  case Operator::Divide:
    return b != 0 ? std::optional(a / b) : std::nullopt;
  case Operator::Remainder:
    return b != 0 ? std::optional(a % b) : std::nullopt;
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
    const Interval result = applyExactly(op, Interval::point(a), Interval::point(b));
    return result.isPoint() ? std::optional(result.lo) : std::nullopt;
  }
}

bool isComputable(ScalarType type) {
  return !type.isFloat() || type.bits == kSingleBits || type == kDouble;
}

} // namespace

uint64_t extended(uint64_t bits, ScalarType type) {
  if (type.bits >= kInt64.bits || type.bits == 0)
    return bits;
  return type.isSigned() ? llvm::SignExtend64(bits, type.bits)
                         : bits & llvm::maskTrailingOnes<uint64_t>(type.bits);
}

double realOf(Word word, ScalarType type) {
  if (!type.isFloat())
    return type.isUnsigned() ? static_cast<double>(word.bits)
                             : static_cast<double>(static_cast<int64_t>(word.bits));
  return type.bits == kSingleBits ? std::bit_cast<float>(static_cast<uint32_t>(word.bits))
                                  : std::bit_cast<double>(word.bits);
}

Word wordOf(double value, ScalarType type) {
  if (type.isBool())
    return {value != 0 ? 1U : 0U};
  if (!type.isFloat()) {
    const Interval limits = type.range();
    const bool fits = type.bits <= kInt64.bits && value > static_cast<double>(limits.lo) - 1 &&
                      value < static_cast<double>(limits.hi) + 1;
    return fits ? Word{static_cast<uint64_t>(static_cast<Int>(value))} : kUnknownWord;
  }
  if (type.bits == kSingleBits)
    return {std::bit_cast<uint32_t>(static_cast<float>(value))};
  return type == kDouble ? Word{std::bit_cast<uint64_t>(value)} : kUnknownWord;
}

Word convertWord(Word word, ScalarType from, ScalarType to) {
  Word converted = kUnknownWord;
  if (from.isVoid() || !isComputable(from) || to.bits > kInt64.bits)
    converted = kUnknownWord;
  else if (from.isFloat() || to.isFloat())
    converted = wordOf(realOf(word, from), to);
  else if (to.isBool())
    converted = {word.bits != 0 ? 1U : 0U};
  // A narrow number may be an address in shared memory, which has lost its region.
  else if (!to.isPointer() || from.isPointer() || regionOf(word.bits) != kNullRegion)
    converted = {extended(word.bits, to)};
  converted.marks |= word.marks;
  return converted;
}

Word compute(Operator op, ScalarType result, ScalarType firstType, Word first,
             ScalarType secondType, Word second) {
  Word word = kUnknownWord;
  if (firstType.isFloat() || secondType.isFloat()) {
    if (const std::optional<double> real =
            onReals(op, realOf(first, firstType), realOf(second, secondType));
        real && isComputable(firstType))
      word = wordOf(*real, result);
  } else if (const std::optional<Int> integer = onIntegers(
                 op, result.bits, integerOf(first, firstType), integerOf(second, secondType));
             integer && result.bits <= kInt64.bits) {
    word = {extended(static_cast<uint64_t>(*integer), result)};
  }
  word.marks |= first.marks | second.marks;
  return word;
}

} // namespace indexlint::execute
