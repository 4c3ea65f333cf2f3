#pragma once

#include "checks/frontend/Project.h"
#include "tool/Analysis.h"
#include "tool/Inputs.h"
#include "tool/Options.h"
#include "tool/Unit.h"
#include "tool/gate/Configuration.h"
#include "tool/gate/Occurrence.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace indexlint {

/// Analyses files as the command line and their configurations say.
class Checker {
public:
  /// Fails for wrong usage. The options must outlive it.
  static llvm::Expected<std::unique_ptr<Checker>> open(const Options &options);

  std::vector<Unit> check(const Inputs &files);
  /// With these texts in place of the files at their canonical paths.
  llvm::Expected<std::vector<Unit>> check(const Inputs &files,
                                          const std::map<std::string, std::string> &overlays);

  /// Those that the user wants, in an order that does not depend on which other units there are.
  std::vector<Occurrence> occurrencesIn(llvm::ArrayRef<Unit> units);
  /// Whether its rule is on where it lies, and its launch is not in an excluded file.
  bool isWanted(const Occurrence &occurrence);
  /// As configured. A note stays a note.
  Severity severityOf(const Occurrence &occurrence);

  const Options &options;
  Configuration configuration;
  /// Without the excluded files.
  Inputs inputs;
  uint64_t excludedFiles = 0;
  std::optional<Project> project;
  /// For every file, but for the rules.
  AnalysisOptions analysis;
  /// Whether the default rules run everywhere beside the selected ones.
  bool addsDefaultRules = false;

private:
  Checker(const Options &options, Configuration configuration, Inputs inputs);

  std::vector<Unit> check(const Inputs &files, Project &chosen);
  const Settings &settingsOf(const Occurrence &occurrence);
};

/// The files in which a finding has a place, some more than once.
std::vector<std::string> filesOf(const Finding &finding);

} // namespace indexlint
