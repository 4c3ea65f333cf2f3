#pragma once

#include "checks/frontend/Project.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace indexlint {

llvm::Error makeReproFolder(llvm::StringRef folder);

/// Writes FILE-LINE-RULE.cu into `folder` for each finding, and records its path in the report. A
/// finding that gets none gets a problem that says why.
void writeReproFiles(llvm::StringRef folder, Project &project, Report &report);

} // namespace indexlint
