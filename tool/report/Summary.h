#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/raw_ostream.h"

#include <string>

namespace indexlint::report {

/// Such as "1 file" or "2 launches".
std::string countOf(uint64_t count, llvm::StringRef noun);

/// The closing lines: what was found, in how much code, and how much was not analysed.
void writeSummary(const outcome::Report &report, llvm::raw_ostream &out);

/// Why accesses are undecided, launches were skipped and quiet runs were inconclusive.
void writeStats(const outcome::Report &report, llvm::raw_ostream &out);

/// What --record kept, and what it left out.
void writeRecordingSummary(const record::Recording &recording, llvm::StringRef folder,
                           llvm::raw_ostream &out);

} // namespace indexlint::report
