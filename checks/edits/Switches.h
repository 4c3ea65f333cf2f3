#pragma once

#include "checks/model/program/Program.h"
#include "checks/model/result/EditMark.h"
#include "checks/model/symbolic/Expr.h"

// A switch is an unknown that chooses between a test as a fix has made it and what stood there
// before. One evaluation then gives both versions of a kernel in the same terms.

namespace indexlint::edits {

/// Puts a switch before each test that a mark covers.
void addSwitches(Program &program, llvm::ArrayRef<EditMark> marks);

/// The fix that it is a switch of, if it is one. It is true for the fixed code.
std::optional<uint32_t> fixSwitchedBy(Expr value);

} // namespace indexlint::edits
