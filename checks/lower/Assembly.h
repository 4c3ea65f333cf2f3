#pragma once

#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {

/// Inline PTX. Plain loads, stores, atomics and asynchronous copies are accesses like any other.
NodeId lowerAssembly(FunctionLowering &lowering, const clang::GCCAsmStmt &statement);

} // namespace indexlint::lower
