#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/raw_ostream.h"

#include <string>

namespace indexlint::report {

/// The findings, as a compiler would print them.
void writeText(const outcome::Report &report, llvm::raw_ostream &out, bool usesColour);

/// One line a problem, in the same style.
void writeProblems(const outcome::Report &report, llvm::raw_ostream &out, bool usesColour);

/// What goes before a run's message, such as "verified on the CPU: ".
std::string leadOf(const runtime::Verification &verification);
/// What follows the lead.
std::string resultOf(const runtime::Verification &verification);

} // namespace indexlint::report
