#include "tool/Checker.h"

#include "tool/UnitWork.h"
#include "tool/gate/RuleSelection.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint {

Checker::Checker(const Options &options, Configuration configuration, Inputs inputs)
    : options(options), configuration(std::move(configuration)), inputs(std::move(inputs)) {
  analysis.isPedantic = options.isPedantic;
  analysis.keepsFindingsApart = true;
}

llvm::Expected<std::unique_ptr<Checker>> Checker::open(const Options &options) {
  llvm::Expected<Configuration> found = Configuration::open(options.rules);
  if (!found)
    return found.takeError();
  llvm::Expected<Inputs> named = Inputs::collect(options.paths);
  if (!named)
    return named.takeError();
  std::unique_ptr<Checker> checker(new Checker(options, std::move(*found), std::move(*named)));

  Configuration &configuration = checker->configuration;
  checker->excludedFiles =
      checker->inputs.remove([&](llvm::StringRef file) { return configuration.isExcluded(file); });
  if (llvm::Error error = configuration.check())
    return error;
  const llvm::ArrayRef<std::string> files = checker->inputs.files();
  const auto hasRules = [&](llvm::StringRef file) {
    return !configuration.settingsFor(file).rules.empty();
  };
  if (!options.rules.ignored.empty() && !files.empty() && llvm::none_of(files, hasRules))
    return llvm::createStringError("--select and --ignore leave no rule to run");

  ProjectOptions projectOptions = options.project;
  projectOptions.configuredFlagsFor = [&configuration](llvm::StringRef file) {
    return configuration.settingsFor(file).flags;
  };
  if (llvm::Error error = Project::open(projectOptions).moveInto(checker->project))
    return error;
  return checker;
}

std::vector<Unit> Checker::check(const Inputs &files) { return check(files, *project); }

llvm::Expected<std::vector<Unit>>
Checker::check(const Inputs &files, const std::map<std::string, std::string> &overlays) {
  ProjectOptions overlaid = project->options();
  overlaid.overlays = overlays;
  llvm::Expected<Project> other = Project::open(overlaid);
  if (!other)
    return other.takeError();
  return check(files, *other);
}

std::vector<Unit> Checker::check(const Inputs &files, Project &chosen) {
  const auto optionsFor = [&](llvm::StringRef file) {
    AnalysisOptions own = analysis;
    own.rules = configuration.settingsFor(file).rules;
    if (addsDefaultRules)
      own.rules = llvm::cantFail(selectRules(allRules(), {"+default"}, {}, own.rules));
    return own;
  };
  return checkUnits(files, chosen, optionsFor, options.limits);
}

std::vector<Occurrence> Checker::occurrencesIn(llvm::ArrayRef<Unit> units) {
  const auto isInput = [&](const std::string &file) { return inputs.contains(file); };
  std::vector<Occurrence> occurrences;
  for (const Unit &unit : units)
    for (const Finding &finding : unit.report.findings)
      if ((options.isPedantic || finding.severity != Severity::Note ||
           isAboutSpeed(finding.rule)) &&
          (unit.role == Role::Input || llvm::any_of(filesOf(finding), isInput)))
        occurrences.push_back({finding, unit.file});
  if (!addsDefaultRules)
    llvm::erase_if(occurrences,
                   [&](const Occurrence &occurrence) { return !isWanted(occurrence); });
  std::ranges::stable_sort(occurrences, {}, &Occurrence::unit);
  return occurrences;
}

bool Checker::isWanted(const Occurrence &occurrence) {
  return llvm::is_contained(settingsOf(occurrence).rules, occurrence.finding.rule) &&
         !configuration.isExcluded(occurrence.finding.replay.launch.file);
}

Severity Checker::severityOf(const Occurrence &occurrence) {
  const std::map<std::string, Severity> &severities = settingsOf(occurrence).severities;
  const auto configured = severities.find(occurrence.finding.rule);
  return occurrence.finding.severity == Severity::Note || configured == severities.end()
             ? occurrence.finding.severity
             : configured->second;
}

const Settings &Checker::settingsOf(const Occurrence &occurrence) {
  const Settings &own = configuration.settingsFor(occurrence.finding.place.file);
  return own.isConfigured ? own : configuration.settingsFor(occurrence.unit);
}

std::vector<std::string> filesOf(const Finding &finding) {
  std::vector<std::string> files{finding.place.file};
  for (const Remark &note : finding.related)
    files.push_back(note.place.file);
  return files;
}

} // namespace indexlint
