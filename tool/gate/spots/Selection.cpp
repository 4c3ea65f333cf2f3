#include "tool/gate/spots/Selection.h"

#include "checks/frontend/text/Directives.h"
#include "checks/frontend/text/Overlays.h"
#include "checks/frontend/text/Tokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::gate {
namespace {

/// Whether a conditional section of one of the files depends on a macro that the header defines.
bool switchesCodeOf(const std::string &header, llvm::ArrayRef<std::string> files) {
  const std::string text = frontend::Overlays().readOrNothing(header);
  llvm::StringSet<> macros;
  for (const frontend::Directive &directive : frontend::scanDirectives(text))
    if (directive.name == "define")
      macros.insert(frontend::Tokens(directive.argument)[0]);
  return !macros.empty() && llvm::any_of(files, [&](const std::string &file) {
    const std::string user = frontend::Overlays().readOrNothing(file);
    return llvm::any_of(frontend::scanDirectives(user), [&](const frontend::Directive &directive) {
      const frontend::Tokens condition(directive.argument);
      return (directive.name.starts_with("if") || directive.name.starts_with("elif")) &&
             llvm::any_of(llvm::seq(condition.size()),
                          [&](size_t token) { return macros.contains(condition[token]); });
    });
  });
}

} // namespace

llvm::Expected<Selection> Selection::open(llvm::ArrayRef<std::string> paths,
                                          const config::RuleOptions &rules,
                                          const frontend::ProjectOptions &build) {
  llvm::Expected<config::Configuration> found = config::Configuration::open(rules);
  if (!found)
    return found.takeError();
  llvm::Expected<frontend::Project> project = frontend::Project::open(build);
  if (!project)
    return project.takeError();
  llvm::Expected<engine::Inputs> named = engine::Inputs::collect(
      paths, [&](llvm::StringRef file) { return project->isBuiltAsCuda(file); },
      project->overlays());
  if (!named)
    return named.takeError();
  Selection selection{paths, std::move(*found), std::move(*named)};
  config::Configuration &configuration = selection.configuration;
  selection.excludedFiles =
      selection.inputs.remove([&](llvm::StringRef file) { return configuration.isExcluded(file); });
  if (llvm::Error error = configuration.check())
    return error;
  selection.inputs.extractCuda(build.cacheFolder);
  selection.texts = selection.inputs.hosts()->overlays();
  selection.texts.insert(build.overlays.begin(), build.overlays.end());

  const llvm::ArrayRef<std::string> files = selection.inputs.files();
  const auto hasRules = [&](llvm::StringRef file) {
    return !configuration.settingsFor(file).rules.empty();
  };
  if (!rules.ignored.empty() && !files.empty() && llvm::none_of(files, hasRules))
    return llvm::createStringError("--select and --ignore leave no rule to run");
  return selection;
}

bool Selection::restsOnInput(const Finding &finding, const engine::Unit &unit) const {
  if (llvm::any_of(filesOf(finding),
                   [&](const std::string &file) { return inputs.contains(file); }))
    return true;
  // The base revision tells which findings a change has made.
  return llvm::any_of(unit.lowered.outcome.filesRead, [&](const std::string &file) {
    return file != unit.file && inputs.contains(file) &&
           (changedInputs.contains(file) || llvm::is_contained(finding.usedFiles, file) ||
            switchesCodeOf(file, finding.usedFiles));
  });
}

std::vector<Occurrence> Selection::occurrencesIn(llvm::ArrayRef<engine::Unit> units) const {
  std::vector<Occurrence> occurrences;
  for (const engine::Unit &unit : units)
    for (const Finding &finding : unit.report.findings)
      if (unit.role == engine::Role::Input || restsOnInput(finding, unit))
        occurrences.push_back({finding, unit.file});
  std::ranges::stable_sort(occurrences, {}, &Occurrence::unit);
  return occurrences;
}

std::vector<Occurrence> Selection::wantedOccurrencesIn(llvm::ArrayRef<engine::Unit> units) {
  std::vector<Occurrence> occurrences = occurrencesIn(units);
  llvm::erase_if(occurrences, [&](const Occurrence &occurrence) { return !isWanted(occurrence); });
  return occurrences;
}

bool Selection::isWanted(const Occurrence &occurrence) {
  return llvm::is_contained(settingsOf(occurrence).rules, occurrence.finding.rule) &&
         !configuration.isExcluded(occurrence.finding.replay.launch.file);
}

Severity Selection::severityOf(const Occurrence &occurrence) {
  const std::map<std::string, Severity> &severities = settingsOf(occurrence).severities;
  const auto configured = severities.find(occurrence.finding.rule);
  return occurrence.finding.severity == Severity::Note || configured == severities.end()
             ? occurrence.finding.severity
             : configured->second;
}

const config::Settings &Selection::settingsOf(const Occurrence &occurrence) {
  const config::Settings &own = configuration.settingsFor(occurrence.finding.place.file);
  return own.isConfigured ? own : configuration.settingsFor(occurrence.unit);
}

std::vector<std::string> filesOf(const Finding &finding) {
  std::vector<std::string> files{finding.place.file};
  for (const Remark &note : finding.related)
    files.push_back(note.place.file);
  return files;
}

} // namespace indexlint::gate
