#pragma once

#include "checks/prover/algebra/NormalForm.h"
#include <string>

namespace indexlint::contracts {

/// A value of sizes as a maintainer would write it, with no casts and like terms gathered.
std::string spell(const prover::NormalForm &form, const prover::Polynomial &value);

} // namespace indexlint::contracts
