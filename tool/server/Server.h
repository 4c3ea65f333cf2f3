#pragma once

#include "tool/server/Question.h"

namespace indexlint::server {

/// Speaks the Language Server Protocol on standard input and output. False unless the editor shut
/// it down in order.
bool serve(Analyse analyse, llvm::StringRef version);

} // namespace indexlint::server
