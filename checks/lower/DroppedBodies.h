#pragma once

#include "checks/lower/UnitLowering.h"

#include "llvm/ADT/StringMap.h"

namespace indexlint::lower {

/// The first statement of a function that an `#if` drops. Invalid if there is none.
SourceRange firstDroppedIn(UnitLowering &unit, const clang::Decl &declaration);

/// Sets `droppedBody` of each kernel that does nothing, and has such a statement or calls a
/// function that does. Those are given by the link names of their functions.
void findDroppedBodies(Program &program, const llvm::StringMap<SourceRange> &dropped);

} // namespace indexlint::lower
