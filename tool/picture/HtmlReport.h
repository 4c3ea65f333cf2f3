#pragma once

#include "tool/report/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint {

/// One page that needs no other file. Findings are drawn if `AnalysisOptions::wantsPictures` was
/// on.
void writeHtml(const Report &report, llvm::raw_ostream &out);

} // namespace indexlint
