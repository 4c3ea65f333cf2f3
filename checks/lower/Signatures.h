#pragma once

#include "checks/lower/UnitLowering.h"

namespace indexlint::lower {

/// Recordings keep these, so the same source must give the same one in every release.
Signature signatureOf(const UnitLowering &unit, const clang::FunctionDecl &kernel);

} // namespace indexlint::lower
