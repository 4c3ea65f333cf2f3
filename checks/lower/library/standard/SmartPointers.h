#pragma once

#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {

/// What a `unique_ptr` or a `shared_ptr` at this address does when it lets go of its object.
/// Nothing for any other type.
std::optional<NodeId> letGo(FunctionLowering &lowering, NodeId owner, clang::QualType type,
                            SourceRange range);

} // namespace indexlint::lower
