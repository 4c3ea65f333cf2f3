#pragma once

#include "checks/edits/EditedLaunch.h"

namespace indexlint::edits {

/// Whether the tests that fixes have added or changed are shown to take away only what was faulty:
/// every element that was written in bounds still is, and with the same value unless that came from
/// a read out of bounds.
bool keepsValidWork(EditedLaunch &edited);

} // namespace indexlint::edits
