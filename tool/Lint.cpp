#include "tool/Lint.h"

#include "tool/Census.h"
#include "tool/Inputs.h"
#include "tool/ReproFiles.h"
#include "tool/RuleSelection.h"
#include "tool/UnitWork.h"
#include "tool/Verify.h"
#include "tool/picture/MapReport.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint {
namespace {

bool touchesInput(const Finding &finding, const Inputs &inputs) {
  const auto isInput = [&](const Place &place) {
    return std::ranges::binary_search(inputs.files(), place.file);
  };
  return isInput(finding.place) ||
         llvm::any_of(finding.related, [&](const Remark &note) { return isInput(note.place); });
}

std::vector<ReportedFinding> gatherFindings(llvm::ArrayRef<Unit> units, const Inputs &inputs,
                                            bool isPedantic) {
  std::vector<Finding> findings;
  for (const Unit &unit : units)
    for (const Finding &finding : unit.report.findings)
      if ((isPedantic || finding.severity != Severity::Note || isAboutSpeed(finding.rule)) &&
          (unit.role == Role::Input || touchesInput(finding, inputs)))
        findings.push_back(finding);
  mergeFindings(findings);
  std::vector<ReportedFinding> reported;
  for (Finding &finding : findings)
    reported.emplace_back().finding = std::move(finding);
  return reported;
}

} // namespace

llvm::Expected<Report> lint(const Options &options) {
  llvm::Expected<std::vector<std::string>> rules =
      selectRules(allRules(), options.selected, options.ignored);
  if (!rules)
    return rules.takeError();
  llvm::Expected<Inputs> inputs = Inputs::collect(options.paths);
  if (!inputs)
    return inputs.takeError();
  llvm::Expected<Project> project = Project::open(options.project);
  if (!project)
    return project.takeError();
  if (!options.reproFolder.empty())
    if (llvm::Error error = makeReproFolder(options.reproFolder))
      return error;
  // Started early, so that it opens the GPU while the files are analysed.
  llvm::Expected<std::unique_ptr<Verifier>> verifier = startVerifier(options, *project);
  if (!verifier)
    return verifier.takeError();

  const std::vector<Unit> units =
      checkUnits(*inputs, *project,
                 {.rules = *rules,
                  .isPedantic = options.isPedantic,
                  .wantsQuietLaunches = options.verifyScope == VerifyScope::Everything,
                  .wantsPictures = options.format == Format::Html},
                 options.limits);

  Report report;
  report.findings = gatherFindings(units, *inputs, options.isPedantic);
  report.problems = listProblems(*inputs, units);
  report.census = takeCensus(*inputs, units);
  if (*verifier)
    if (llvm::Error error = verify(**verifier, units, *rules, report))
      return error;
  if (!options.reproFolder.empty())
    writeReproFiles(options.reproFolder, *project, report);
  return report;
}

llvm::Expected<Report> lintFixedTexts(Options options, const FixedTexts &texts,
                                      llvm::ArrayRef<std::string> paths) {
  if (!paths.empty())
    options.paths = paths;
  options.project.overlays = texts;
  if (!options.selected.empty())
    options.selected.emplace_back("+default");
  options.ignored.clear();
  options.format = Format::Text;
  options.verifyScope = VerifyScope::Nothing;
  options.reproFolder.clear();
  return lint(options);
}

llvm::Error mapLaunch(const Options &options, llvm::raw_ostream &out, Report &report) {
  llvm::Expected<MapRequest> request = parseMapRequest(options.mapPlace, options.mapSettings);
  if (!request)
    return request.takeError();
  llvm::Expected<std::vector<std::string>> rules =
      selectRules(allRules(), options.selected, options.ignored);
  if (!rules)
    return rules.takeError();
  std::vector<std::string> paths = options.paths;
  paths.push_back(request->file);
  llvm::Expected<Inputs> inputs = Inputs::collect(paths);
  if (!inputs)
    return inputs.takeError();
  llvm::Expected<Project> project = Project::open(options.project);
  if (!project)
    return project.takeError();
  request->file = inputs->nameOf(request->file);
  const std::vector<Unit> units = checkUnits(
      *inputs, *project, {.rules = *rules, .isPedantic = options.isPedantic, .map = *request},
      options.limits);
  report.problems = listProblems(*inputs, units);
  std::vector<const UnitReport *> reports;
  for (const Unit &unit : units)
    reports.push_back(&unit.report);
  return writeMaps(*request, reports, out);
}

} // namespace indexlint
