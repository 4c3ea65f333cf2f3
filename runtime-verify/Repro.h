#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/model/result/Finding.h"

#include "llvm/Support/Error.h"

#include <string>

namespace indexlint::runtime {

/// The text of a .cu file whose `main` makes the finding's launch with the witness's values. Its
/// opening comment says how to build and run it. `compilation` is that of `finding.replay.unit`.
/// Fails, with the reason, if the launch cannot be written out.
llvm::Expected<std::string> writeRepro(const Finding &finding,
                                       const frontend::Compilation &compilation);

} // namespace indexlint::runtime
