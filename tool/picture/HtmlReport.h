#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint::page {

/// One page that needs no other file. Findings are drawn if `AnalysisOptions::wantsPictures` was
/// on.
void writeHtml(const outcome::Report &report, llvm::raw_ostream &out);

} // namespace indexlint::page
