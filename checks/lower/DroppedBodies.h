#pragma once

#include "checks/lower/UnitLowering.h"

#include <map>

namespace indexlint::lower {

/// The first statement of a function that an `#if` drops. Invalid if there is none.
SourceRange firstDroppedIn(UnitLowering &unit, const clang::Decl &declaration);

/// Sets `droppedBody` of each kernel that does nothing, and has such a statement or calls a
/// function that does. Those are given by the ranges of their functions.
void findDroppedBodies(Program &program, const std::map<SourceRange, SourceRange> &dropped);

} // namespace indexlint::lower
