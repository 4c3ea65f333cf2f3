#include "tool/Lint.h"

#include "checks/frontend/Paths.h"
#include "tool/Census.h"
#include "tool/Checker.h"
#include "tool/Gate.h"
#include "tool/ReproFiles.h"
#include "tool/Verify.h"
#include "tool/picture/MapReport.h"
#include "tool/report/RootPaths.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

Report accountFor(const Inputs &inputs, llvm::ArrayRef<Unit> units) {
  Report report;
  report.problems = listProblems(inputs, units);
  report.census = takeCensus(inputs, units);
  return report;
}

} // namespace

llvm::Expected<Report> lint(const Options &options) {
  std::unique_ptr<Checker> checker;
  if (llvm::Error error = Checker::open(options).moveInto(checker))
    return error;
  checker->analysis.wantsQuietLaunches = options.verifyScope == VerifyScope::Everything;
  checker->analysis.wantsPictures = options.format == Format::Html;
  Gate gate(*checker);
  if (llvm::Error error = gate.prepare())
    return error;
  if (!options.reproFolder.empty())
    if (llvm::Error error = makeReproFolder(options.reproFolder))
      return error;
  // Started early, so that it opens the GPU while the files are analysed.
  llvm::Expected<std::unique_ptr<Verifier>> verifier = startVerifier(options, *checker->project);
  if (!verifier)
    return verifier.takeError();

  const std::vector<Unit> units = gate.checkOwnInputs();
  Report report = accountFor(gate.ownInputs(), units);
  report.root = workTreeOf(options.paths.front()).value_or(canonicalPath("."));
  if (llvm::Error error = gate.admitFindings(units, report))
    return error;
  if (*verifier) {
    const auto admit = [&](Finding &fault) { return gate.admitFault(fault, report.omitted); };
    if (llvm::Error error = verify(**verifier, units, admit, report))
      return error;
  }
  if (!options.reproFolder.empty())
    writeReproFiles(options.reproFolder, *checker->project, report);
  gate.finish(units, report);
  if (llvm::Error error = checker->configuration.check())
    return error;
  return report;
}

llvm::Expected<Report> lintFixedTexts(const Options &options, const FixedTexts &texts,
                                      llvm::ArrayRef<std::string> paths) {
  std::unique_ptr<Checker> checker;
  if (llvm::Error error = Checker::open(options).moveInto(checker))
    return error;
  checker->addsDefaultRules = true;
  const Inputs inputs =
      paths.empty() ? checker->inputs : checker->inputs.with({paths.begin(), paths.end()});
  llvm::Expected<std::vector<Unit>> units = checker->check(inputs, texts);
  if (!units)
    return units.takeError();
  Report report = accountFor(inputs, *units);
  report.findings = merged(checker->occurrencesIn(*units));
  return report;
}

llvm::Error mapLaunch(Options options, llvm::raw_ostream &out, Report &report) {
  llvm::Expected<MapRequest> request = parseMapRequest(options.mapPlace, options.mapSettings);
  if (!request)
    return request.takeError();
  options.paths.push_back(request->file);
  std::unique_ptr<Checker> checker;
  if (llvm::Error error = Checker::open(options).moveInto(checker))
    return error;
  request->file = checker->inputs.nameOf(request->file);
  checker->analysis.map = *request;
  // Even if it is excluded.
  std::set<std::string> files(checker->inputs.files().begin(), checker->inputs.files().end());
  files.insert(request->file);
  const Inputs inputs = checker->inputs.with(files);

  const std::vector<Unit> units = checker->check(inputs);
  report = accountFor(inputs, units);
  std::vector<const UnitReport *> reports;
  reports.reserve(units.size());
  for (const Unit &unit : units)
    reports.push_back(&unit.report);
  return writeMaps(*request, reports, out);
}

} // namespace indexlint
