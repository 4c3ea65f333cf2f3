#pragma once

#include "tool/report/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint {

/// The format that docs/usage.md describes. Fields may be added to it, never changed.
void writeJson(const Report &report, llvm::raw_ostream &out);

} // namespace indexlint
