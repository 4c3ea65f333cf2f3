#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint::report {

/// One workflow command of GitHub Actions for each finding and problem, which makes an annotation.
void writeGitHub(const outcome::Report &report, llvm::raw_ostream &out);

} // namespace indexlint::report
