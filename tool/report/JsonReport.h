#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint::report {

/// The format that docs/usage.md describes. Fields may be added to it, never changed.
void writeJson(const outcome::Report &report, llvm::raw_ostream &out);

} // namespace indexlint::report
