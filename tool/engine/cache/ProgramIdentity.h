#pragma once

#include "checks/support/bytes/Digest.h"

namespace indexlint::engine {

/// Changes with any code that this process runs, its shared libraries included.
support::Digest programIdentity();

/// Changes with the code that scans, lowers and summarises a file.
support::Digest loweringIdentity();

} // namespace indexlint::engine
