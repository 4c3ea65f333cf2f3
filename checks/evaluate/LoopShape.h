#pragma once

#include "checks/model/Program.h"

namespace indexlint {

/// Whether the loop tests a variable that it multiplies, divides or shifts, so that it soon ends.
bool isGeometric(const Function &function, const Node &loop);

} // namespace indexlint
