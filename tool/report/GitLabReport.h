#pragma once

#include "tool/report/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint {

/// GitLab's Code Quality report. It has no place for problems, so they are entries too.
void writeGitLab(const Report &report, llvm::raw_ostream &out);

} // namespace indexlint
