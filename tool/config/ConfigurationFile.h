#pragma once

#include "checks/frontend/build/LibraryRow.h"
#include "checks/model/result/Finding.h"
#include "tool/config/PathPattern.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::config {

/// What one .cuda-index-lint.yaml says. Every name in it has been checked.
struct ConfigurationFile {
  bool inherits = false;
  std::vector<std::string> selected;
  std::vector<std::string> ignored;
  /// By rule; groups are spelled out.
  std::map<std::string, Severity> severities;
  std::vector<PathPattern> excluded;
  std::optional<std::vector<std::string>> flags;
  std::optional<std::string> architecture;
  std::optional<bool> heedsBareNolint;
  std::optional<uint64_t> gpuBytes;
  /// With the facts under `assume`.
  std::vector<frontend::LibraryRow> library;
};

/// Fails with "NAME:LINE:COLUMN: " and the first mistake.
llvm::Expected<ConfigurationFile> parseConfiguration(llvm::StringRef text, llvm::StringRef name);

} // namespace indexlint::config
