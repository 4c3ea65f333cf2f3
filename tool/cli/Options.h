#pragma once

#include "checks/frontend/build/Project.h"
#include "runtime-verify/Verification.h"
#include "runtime-verify/record/Record.h"
#include "tool/config/Configuration.h"
#include "tool/engine/unit/Analysis.h"
#include "tool/engine/workers/Workers.h"
#include "tool/gate/GateSettings.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::cli {

enum class Command : uint8_t { Lint, Serve, Record, Map, Dump, Help, Version, ListRules, Explain };
enum class Format : uint8_t { Text, Json, Html, Sarif, GitHub, GitLab };
enum class FixMode : uint8_t { Off, Apply, Diff };
enum class ColourChoice : uint8_t { Auto, Always, Never };

/// Which launches are run to see their faults.
enum class VerifyScope : uint8_t { Nothing, Findings, Everything };

struct Options {
  Command command = Command::Lint;
  std::string ruleToExplain;

  std::vector<std::string> paths;
  /// The one of them whose text is on standard input, if any.
  std::string stdinName;
  frontend::ProjectOptions project;
  engine::WorkerLimits limits;

  config::RuleOptions rules;
  bool isPedantic = false;
  bool isStrict = false;

  /// The least severity that makes the exit status 1, if any does.
  std::optional<Severity> failLevel = Severity::Warning;
  gate::GateSettings gate;

  Format format = Format::Text;
  std::string output = "-";
  ColourChoice colour = ColourChoice::Auto;
  bool showsStats = false;
  bool showsContracts = false;
  /// Whether to fill `Report::maps`, for the first path.
  bool mapsEveryLaunch = false;

  engine::Stage dumpedStage = engine::Stage::Program;
  /// FILE:LINE, and each NAME=VALUE.
  std::string mapPlace;
  std::vector<std::string> mapSettings;

  FixMode fixMode = FixMode::Off;
  bool failsOnFix = false;

  VerifyScope verifyScope = VerifyScope::Nothing;
  std::optional<runtime::Backend> backend;
  /// Empty unless repro files are wanted.
  std::string reproFolder;

  record::RecordOptions record;
  /// Empty unless a recording is to be replayed.
  std::string replayFolder;
};

/// Reads the arguments after the program's name. Fails with one line for the user.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> arguments);

void writeHelp(llvm::raw_ostream &out);

} // namespace indexlint::cli
