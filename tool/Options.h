#pragma once

#include "checks/frontend/Project.h"
#include "runtime-verify/Verification.h"
#include "tool/Workers.h"
#include "tool/gate/Configuration.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace indexlint {

enum class Command : uint8_t { Lint, Map, Help, Version, ListRules, Explain };
enum class Format : uint8_t { Text, Json, Html, Sarif, GitHub, GitLab };
enum class FixMode : uint8_t { Off, Apply, Diff };
enum class ColourChoice : uint8_t { Auto, Always, Never };

/// Which launches are run to see their faults.
enum class VerifyScope : uint8_t { Nothing, Findings, Everything };

struct Shard {
  /// From 1.
  uint32_t index = 1;
  uint32_t count = 1;
};

struct Options {
  Command command = Command::Lint;
  std::string ruleToExplain;

  std::vector<std::string> paths;
  ProjectOptions project;
  WorkerLimits limits;

  RuleOptions rules;
  bool isPedantic = false;
  bool isStrict = false;

  /// The least severity that makes the exit status 1, if any does.
  std::optional<Severity> failLevel = Severity::Warning;
  // An empty string is an option that was not given.
  std::string baseRevision;
  std::string baseline;
  bool writesBaseline = false;
  Shard shard;
  bool reportsUnusedNolint = false;

  Format format = Format::Text;
  std::string output = "-";
  ColourChoice colour = ColourChoice::Auto;
  bool showsStats = false;

  /// FILE:LINE, and each NAME=VALUE.
  std::string mapPlace;
  std::vector<std::string> mapSettings;

  FixMode fixMode = FixMode::Off;
  bool failsOnFix = false;

  VerifyScope verifyScope = VerifyScope::Nothing;
  std::optional<Backend> backend;
  /// Empty unless repro files are wanted.
  std::string reproFolder;
};

/// Reads the arguments after the program's name. Fails with one line for the user.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> arguments);

void writeHelp(llvm::raw_ostream &out);

} // namespace indexlint
