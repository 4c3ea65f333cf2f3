#pragma once

#include "checks/model/program/Program.h"

namespace indexlint::evaluate {

/// Whether the loop tests a variable that it multiplies, divides or shifts, so that it soon ends.
bool isGeometric(const Function &function, const Node &loop);

} // namespace indexlint::evaluate
