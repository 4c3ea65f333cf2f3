#pragma once

#include "clang/AST/Type.h"

namespace indexlint::lower {

/// What a `unique_ptr` deletes when it is destroyed. Null for any other type, or another deleter.
clang::QualType ownedType(clang::QualType type);

} // namespace indexlint::lower
