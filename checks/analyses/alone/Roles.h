#pragma once

#include "checks/model/symbolic/Launch.h"

// What the source's names say that a value is.

namespace indexlint::analyses {

enum class Role : uint8_t { Unknown, Grid, Block };

Role roleOf(llvm::StringRef name);
/// By the first telling name, from the launch back towards where the value was made.
Role roleOf(const Dim3 &extents);

/// A number of elements, as opposed to the last index among them.
bool namesCount(llvm::StringRef name);
/// A table of where rows begin.
bool namesOffsets(llvm::StringRef name);

/// The variable nearest to the surface of the value, if it is held in one.
std::optional<Expr> outermostNamed(Expr value);

} // namespace indexlint::analyses
