#include "tool/cli/Lint.h"

#include "checks/support/files/OutputFile.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/text/Printable.h"
#include "tool/cli/Engines.h"
#include "tool/gate/Gate.h"
#include "tool/gate/spots/Selection.h"
#include "tool/picture/MapReport.h"
#include "tool/verify/KernelMatch.h"
#include "tool/verify/KernelSources.h"
#include "tool/verify/Precompiler.h"
#include "tool/verify/Replayer.h"
#include "tool/verify/ReproFiles.h"
#include "tool/verify/Verify.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::cli {
namespace {

/// Each once, though several files include it or it has several instantiations.
std::vector<Contract> contractsIn(const engine::Inputs &inputs,
                                  llvm::ArrayRef<engine::Unit> units) {
  std::map<Place, Contract> byPlace;
  for (const engine::Unit &unit : units)
    for (const Contract &contract : unit.report.contracts)
      if (inputs.contains(contract.place.file))
        byPlace.try_emplace(contract.place, contract);
  const auto contracts = llvm::make_second_range(byPlace);
  return {contracts.begin(), contracts.end()};
}

runtime::VerifyOptions verifyOptionsOf(const Options &options) {
  runtime::VerifyOptions verifyOptions;
  verifyOptions.backend = options.backend;
  verifyOptions.timeLimit = std::min(verifyOptions.timeLimit, options.limits.time);
  verifyOptions.memoryLimitBytes = uint64_t{options.limits.memoryMiB} << 20;
  verifyOptions.cachesKernels = !options.project.cacheFolder.empty();
  return verifyOptions;
}

llvm::Expected<std::unique_ptr<runtime::Verifier>> verifierFor(const Options &options,
                                                               frontend::Project &project) {
  if (options.verifyScope == VerifyScope::Nothing && options.replayFolder.empty())
    return nullptr;
  return verify::startVerifier(verifyOptionsOf(options), project);
}

llvm::Error runBaseRevision(const Options &options, const engine::Engine &engine,
                            const gate::Gate &gate, outcome::Report &report) {
  if (options.gate.baseRevision.empty())
    return llvm::Error::success();
  llvm::Expected<engine::Engine> old = engine.withOverlays(gate.oldTexts());
  return old ? verify::runOldLaunches(verifyOptionsOf(options), old->project, report)
             : old.takeError();
}

} // namespace

llvm::Expected<outcome::Report> lint(const Options &options) {
  llvm::Expected<gate::Selection> selection =
      gate::Selection::open(options.paths, options.rules, options.project);
  if (!selection)
    return selection.takeError();
  for (const auto &host : llvm::make_second_range(selection->inputs.hosts()->all()))
    if (llvm::Error error = support::checkOutputIsNoInput(options.output, host.name))
      return error;
  engine::AnalysisOptions analysis;
  analysis.wantsQuietLaunches = options.verifyScope == VerifyScope::Everything;
  analysis.wantsContracts = options.showsContracts;
  analysis.witnessesAccesses = !options.gate.baseRevision.empty();
  analysis.wantsPictures = options.format == Format::Html;
  if (options.mapsEveryLaunch)
    analysis.map = {.file = selection->inputs.nameOf(options.paths.front()), .settings = {}};
  std::optional<verify::Replayer> replayer;
  if (!options.replayFolder.empty())
    if (llvm::Error error = verify::Replayer::open(options.replayFolder, verifyOptionsOf(options))
                                .moveInto(replayer))
      return error;
  analysis.wantsInstances = replayer.has_value();
  llvm::Expected<engine::Engine> engine =
      openEngine(options, *selection, analysis, replayer ? &*replayer : nullptr);
  if (!engine)
    return engine.takeError();
  gate::Sharding sharding(*engine, selection->inputs, options.gate.shard);
  gate::GateSettings gateSettings = options.gate;
  gateSettings.hasNotes = options.isPedantic;
  gateSettings.needsEveryFile =
      analysis.wantsQuietLaunches || analysis.wantsContracts || options.mapsEveryLaunch || replayer;
  gate::Gate gate(std::move(gateSettings), *engine, *selection, sharding);
  if (llvm::Error error = gate.prepare())
    return error;
  if (!options.reproFolder.empty())
    if (llvm::Error error = verify::makeReproFolder(options.reproFolder))
      return error;
  // Started early, so that it opens the GPU while the files are analysed.
  llvm::Expected<std::unique_ptr<runtime::Verifier>> verifier =
      verifierFor(options, engine->project);
  if (!verifier)
    return verifier.takeError();
  if (replayer)
    replayer->use(**verifier);

  gate.narrow();
  const engine::Inputs inputs = sharding.ownInputs();
  const std::vector<engine::Unit> units = sharding.check(inputs);
  for (const engine::Unit &unit : units)
    if (llvm::Error error =
            support::checkOutputIsNoInput(options.output, unit.lowered.outcome.filesRead))
      return error;
  outcome::Report report = accountFor(inputs, units);
  report.texts = selection->texts;
  report.root = support::workTreeOf(options.paths.front()).value_or(support::canonicalPath("."));
  if (options.showsContracts)
    report.contracts = contractsIn(inputs, units);
  for (const engine::Unit &unit : units)
    llvm::append_range(report.maps, unit.report.maps);
  if (llvm::Error error = gate.admitFindings(units, report))
    return error;
  if (replayer)
    if (llvm::Error error = replayer->finish(report))
      return error;
  if (options.verifyScope != VerifyScope::Nothing) {
    const auto admit = [&](Finding &fault) { return gate.admitFault(fault, report.omitted); };
    if (llvm::Error error = verify::runTrials(**verifier, engine->project, units, admit, report))
      return error;
    verifier->reset();
    if (llvm::Error error = runBaseRevision(options, *engine, gate, report))
      return error;
  }
  if (!options.reproFolder.empty())
    verify::writeReproFiles(options.reproFolder, engine->project, report);
  if (llvm::Error error = gate.finish(units, report))
    return error;
  if (llvm::Error error = selection->configuration.check())
    return error;
  return report;
}

llvm::Error sealRecording(const Options &options, const record::Recording &recording) {
  const auto seal = [&](llvm::MutableArrayRef<engine::Unit> units) {
    return record::writeSeal(verify::KernelMatcher(units, recording).seal(), options.record.folder);
  };
  const std::vector<std::string> sources = verify::sourcesOfKernels(recording);
  // First without them, in case they cannot be read.
  if (llvm::Error error = seal({}); error || sources.empty())
    return error;
  llvm::Expected<gate::Selection> selection =
      gate::Selection::open(sources, options.rules, options.project);
  if (!selection)
    return selection.takeError();
  engine::AnalysisOptions analysis;
  analysis.task = engine::AnalysisTask::ListKernels;
  llvm::Expected<engine::Engine> engine = openEngine(options, *selection, analysis);
  if (!engine)
    return engine.takeError();
  const auto precompiler =
      verify::Precompiler::ofFiles(engine->project, selection->inputs.files(), options.limits);
  std::vector<engine::Unit> units = engine->check(selection->inputs);
  precompiler.wait();
  return seal(units);
}

llvm::Error mapLaunch(const Options &given, llvm::raw_ostream &out, outcome::Report &report) {
  Options options = given;
  llvm::Expected<picture::MapRequest> request =
      page::parseMapRequest(options.mapPlace, options.mapSettings);
  if (!request)
    return request.takeError();
  options.paths.push_back(request->file);
  llvm::Expected<gate::Selection> selection =
      gate::Selection::open(options.paths, options.rules, options.project);
  if (!selection)
    return selection.takeError();
  request->file = selection->inputs.nameOf(request->file);
  engine::AnalysisOptions analysis;
  analysis.map = *request;
  const embedded::Hosts &hosts = *selection->inputs.hosts();
  if (const std::optional<Place> place = hosts.placeOfLine(request->file, request->line))
    analysis.map = {place->file, place->line, request->settings};
  llvm::Expected<engine::Engine> engine = openEngine(options, *selection, analysis);
  if (!engine)
    return engine.takeError();
  // Even if it is excluded.
  std::set<std::string> files(selection->inputs.files().begin(), selection->inputs.files().end());
  if (!support::isHost(request->file))
    files.insert(request->file);
  const engine::Inputs inputs = selection->inputs.with(files);

  const std::vector<engine::Unit> units = engine->check(inputs);
  report = accountFor(inputs, units);
  std::vector<const engine::UnitReport *> reports;
  reports.reserve(units.size());
  for (const engine::Unit &unit : units)
    reports.push_back(&unit.report);
  return page::writeMaps(*request, reports, hosts, out);
}

llvm::Error dumpStage(const Options &options, llvm::raw_ostream &out, outcome::Report &report) {
  llvm::Expected<gate::Selection> selection =
      gate::Selection::open(options.paths, options.rules, options.project);
  if (!selection)
    return selection.takeError();
  engine::AnalysisOptions analysis;
  analysis.dump = options.dumpedStage;
  llvm::Expected<engine::Engine> engine = openEngine(options, *selection, analysis);
  if (!engine)
    return engine.takeError();
  const std::vector<engine::Unit> units = engine->check(selection->inputs);
  report = accountFor(selection->inputs, units);
  for (const engine::Unit &unit : units) {
    if (unit.report.dump.empty())
      continue;
    out << "file " << support::printable(unit.file) << '\n';
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(unit.report.dump).rtrim(), '\n'))
      out << support::printable(line) << '\n';
  }
  return llvm::Error::success();
}

} // namespace indexlint::cli
