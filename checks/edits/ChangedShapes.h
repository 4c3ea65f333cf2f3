#pragma once

#include "checks/edits/EditedLaunch.h"

namespace indexlint::edits {

/// Whether the old blocks do as they did when an axis of the grid grows, and the new ones touch
/// only what a guard admits or what lies in bounds.
bool toleratesMoreBlocks(EditedLaunch &edited, unsigned axis);

/// Whether the launch never ran with its grid and block the other way round, or did the same.
bool toleratesSwap(EditedLaunch &edited);

} // namespace indexlint::edits
