#include "tool/cli/FixedTexts.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/RootPaths.h"
#include "tool/cli/Engines.h"
#include "tool/gate/Gate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace indexlint::cli {
namespace {

llvm::Expected<engine::Engine> openWith(const fix::FixedTexts &texts, const Options &options,
                                        gate::Selection &selection,
                                        engine::AnalysisOptions analysis) {
  for (const auto &[path, text] : texts)
    selection.texts[path] = text;
  return openEngine(options, selection, std::move(analysis));
}

fix::Vetting vettingOf(llvm::ArrayRef<engine::Unit> units, const std::set<std::string> &edited) {
  fix::Vetting vetting;
  std::set<Place> skipped;
  for (const engine::Unit &unit : units) {
    // What was not looked at may hold a use.
    if ((unit.isChecked() && unit.failure) ||
        llvm::any_of(unit.limitsReached,
                     [&](const Remark &limit) { return edited.contains(limit.place.file); }))
      return {};
    for (const Remark &skip : unit.report.skippedLaunches)
      skipped.insert(skip.place);
  }
  vetting.files.insert(edited.begin(), edited.end());
  std::set<uint32_t> harmful;
  for (const engine::Unit &unit : units) {
    for (const auto &[fix, launch, isHarmless] : unit.report.editVerdicts)
      (isHarmless && !skipped.contains(launch) ? vetting.harmless : harmful).insert(fix);
    for (const engine::LaunchTally &launch : unit.report.launches)
      if (!skipped.contains(launch.place))
        vetting.launches[launch.kernel].push_back(launch.place);
    const std::string root = support::workTreeOf(unit.file).value_or(
        llvm::sys::path::parent_path(support::canonicalPath(unit.file)).str());
    for (const std::string &file : unit.lowered.outcome.filesRead)
      if (support::isWithin(support::canonicalPath(file), root))
        vetting.files.insert(file);
  }
  std::erase_if(vetting.harmless, [&](uint32_t fix) { return harmful.contains(fix); });
  return vetting;
}

llvm::Expected<outcome::Report> lintFixedTexts(const Options &options, const fix::FixedTexts &texts,
                                               llvm::ArrayRef<std::string> paths) {
  llvm::Expected<gate::Selection> selection =
      gate::Selection::open(options.paths, options.rules, options.project);
  if (!selection)
    return selection.takeError();
  engine::AnalysisOptions analysis;
  analysis.rules = {"+default"};
  llvm::Expected<engine::Engine> engine = openWith(texts, options, *selection, analysis);
  if (!engine)
    return engine.takeError();
  const engine::Inputs inputs =
      paths.empty() ? selection->inputs : selection->inputs.with({paths.begin(), paths.end()});
  const std::vector<engine::Unit> units = engine->check(inputs);
  outcome::Report report = accountFor(inputs, units);
  report.findings = gate::merged(selection->occurrencesIn(units));
  return report;
}

llvm::Expected<fix::Vetting> vetFixedTexts(const Options &options, const fix::FixedTexts &texts,
                                           std::vector<EditMark> marks, const std::string &unit) {
  llvm::Expected<gate::Selection> selection =
      gate::Selection::open(options.paths, options.rules, options.project);
  if (!selection)
    return selection.takeError();
  std::set<std::string> edited;
  for (EditMark &mark : marks)
    edited.insert(mark.begin.file = mark.end.file = selection->inputs.nameOf(mark.begin.file));
  engine::AnalysisOptions analysis;
  analysis.task = engine::AnalysisTask::VetEdits;
  analysis.edits = std::move(marks);
  llvm::Expected<engine::Engine> engine = openWith(texts, options, *selection, analysis);
  if (!engine)
    return engine.takeError();
  std::set<std::string> files = edited;
  if (!unit.empty())
    files.insert(unit);
  for (const std::string &file : edited)
    if (support::isHeader(file))
      for (const std::string &includer : engine->project.includersOf(file, SIZE_MAX))
        files.insert(selection->inputs.nameOf(includer));
  return vettingOf(engine->check(selection->inputs.with(files)), edited);
}

} // namespace

llvm::Expected<std::vector<fix::FixedFile>> findFixes(const Options &options,
                                                      outcome::Report &report) {
  return fix::findFixes(report, std::bind_front(lintFixedTexts, std::cref(options)),
                        std::bind_front(vetFixedTexts, std::cref(options)));
}

} // namespace indexlint::cli
