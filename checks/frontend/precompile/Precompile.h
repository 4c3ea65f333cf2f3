#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/frontend/parse/Session.h"
#include "checks/frontend/precompile/PrecompiledHeader.h"

#include <vector>

namespace indexlint::frontend {

enum class Precompiled : uint8_t { LibrariesOnly, WithProjectHeaders };

/// Has a session start from precompiled headers, building those that pay: CUDA's prelude, and on
/// top of it stretches of the file's opening. Whatever could change the meaning of the file is left
/// to be parsed as usual. The result must outlive the session's run.
std::vector<PrecompiledHeader> usePrecompiledHeaders(const Compilation &compilation,
                                                     Session &session, Precompiled extent);

} // namespace indexlint::frontend
