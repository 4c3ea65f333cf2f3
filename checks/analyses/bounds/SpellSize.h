#pragma once

#include "checks/prover/algebra/NormalForm.h"
#include <string>

namespace indexlint::analyses {

/// A value of sizes as a maintainer would write it, with no casts and like terms gathered.
std::string spellSize(const prover::NormalForm &form, const prover::Polynomial &value);

} // namespace indexlint::analyses
