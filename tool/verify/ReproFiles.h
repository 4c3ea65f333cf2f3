#pragma once

#include "checks/frontend/build/Project.h"
#include "tool/outcome/Report.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace indexlint::verify {

llvm::Error makeReproFolder(llvm::StringRef folder);

/// Writes FILE-LINE-RULE.cu into `folder` for each finding, and records its path in the report. A
/// finding that gets none gets a problem that says why.
void writeReproFiles(llvm::StringRef folder, frontend::Project &project, outcome::Report &report);

} // namespace indexlint::verify
