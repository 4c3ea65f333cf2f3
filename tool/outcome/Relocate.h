#pragma once

#include "tool/outcome/Report.h"

namespace indexlint::outcome {

/// Moves the places in Python's strings and in cells to the files as they are saved. Nothing can be
/// run or fixed afterwards.
void moveToHosts(Report &report);

} // namespace indexlint::outcome
