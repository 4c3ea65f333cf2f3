#pragma once

#include "checks/frontend/Digest.h"

namespace indexlint {

/// Changes with any code that this process runs, its shared libraries included.
Digest programIdentity();

/// Changes with the code that scans, lowers and summarises a file.
Digest loweringIdentity();

} // namespace indexlint
