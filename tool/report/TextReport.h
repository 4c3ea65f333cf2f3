#pragma once

#include "tool/report/Report.h"

#include "llvm/Support/raw_ostream.h"

#include <string>

namespace indexlint {

/// The findings, as a compiler would print them.
void writeText(const Report &report, llvm::raw_ostream &out, bool usesColour);

/// One line a problem, in the same style.
void writeProblems(const Report &report, llvm::raw_ostream &out, bool usesColour);

/// FILE:LINE:COLUMN, as far as they are known, safe to print.
std::string describe(const Place &place);

/// What goes before a run's message, such as "verified on the CPU: ".
std::string leadOf(const Verification &verification);

} // namespace indexlint
