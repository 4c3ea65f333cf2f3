#pragma once

#include "tool/outcome/Report.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace indexlint::report {

/// SARIF 2.1.0, with what GitHub code scanning reads. `version` is the program's.
void writeSarif(const outcome::Report &report, llvm::raw_ostream &out, llvm::StringRef version);

} // namespace indexlint::report
