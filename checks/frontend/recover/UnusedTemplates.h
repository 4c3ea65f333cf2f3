#pragma once

#include "checks/frontend/parse/TemplateBudget.h"
#include "checks/frontend/recover/MadeUpArguments.h"

namespace indexlint::frontend {

/// Instantiates the templates that lead to a launch and that nothing in sight instantiates: a
/// library's code would, or a build that pastes their arguments in. Looks in the traversal scope.
void instantiateUnusedLaunchers(clang::Sema &sema, Guesses &guesses, TemplateBudget &budget);

} // namespace indexlint::frontend
