#pragma once

#include "checks/frontend/text/Tokens.h"

namespace indexlint::fix {

/// Whether, at a token, the name means the kernel's parameter of that name as it was passed. In a
/// device function, every call in the file must hand it on under that name.
bool meansKernelParameter(const frontend::Tokens &tokens, size_t at, llvm::StringRef name);

} // namespace indexlint::fix
