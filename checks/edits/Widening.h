#pragma once

#include "checks/edits/EditedLaunch.h"

namespace indexlint::edits {

/// Whether the values that have become 64 bits wide stay so up to an address or a comparison, and
/// go through nothing on the way that may have been meant to wrap. Without
/// `retypesVariable`, all that follows a variable was computed in the same types before.
bool staysWide(EditedLaunch &edited, const ExprSet &widened, bool retypesVariable);

} // namespace indexlint::edits
