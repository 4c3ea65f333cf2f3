#pragma once

#include "tool/report/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint {

/// One workflow command of GitHub Actions for each finding and problem, which makes an annotation.
void writeGitHub(const Report &report, llvm::raw_ostream &out);

} // namespace indexlint
