#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace indexlint::runtime {

/// The functions of the C library that a kernel may call on the CPU, also with an `f` at the end.
/// They take and return only numbers.
inline constexpr llvm::StringLiteral kHostMaths[] = {
    "acos",      "acosh", "asin",      "asinh", "atan",  "atan2",     "atanh",
    "cbrt",      "ceil",  "cos",       "cosh",  "erf",   "erfc",      "exp",
    "exp10",     "exp2",  "expm1",     "fdim",  "floor", "fma",       "fmax",
    "fmin",      "fmod",  "hypot",     "ilogb", "ldexp", "lgamma",    "llrint",
    "llround",   "log",   "log10",     "log1p", "log2",  "logb",      "nearbyint",
    "nextafter", "pow",   "remainder", "rint",  "round", "roundeven", "scalbn",
    "sin",       "sinh",  "sqrt",      "tan",   "tanh",  "tgamma",    "trunc"};

inline bool isHostMaths(llvm::StringRef name) {
  return llvm::is_contained(kHostMaths, name) ||
         (name.consume_back("f") && llvm::is_contained(kHostMaths, name));
}

} // namespace indexlint::runtime
