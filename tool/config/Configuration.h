#pragma once

#include "checks/frontend/build/Project.h"
#include "checks/model/program/Target.h"
#include "checks/model/result/Finding.h"
#include "tool/config/ConfigurationFile.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::config {

constexpr std::array kFileNames{".cuda-index-lint.yaml", ".cuda-index-lint.yml"};

/// What the command line says about rules and configuration files.
struct RuleOptions {
  /// Names of rules and groups, as `selectRules` takes them.
  std::vector<std::string> selected;
  std::vector<std::string> ignored;
  /// One configuration for every file, or "none". If empty, each file's is looked for.
  std::string configurationFile;
};

/// What holds for the files of one folder.
struct Settings {
  std::vector<std::string> rules;
  std::map<std::string, Severity> severities;
  frontend::ConfiguredFlags flags;
  uint64_t gpuBytes = kUsualGpuBytes;
  bool heedsBareNolint = true;
  /// Whether a configuration file has a part in them.
  bool isConfigured = false;
};

/// Finds and reads configuration files as they are needed.
class Configuration {
public:
  /// Fails if an option is wrong.
  static llvm::Expected<Configuration> open(const RuleOptions &options);

  /// With the command line applied.
  const Settings &settingsFor(llvm::StringRef file);
  /// Whether any configuration above it excludes the file.
  bool isExcluded(llvm::StringRef file);
  /// The first mistake in a file that was read so far, which the answers above leave out.
  llvm::Error check() const;

private:
  struct Exclusion {
    std::string folder;
    PathPattern pattern;
  };

  struct Folder {
    /// Before the command line is applied.
    Settings configured;
    Settings effective;
    std::vector<Exclusion> exclusions;

    bool excludes(llvm::StringRef path) const;
  };

  const Folder &folderAt(llvm::StringRef path);
  void apply(const std::string &file, Folder &folder);
  Settings withOptions(Settings settings) const;

  RuleOptions options;
  Settings defaults;
  /// What holds above the topmost folder.
  Folder outermost;
  std::map<std::string, Folder, std::less<>> folders;
  std::optional<std::string> mistake;
};

} // namespace indexlint::config
