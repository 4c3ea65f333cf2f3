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
  bool isInC = true;
};

template <double (*Function)(double)>
constexpr OnReals kUnary{1, [](Operands given) { return Function(given[0].real); }};
template <double (*Function)(double, double)>
constexpr OnReals kBinary{2, [](Operands given) { return Function(given[0].real, given[1].real); }};

constexpr OnReals kScale{
    2, [](Operands x) { return std::scalbn(x[0].real, static_cast<int>(x[1].bits)); }};

/// By the name for doubles or for floats.
const OnReals *findOnReals(llvm::StringRef name) {
  static const llvm::StringMap<OnReals> kFunctions{
      {"acos", kUnary<std::acos>},
      {"acosh", kUnary<std::acosh>},
      {"asin", kUnary<std::asin>},
      {"asinh", kUnary<std::asinh>},
      {"atan", kUnary<std::atan>},
      {"atanh", kUnary<std::atanh>},
      {"cbrt", kUnary<std::cbrt>},
      {"ceil", kUnary<std::ceil>},
      {"cos", kUnary<std::cos>},
      {"cosh", kUnary<std::cosh>},
      {"erf", kUnary<std::erf>},
      {"erfc", kUnary<std::erfc>},
      {"exp", kUnary<std::exp>},
      {"exp2", kUnary<std::exp2>},
      {"expm1", kUnary<std::expm1>},
      {"fabs", kUnary<std::fabs>},
      {"floor", kUnary<std::floor>},
      {"ilogb", kUnary<std::logb>},
      {"lgamma", kUnary<std::lgamma>},
      {"llrint", kUnary<std::rint>},
      {"llround", kUnary<std::round>},
      {"log", kUnary<std::log>},
      {"log10", kUnary<std::log10>},
      {"log1p", kUnary<std::log1p>},
      {"log2", kUnary<std::log2>},
      {"logb", kUnary<std::logb>},
      {"nearbyint", kUnary<std::nearbyint>},
      {"rint", kUnary<std::rint>},
      {"round", kUnary<std::round>},
      {"roundeven", kUnary<std::rint>},
      {"sin", kUnary<std::sin>},
      {"sinh", kUnary<std::sinh>},
      {"sqrt", kUnary<std::sqrt>},
      {"tan", kUnary<std::tan>},
      {"tanh", kUnary<std::tanh>},
      {"tgamma", kUnary<std::tgamma>},
      {"trunc", kUnary<std::trunc>},
      {"atan2", kBinary<std::atan2>},
      {"fdim", kBinary<std::fdim>},
      {"fmax", kBinary<std::fmax>},
      {"fmin", kBinary<std::fmin>},
      {"fmod", kBinary<std::fmod>},
      {"hypot", kBinary<std::hypot>},
      {"nextafter", kBinary<std::nextafter>},
      {"pow", kBinary<std::pow>},
      {"remainder", kBinary<std::remainder>},
      {"exp10", {1, [](Operands x) { return std::pow(10.0, x[0].real); }}},
      {"fma", {3, [](Operands x) { return std::fma(x[0].real, x[1].real, x[2].real); }}},
      {"ldexp", kScale},
      {"scalbn", kScale},
      {"abs", {1, [](Operands x) { return std::fabs(x[0].real); }, false}},
      {"fdivide", {2, [](Operands x) { return x[0].real / x[1].real; }, false}},
      {"norm3d",
       {3, [](Operands x) { return std::hypot(x[0].real, x[1].real, x[2].real); }, false}},
      {"rsqrt", {1, [](Operands x) { return 1 / std::sqrt(x[0].real); }, false}},
  };
  auto found = kFunctions.find(name);
  if (found == kFunctions.end() && name.consume_back("f"))
    found = kFunctions.find(name);
  return found != kFunctions.end() ? &found->second : nullptr;
}

std::optional<double> onReals(llvm::StringRef name, Operands given) {
  name.consume_front("__");
  const OnReals *function = findOnReals(name);
  // A float's neighbour is not a double's.
  if (function == nullptr || function->count != given.size() ||
      (name.starts_with("nextafter") && given[0].type.bits != kInt64.bits))
    return std::nullopt;
  return function->apply(given);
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

bool isMathsOfC(llvm::StringRef name) {
  const OnReals *function = findOnReals(name);
  return function != nullptr && function->isInC;
}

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
