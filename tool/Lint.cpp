#include "tool/Lint.h"

#include "tool/Census.h"
#include "tool/Inputs.h"
#include "tool/ReproFiles.h"
#include "tool/RuleSelection.h"
#include "tool/UnitChoice.h"
#include "tool/UnitWork.h"
#include "tool/Verify.h"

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
      if ((isPedantic || finding.severity != Severity::Note) &&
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

  std::vector<Unit> units = chooseUnits(*inputs, *project, [&](llvm::MutableArrayRef<Unit> batch) {
    lowerUnits(batch, *project, *inputs, options.limits);
  });
  analyseUnits(units,
               {.rules = *rules,
                .isPedantic = options.isPedantic,
                .wantsQuietLaunches = options.verifyScope == VerifyScope::Everything},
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

} // namespace indexlint
