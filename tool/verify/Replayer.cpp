#include "tool/verify/Replayer.h"

#include "checks/model/program/Target.h"
#include "checks/support/bytes/Serialize.h"
#include "runtime-verify/record/Names.h"
#include "runtime-verify/record/Unpacker.h"
#include "tool/verify/KernelMatch.h"
#include "tool/verify/Verify.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::verify {
namespace {

using Fault = Replay::Fault;

/// A run does not tell all the kinds apart that the rules do.
Fault familyOf(Fault fault) {
  if (fault == Fault::InvalidPointer || fault == Fault::OutOfPart)
    return Fault::OutOfBounds;
  return fault == Fault::RepeatedWork || fault == Fault::Race ? Fault::Overlap : fault;
}

bool isOnLine(const Place &place, const Place &other) {
  return place.line == other.line && place.file == other.file;
}

bool predicts(const Finding &finding, const Replay &replay, const runtime::Observation &observed) {
  if (finding.severity == Severity::Note || finding.kernel != replay.kernelName ||
      familyOf(finding.replay.fault) != familyOf(observed.fault))
    return false;
  return observed.fault == Fault::RefusedLaunch ||
         llvm::any_of(finding.replay.sites,
                      [&](const Place &site) { return isOnLine(site, observed.place); });
}

void addValues(const Replay &replay, const engine::KernelInstance &kernel, Example &example) {
  for (const auto &[argument, isInteger] : llvm::zip_equal(replay.arguments, kernel.takesInteger))
    if (isInteger != 0 && !argument.name.empty() && !argument.contents[0].buffer)
      example.values.push_back(
          {argument.name, llvm::SignExtend64(argument.contents[0].bits, argument.bytes * 8)});
}

Finding findingOfRecording(const Replay &replay, const engine::KernelInstance &kernel,
                           const runtime::Observation &observed) {
  Finding finding = findingOf(replay, observed, "a recorded launch");
  if (observed.fault == Fault::RefusedLaunch &&
      Int{replay.block[0]} * replay.block[1] * replay.block[2] > kMaxThreadsPerBlock)
    finding.rule = "block-too-large";
  finding.cause = llvm::formatv("{0} {1} {2}:{3}", kCauseOfRecording, finding.rule,
                                finding.place.file, finding.place.line);
  addValues(replay, kernel, finding.witness);
  std::string note =
      llvm::formatv("launched with a grid of ({0:$[, ]}) and blocks of ({1:$[, ]})",
                    llvm::iterator_range(replay.grid), llvm::iterator_range(replay.block));
  if (replay.stream > 2U)
    note += llvm::formatv(" in stream {0:x}", *replay.stream);
  for (const NamedValue &value : finding.witness.values)
    note += llvm::formatv(", {0} = {1}", value.name, value.value);
  finding.related = {{replay.launch, note}};
  return finding;
}

void addIncident(const Replay &replay, const KernelMatcher::Match &match,
                 const runtime::Verification &verification, const runtime::Observation &observed,
                 llvm::MutableArrayRef<engine::Unit> units) {
  bool isKnown = false;
  for (engine::Unit &unit : units)
    for (Finding &finding : unit.report.findings)
      if (predicts(finding, replay, observed)) {
        isKnown = true;
        if (finding.observation.empty())
          finding.observation = support::serialize(verification);
      }
  if (!isKnown)
    match.unit->report.findings.emplace_back(findingOfRecording(replay, *match.kernel, observed))
        .observation = support::serialize(verification);
}

/// Only where no file leaves a launch of the kernel out or an access on that line open.
bool contradictsProof(const runtime::Observation &observed, const KernelMatcher::Match &match,
                      llvm::ArrayRef<engine::Unit> units) {
  bool isProved = false;
  for (const engine::Unit &unit : units)
    for (const engine::LaunchTally &launch : unit.report.launches) {
      if (launch.definition != match.kernel->place)
        continue;
      if (llvm::none_of(launch.provedLines,
                        [&](const Place &line) { return isOnLine(line, observed.place); }))
        return false;
      isProved = true;
    }
  return isProved && observed.fault == Fault::OutOfBounds &&
         llvm::all_of(units, [](const engine::Unit &unit) {
           return !unit.isChecked() || (unit.isComplete() && unit.report.skippedLaunches.empty());
         });
}

runtime::Verification refusalOf(const Replay &replay, int64_t result) {
  runtime::Verification verification;
  verification.verdict = runtime::Verdict::Confirmed;
  verification.backend = runtime::Backend::Gpu;
  verification.device = "the GPU that it was recorded on";
  verification.message = llvm::formatv("the driver refused the launch with error {0}", result);
  verification.observed = runtime::Observation{Fault::RefusedLaunch, replay.launch, {}, 1};
  return verification;
}

void listKernels(const engine::Inputs &inputs, llvm::ArrayRef<engine::Unit> units,
                 const std::set<Place> &launched, outcome::ReplayAccount &account) {
  std::set<Remark> kernels;
  for (const engine::Unit &unit : units)
    for (const engine::KernelInstance &kernel : unit.report.instances)
      if (unit.role == engine::Role::Input || inputs.contains(kernel.place.file))
        kernels.insert({kernel.place, kernel.name});
  for (const Remark &kernel : kernels)
    (launched.contains(kernel.place) ? account.covered : account.neverLaunched).push_back(kernel);
}

std::string damageIn(const record::Recording &recording, llvm::StringRef folder) {
  record::Unpacker unpacker;
  std::set<std::pair<std::string, uint64_t>> checked;
  for (const record::RecordedLaunch &launch : recording.launches)
    for (const auto &[recorded, buffer] : llvm::zip_equal(launch.buffers, launch.replay.buffers))
      if (!recorded.contents.empty() && checked.emplace(recorded.contents, buffer.bytes).second)
        if (llvm::Error error = unpacker.read(recorded.contents, buffer.bytes).takeError())
          return ("cannot use '" + folder + "' as a recording: " + toString(std::move(error)))
              .str();
  return "";
}

} // namespace

llvm::Expected<Replayer> Replayer::open(llvm::StringRef folder, runtime::VerifyOptions options) {
  llvm::Expected<record::Recording> recording = record::readRecording(folder);
  if (!recording)
    return recording.takeError();
  Replayer replayer(std::move(*recording), options);
  const auto check = [&](const support::Channel &channel) {
    channel.send(damageIn(replayer.recording, folder));
  };
  if (llvm::Error error = support::ChildProcess::start(check).moveInto(replayer.checker))
    return llvm::createStringError("cannot start a process: " + toString(std::move(error)));
  return replayer;
}

void Replayer::foresee(const frontend::Project &project,
                       llvm::MutableArrayRef<engine::Unit> units) const {
  if (verifier == nullptr)
    return;
  const KernelMatcher matcher(units, recording);
  std::vector<runtime::Trial> trials;
  for (const record::RecordedLaunch &launch : recording.launches)
    if (matcher.knowsName(launch.replay))
      if (const auto match = llvm::expectedToOptional(matcher.find(launch.replay)))
        trials.push_back(runtime::Trial::ofRecording(named(launch.replay, *match), launch.buffers));
  verifier->expect(trials, readingsOf(project));
}

void Replayer::observe(frontend::Project &project, const engine::Inputs &inputs,
                       llvm::MutableArrayRef<engine::Unit> units) {
  outcome::ReplayAccount own;
  const KernelMatcher matcher(units, recording);
  std::vector<runtime::Trial> trials;
  std::vector<std::pair<KernelMatcher::Match, const record::RecordedLaunch *>> sources;
  std::set<Place> launched;
  std::set<Problem> trouble;
  for (const record::RecordedLaunch &launch : recording.launches) {
    if (!matcher.knowsName(launch.replay)) {
      ++own.notReplayed["its kernel is not in the files given"];
    } else if (llvm::Expected<KernelMatcher::Match> match = matcher.find(launch.replay)) {
      trials.push_back(runtime::Trial::ofRecording(named(launch.replay, *match), launch.buffers));
      sources.emplace_back(*match, &launch);
      launched.insert(match->kernel->place);
    } else {
      ++own.notReplayed["its kernel does not match the source"];
      trouble.insert(Problem{{{},
                              "'" + record::plainNameOf(launch.replay.kernelLinkName) +
                                  "' is not replayed: " + toString(match.takeError())}});
    }
  }
  std::vector<runtime::Verification> results;
  if (runtime::Verifier *started = std::exchange(verifier, nullptr); !trials.empty())
    if (llvm::Error error = (started != nullptr ? started->verify(trials, readingsOf(project))
                                                : runOnce(options, project, trials))
                                .moveInto(results))
      failure = llvm::toString(std::move(error));
  for (auto [trial, result, source] : llvm::zip(trials, results, sources)) {
    const auto &[match, launch] = source;
    if (launch->refusal)
      result = refusalOf(trial.replay, *launch->refusal);
    else if (!launch->shortfall.empty() && !result.observed)
      result.message += "; " + launch->shortfall;
    result.isRecorded = true;
    std::vector<runtime::Incident> incidents = std::exchange(result.others, {});
    if (result.observed)
      incidents.insert(incidents.begin(), {*result.observed, result.message});
    for (runtime::Incident &incident : incidents) {
      incident.observed.place.file = inputs.nameOf(incident.observed.place.file);
      runtime::Verification single = result;
      single.observed = incident.observed;
      single.message = incident.message;
      if (contradictsProof(incident.observed, match, units))
        trouble.insert(
            Problem{{incident.observed.place,
                     "this access was proved in bounds, yet a recorded launch overran it; "
                     "unless the launch or its sizes have changed since, that is a fault of "
                     "cuda-index-lint"}});
      addIncident(trial.replay, match, single, incident.observed, units);
    }
    own.runs.push_back({std::move(trial.replay), std::move(result)});
  }
  if (account)
    return;
  listKernels(inputs, units, launched, own);
  account = std::move(own);
  problems.assign(trouble.begin(), trouble.end());
}

llvm::Error Replayer::finish(outcome::Report &report) {
  const std::string damage =
      checker->channel.receive().value_or("the recording's contents could not be checked");
  if (!damage.empty())
    return llvm::createStringError(damage);
  if (failure)
    return llvm::createStringError(*failure);
  report.replay = account.value_or(outcome::ReplayAccount());
  report.replay->notRecorded = recording.omitted;
  report.replay->isCutShort = recording.isCutShort;
  llvm::append_range(report.problems, problems);
  if (recording.isCutShort)
    report.problems.push_back(
        {{{}, "the recording is cut short, so its last launches are not replayed"}});
  for (const std::string &trouble : recording.troubles)
    report.problems.push_back({{{}, "a process was not recorded: " + trouble}});
  for (outcome::ReportedFinding &reported : report.findings)
    if (!reported.finding.observation.empty())
      reported.verification =
          support::deserialize<runtime::Verification>(reported.finding.observation);
  return llvm::Error::success();
}

} // namespace indexlint::verify
