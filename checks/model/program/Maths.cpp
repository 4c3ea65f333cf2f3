#include "checks/model/program/Maths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>

namespace indexlint {
namespace {

using Operands = llvm::ArrayRef<MathsOperand>;

struct OnReals {
  size_t count;
  double (*apply)(Operands);
};

template <double (*Function)(double)>
constexpr OnReals kUnary{1, [](Operands given) { return Function(given[0].real); }};
template <double (*Function)(double, double)>
constexpr OnReals kBinary{2, [](Operands given) { return Function(given[0].real, given[1].real); }};

/// By the name for doubles.
std::optional<double> onReals(llvm::StringRef name, Operands given) {
  static const llvm::StringMap<OnReals> kFunctions{
      {"sqrt", kUnary<std::sqrt>},
      {"rsqrt", {1, [](Operands x) { return 1 / std::sqrt(x[0].real); }}},
      {"cbrt", kUnary<std::cbrt>},
      {"exp", kUnary<std::exp>},
      {"exp2", kUnary<std::exp2>},
      {"log", kUnary<std::log>},
      {"log2", kUnary<std::log2>},
      {"log10", kUnary<std::log10>},
      {"sin", kUnary<std::sin>},
      {"cos", kUnary<std::cos>},
      {"tan", kUnary<std::tan>},
      {"tanh", kUnary<std::tanh>},
      {"abs", kUnary<std::fabs>},
      {"fabs", kUnary<std::fabs>},
      {"round", kUnary<std::round>},
      {"rint", kUnary<std::rint>},
      {"trunc", kUnary<std::trunc>},
      {"pow", kBinary<std::pow>},
      {"fmod", kBinary<std::fmod>},
      {"atan2", kBinary<std::atan2>},
      {"hypot", kBinary<std::hypot>},
      {"norm3d", {3, [](Operands x) { return std::hypot(x[0].real, x[1].real, x[2].real); }}},
      {"fdivide", {2, [](Operands x) { return x[0].real / x[1].real; }}},
      {"fma", {3, [](Operands x) { return std::fma(x[0].real, x[1].real, x[2].real); }}},
  };
  name.consume_front("__");
  name.consume_back("f");
  const auto found = kFunctions.find(name);
  return found != kFunctions.end() && found->second.count == given.size()
             ? std::optional(found->second.apply(given))
             : std::nullopt;
}

std::optional<uint64_t> onBits(llvm::StringRef name, uint64_t bits) {
  if (!name.consume_front("__builtin_") && !name.consume_front("__"))
    return std::nullopt;
  const unsigned unused = name.consume_back("ll") ? 0 : 32;
  bits = bits << unused >> unused;
  if (name == "popc" || name == "popcount")
    return std::popcount(bits);
  if (name == "ffs")
    return bits != 0 ? std::countr_zero(bits) + 1 : 0;
  if (name == "clz")
    return std::countl_zero(bits) - unused;
  if (name == "brev")
    return llvm::reverseBits(bits) >> unused;
  return name == "float_as_int" || name == "float_as_uint" ? std::optional(bits) : std::nullopt;
}

} // namespace

std::optional<MathsOperand> computeMaths(llvm::StringRef name, ScalarType result,
                                         llvm::ArrayRef<MathsOperand> operands) {
  // A narrower one holds the bits of a small float.
  if (operands.empty() ||
      llvm::any_of(operands, [](const MathsOperand &each) { return each.type.bits < kInt32.bits; }))
    return std::nullopt;
  if (result.isFloat()) {
    const std::optional<double> real = onReals(name, operands);
    return real ? std::optional(MathsOperand{result, *real}) : std::nullopt;
  }
  if (const double real = operands[0].real; operands[0].type.isFloat()) {
    for (const auto &[test, holds] :
         {std::pair("isnan", std::isnan(real)), std::pair("isinf", std::isinf(real)),
          std::pair("isfinite", std::isfinite(real))})
      if (name.contains(test))
        return MathsOperand{result, 0, holds ? 1U : 0U};
  }
  const std::optional<uint64_t> bits = onBits(name, operands[0].bits);
  return bits ? std::optional(MathsOperand{result, 0, *bits}) : std::nullopt;
}

} // namespace indexlint
