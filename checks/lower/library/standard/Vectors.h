#pragma once

#include "clang/AST/Type.h"

namespace indexlint::lower {

/// Whether it is a vector that gives its memory back to CUDA when it is destroyed or moves.
bool ownsDeviceMemory(clang::QualType type);

} // namespace indexlint::lower
