#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/LSP/Protocol.h"

namespace indexlint::server {

/// Each gives objects with a `range` in the file.
enum class Task : uint8_t {
  Diagnose, ///< The protocol's diagnostics.
  Explain,  ///< Its hovers, and objects with a `hint`. The report needs maps and contracts.
  Suggest,  ///< Objects with an `action`. The report needs fixes.
};
constexpr size_t kTasks = 3;

llvm::json::Array answerFrom(outcome::Report &report, Task task, const llvm::lsp::URIForFile &uri);
/// For a file that got no report.
llvm::json::Array answerFrom(llvm::StringRef failure, Task task);

} // namespace indexlint::server
