#pragma once

#include "tool/config/Configuration.h"
#include "tool/engine/sources/Inputs.h"
#include "tool/engine/unit/Unit.h"
#include "tool/gate/spots/Occurrence.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace indexlint::gate {

/// The files and rules that the user asked about, as their configurations narrow them.
class Selection {
public:
  /// Fails for wrong usage.
  static llvm::Expected<Selection> open(llvm::ArrayRef<std::string> paths,
                                        const config::RuleOptions &rules,
                                        const frontend::ProjectOptions &build);

  /// Of any rule, in an order that does not depend on which other units there are.
  std::vector<Occurrence> occurrencesIn(llvm::ArrayRef<engine::Unit> units) const;
  std::vector<Occurrence> wantedOccurrencesIn(llvm::ArrayRef<engine::Unit> units);
  /// Whether its rule is on where it lies, and its launch is not in an excluded file.
  bool isWanted(const Occurrence &occurrence);
  /// As configured. A note stays a note.
  Severity severityOf(const Occurrence &occurrence);

  /// As the user named them.
  std::vector<std::string> paths;
  config::Configuration configuration;
  /// Without the excluded files.
  engine::Inputs inputs;
  uint64_t excludedFiles = 0;
  /// What is not read from disk: unsaved texts, and the CUDA of Python files and notebooks.
  frontend::Overlays::TextsByPath texts = {};
  /// Under the gate, the inputs that differ from the base revision.
  std::set<std::string> changedInputs = {};

private:
  /// For a finding of a file that was checked only for the sake of the inputs.
  bool restsOnInput(const Finding &finding, const engine::Unit &unit) const;
  const config::Settings &settingsOf(const Occurrence &occurrence);
};

/// The files in which a finding has a place, some more than once.
std::vector<std::string> filesOf(const Finding &finding);

} // namespace indexlint::gate
