#pragma once

#include "checks/frontend/recover/AbsentNames.h"
#include "checks/frontend/recover/MadeUpArguments.h"

namespace indexlint::frontend {

/// Takes the place of `clang::ParseAST` for a file that has errors. Whatever it has to take for
/// absent is told to `report`.
void parseRecovering(clang::Sema &sema, Guesses &guesses, const AbsentNames::Reporter &report);

} // namespace indexlint::frontend
