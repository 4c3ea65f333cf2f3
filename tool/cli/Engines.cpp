#include "tool/cli/Engines.h"

#include "checks/rules/RuleTable.h"
#include "tool/cli/Terminal.h"
#include "tool/config/RuleSelection.h"
#include "tool/engine/TakeCensus.h"

namespace indexlint::cli {

llvm::Expected<engine::Engine> openEngine(const Options &options, gate::Selection &selection,
                                          engine::AnalysisOptions analysis,
                                          verify::Replayer *replayer) {
  config::Configuration &configuration = selection.configuration;
  analysis.isPedantic = options.isPedantic;
  analysis.keepsFindingsApart = true;
  engine::EngineSettings settings{options.project, options.limits, nullptr, showProgress};
  settings.project.overlays = selection.texts;
  settings.project.configuredFlagsFor = [&configuration](llvm::StringRef file) {
    return configuration.settingsFor(file).flags;
  };
  settings.analysisFor = [&configuration, analysis](llvm::StringRef file) {
    engine::AnalysisOptions own = analysis;
    own.rules = llvm::cantFail(config::selectRules(rules::allRules(), analysis.rules, {},
                                                   configuration.settingsFor(file).rules));
    own.gpuBytes = configuration.settingsFor(file).gpuBytes;
    return own;
  };
  if (replayer != nullptr) {
    settings.foresee = std::bind_front(&verify::Replayer::foresee, replayer);
    settings.observe = std::bind_front(&verify::Replayer::observe, replayer);
  }
  return engine::Engine::open(std::move(settings));
}

outcome::Report accountFor(const engine::Inputs &inputs, llvm::ArrayRef<engine::Unit> units) {
  outcome::Report report;
  report.hosts = inputs.hosts();
  report.problems = engine::listProblems(inputs, units);
  report.census = engine::takeCensus(inputs, units);
  return report;
}

} // namespace indexlint::cli
