#pragma once

#include "checks/frontend/text/Conditions.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace indexlint::frontend {

/// As the preprocessor has it by now.
Macro macroIn(const clang::Preprocessor &preprocessor, llvm::StringRef name);

} // namespace indexlint::frontend
