#pragma once

#include "tool/server/Positions.h"

namespace indexlint::server {

/// A hover for each access and each launch of the document, and a hint for each launch.
llvm::json::Array explanationsIn(const outcome::Report &report, Positions &positions);

} // namespace indexlint::server
