#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint::report {

/// GitLab's Code Quality report. It has no place for problems, so they are entries too.
void writeGitLab(const outcome::Report &report, llvm::raw_ostream &out);

} // namespace indexlint::report
