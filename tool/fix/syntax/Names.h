#pragma once

#include "checks/frontend/text/Tokens.h"

namespace indexlint::fix {

struct FunctionText {
  size_t name = 0;
  /// Its opening brace.
  size_t body = 0;
};

/// The outermost function whose body, with its closing brace, holds a token.
std::optional<FunctionText> functionAround(const frontend::Tokens &tokens, size_t token);

/// Whether, at a token, the name means the kernel's parameter of that name as it was passed. In a
/// device function, every call in the file must hand it on under that name.
bool meansKernelParameter(const frontend::Tokens &tokens, size_t at, llvm::StringRef name);

} // namespace indexlint::fix
