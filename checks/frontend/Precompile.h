#pragma once

#include "checks/frontend/Compilation.h"
#include "checks/frontend/PrecompiledCache.h"
#include "checks/frontend/Session.h"

#include <vector>

namespace indexlint {

/// Has a session start from precompiled headers, building them if need be: CUDA's prelude, and on
/// top of it the system headers that the file begins with. Whatever could change the meaning of
/// the file is left to be parsed as usual. The result must outlive the session's run.
std::vector<PrecompiledHeader> usePrecompiledHeaders(const Compilation &compilation,
                                                     Session &session);

} // namespace indexlint
