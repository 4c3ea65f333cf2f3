#pragma once

#include "checks/analyses/inspection/Inspection.h"

// Help that names the expression to write.

namespace indexlint::analyses {

/// Gives the guard to add, and offers it as a fix where that is safe.
void adviseGuard(Inspection &inspection, Finding &finding, const Overrun &overrun);

/// Where whole blocks lie past the end because the grid was made for smaller ones, says so.
void adviseSmallerGrid(Inspection &inspection, Finding &finding, const Overrun &overrun);

/// "make grid.x '(count + 255) / 256'", in the launcher's own names where it has them.
std::string adviceOnGrid(const Launch &launch, unsigned axis, Expr extent, Expr perBlock);

} // namespace indexlint::analyses
