#include "checks/execute/search/Experiments.h"

#include "checks/analyses/alone/Cut.h"
#include "checks/analyses/inspection/Triage.h"
#include "checks/execute/search/SampleSizes.h"

namespace indexlint::execute {
namespace {

using Kind = Replay::Fault;

constexpr int64_t kStepsOfMain = 24'000'000;
constexpr int64_t kStepsWithInputs = 4'000'000;
constexpr int64_t kStepsOfLauncher = 600'000;
constexpr int64_t kStepsOfLaunch = 150'000;
/// It takes several blocks, or several rounds, to show what threads order by hand.
constexpr int64_t kStepsOfOrderedLaunch = 1'000'000;
/// Only a fault pays for these.
constexpr int64_t kStepsOfControl = 6'000'000;

/// Equal neighbours; short rows; and one row that is longer than a warp.
constexpr std::array<int64_t, 3> kSlopes{1, 6, 80};
constexpr int64_t kRoundInput = 64;
constexpr int64_t kRaggedInput = 301;

Choices rising(std::vector<int64_t> sizes, int64_t slope) {
  return {std::move(sizes), [slope](const Choices::Element &element) {
            return risingData(element, slope, kRoundInput - 1);
          }};
}

} // namespace

Experiment experimentOfDefaults(link::Routine main) { return {{main, kStepsOfMain}}; }

// All of a program's sizes are alike, which breaks no relation between them.
std::vector<Experiment> experimentsOfInputs(link::Routine main, unsigned argumentCount) {
  std::vector<Experiment> experiments;
  const auto add = [&](int64_t size, int64_t slope) {
    experiments.push_back({{.routine = main,
                            .steps = kStepsWithInputs,
                            .choices = rising({size}, slope),
                            .argumentCount = argumentCount,
                            .doubts = Doubt::ChosenInput}});
  };
  for (const int64_t slope : kSlopes)
    add(kRoundInput, slope);
  add(kRaggedInput, kSlopes[1]);
  return experiments;
}

Experiment experimentOfLauncher(link::Routine entry) {
  const auto startAt = [&](SizePlan plan, size_t count, int64_t steps) {
    return Start{.routine = entry,
                 .steps = steps,
                 .choices =
                     rising(SampleSizes::candidatesOf(plan).take_front(count).vec(), kSlopes[1]),
                 .doubts = Doubt::ChosenParameter};
  };
  return {startAt(SizePlan::Ragged, SIZE_MAX, kStepsOfLauncher),
          startAt(SizePlan::Ample, 1, kStepsOfControl),
          startAt(SizePlan::Least, 1, kStepsOfControl)};
}

std::vector<Experiment> experimentsOfLaunch(const Launch &launch,
                                            llvm::ArrayRef<std::string> files) {
  const auto fixedAt = [&](const prover::Witness &picked) {
    FixedLaunch fixed(launch, files, picked);
    // An amount that only the host knows of was worked out to fit.
    if (llvm::any_of(symbolsOf(launch.dynamicSharedBytes), [&](Expr size) {
          return (launch.originals.contains(size) || size.is(SymbolKind::Parameter)) &&
                 !analyses::isKnownToKernel(launch, size) &&
                 !symbolsOf(launch.block.volume()).contains(size);
        }))
      fixed.replay.dynamicSharedBytes = kMaxSharedBytes;
    return fixed;
  };
  const SampleSizes sizes(launch);
  std::vector<Experiment> experiments;
  for (const bool flags : {true, false}) {
    const auto startAt = [&](SizePlan plan, int64_t steps) {
      const std::optional<prover::Witness> picked = sizes.pick(plan, flags);
      return picked
                 ? std::optional(Start{.routine = {launch.kernel, launch.kernelUnitIndex},
                                       .steps = steps,
                                       .choices = rising({}, kSlopes[flags ? 1 : 2]),
                                       .launch = fixedAt(*picked),
                                       .doubts = analyses::doubtsOfReaching(launch, *picked, true)
                                                     .with(Doubt::ChosenParameter)})
                 : std::nullopt;
    };
    const std::optional<Start> ragged = startAt(SizePlan::Ragged, kStepsOfLaunch);
    if (!ragged)
      break;
    experiments.push_back({*ragged, startAt(SizePlan::Ample, kStepsOfControl),
                           startAt(SizePlan::Least, kStepsOfControl)});
    // A block's second round may need more than any cap on the grid. These sizes are round already.
    if (const std::optional<Start> many = flags && !launch.barriers.empty()
                                              ? startAt(SizePlan::ManyBlocks, kStepsOfLauncher)
                                              : std::nullopt)
      experiments.push_back({*many, many});
  }
  if (!experiments.empty() && experiments.front().ample && launch.ordersByHand) {
    Start ample = *experiments.front().ample;
    ample.steps = kStepsOfOrderedLaunch;
    experiments.push_back({ample, ample});
  }
  if (experiments.empty() || launch.barriers.empty())
    return experiments;
  Experiment zeros = experiments.front();
  zeros.isOfZeros = true;
  const Choices none{.data = [](const Choices::Element &) { return Word(); }};
  zeros.start.choices = none;
  for (std::optional<Start> *control : {&zeros.ample, &zeros.least})
    if (*control)
      (*control)->choices = none;
  experiments.push_back(std::move(zeros));
  return experiments;
}

Experiment reversalOf(const Experiment &experiment) {
  Experiment reversed = experiment;
  reversed.start.followsStreams = false;
  reversed.start.isReversed = true;
  for (std::optional<Start> *control : {&reversed.ample, &reversed.least})
    if (*control)
      (*control)->isReversed = true;
  return reversed;
}

// A caller's offsets may keep two parts apart, unless both begin with the buffer.
bool isOwnRace(const Start &start, const StreamRace &race) {
  const uint32_t marks = race.earlier.span.marks | race.later.span.marks;
  return (marks & kMadeUp) == 0 &&
         (start.routine->isMain() || (marks & kChosen) == 0 ||
          offsetOf(std::max(race.earlier.span.begin, race.later.span.begin)) == 0);
}

bool isOwnFault(const Experiment &experiment, const ProgramRun::Seen &seen) {
  const Fault &fault = seen.fault;
  const bool isMain = experiment.start.routine->isMain();
  if (experiment.isOfZeros && fault.kind != Kind::UnsetRead)
    return false;
  // A caller's pointer may be anything, and its stride is the caller's to fit.
  if (!isMain &&
      (!seen.launch || fault.kind == Kind::InvalidPointer ||
       ((fault.isRace() || experiment.start.launch) && (fault.addressMarks & kChosen) != 0)))
    return false;
  // Which allocation goes with which launch may be up to a test that the evaluator took to pass.
  if (experiment.start.launch && !fault.isRace() && fault.allocation.space == MemorySpace::Global)
    return false;
  // A table may have no two equal entries, and a search one hit. An update expects to meet others.
  if (fault.isRace())
    return (fault.marks & kMadeUp) == 0 || !fault.isOfStores;
  return ((fault.marks | (fault.kind != Kind::OutOfBounds ? seen.ways : 0)) & kMadeUp) == 0;
}

std::vector<const std::optional<Start> *> controlsOf(const Experiment &experiment,
                                                     const Fault &fault) {
  if (experiment.start.routine->isMain())
    return {};
  if (fault.isRace())
    return {&experiment.ample};
  return {&experiment.least, &experiment.ample};
}

} // namespace indexlint::execute
