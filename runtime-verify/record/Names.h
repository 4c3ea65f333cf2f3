#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace indexlint::record {

/// A mangled name in a form that is the same from nvcc and from Clang.
std::string plainNameOf(llvm::StringRef mangled);

/// The same without the numbers of lambdas, which the two count differently.
std::string withoutLambdaNumbers(std::string plain);

/// A function's or a variable's own name, without scopes, template arguments or parameters.
std::string shortNameOf(llvm::StringRef mangled);

} // namespace indexlint::record
