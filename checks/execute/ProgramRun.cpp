#include "checks/execute/ProgramRun.h"

#include "checks/execute/Restore.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

constexpr int64_t kStepsPerLaunch = 3'000'000;
/// For one that is run only for what it writes.
constexpr int64_t kStepsPerProvedLaunch = 300'000;
/// What a thread of the simplest kernel takes.
constexpr int64_t kLeastStepsPerThread = 30;
constexpr int64_t kStepsOfLaunch = 500;
/// How often one launch is run in part.
constexpr unsigned kMostSamples = 2;
/// How often it is run for the streams.
constexpr unsigned kMostTraces = 12;
/// What a ticket leads to shows only once all blocks have drawn theirs.
constexpr int64_t kStepsPerPollingLaunch = 12'000'000;

Int volumeOf(const Triple &extents) { return Int{extents[0]} * extents[1] * extents[2]; }

Triple combined(const Triple &first, const Triple &second, auto operation) {
  return {operation(first[0], second[0]), operation(first[1], second[1]),
          operation(first[2], second[2])};
}

/// The first and the last, the others' ends along each axis, and the first's neighbours. All count
/// in clusters, but for those that are asked for.
std::vector<Triple> samplesOf(const Triple &grid, const Triple &cluster,
                              const std::set<Triple> *asked) {
  std::vector<Triple> blocks;
  const auto add = [&](const Triple &block) {
    if (llvm::all_of(llvm::zip_equal(block, grid),
                     [](const auto &axis) { return std::get<0>(axis) < std::get<1>(axis); }) &&
        !llvm::is_contained(blocks, block))
      blocks.push_back(block);
  };
  add({});
  if (asked != nullptr)
    for (const Triple &block : *asked)
      add(combined(block, cluster, std::divides{}));
  add({grid[0] - 1, grid[1] - 1, grid[2] - 1});
  for (const bool isEnd : {true, false})
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      Triple block{};
      block[axis] = isEnd ? grid[axis] - 1 : 1;
      add(block);
    }
  return blocks;
}

} // namespace

ProgramRun::ProgramRun(CodeTable &table, const Start &start, uint64_t gpuBytes,
                       const std::map<LaunchSite, std::set<Triple>> &wanted)
    : start(start), machine(table, start.steps, gpuBytes), wanted(wanted) {
  machine.choices = start.choices;
  machine.isReversed = start.isReversed;
  if (start.followsStreams)
    machine.streams.emplace();
}

void ProgramRun::run() {
  const auto launcher = std::bind_front(&ProgramRun::launch, this);
  if (start.launch)
    runFixed(*start.launch);
  else if (start.routine->isMain())
    hasEnded = machine.runMain(start.routine, start.argumentCount, launcher);
  else
    hasEnded = machine.runLauncher(start.routine, start.values, launcher);
  takeFaults(nullptr);
  for (Seen &each : seen)
    each.precedesReadBack = !each.isRepeated && each.readBacks != machine.readBacks;
}

void ProgramRun::runFixed(const FixedLaunch &fixed) {
  Made made{fixed.chevrons, start.routine,
            restoreLaunch(machine, start.routine, fixed.replay, buffers), fixed.calls};
  for (const auto [position, offset] : fixed.chosen)
    if (Word &argument = made.grid.arguments[position]; !start.routine->parameters[position].layout)
      argument.marks |= kChosen;
    else if (const Word member = machine.memory.load(argument.bits + offset, 1); member.isKnown())
      machine.memory.store(argument.bits + offset, 1, {member.bits, kChosen});
  if (onLaunch)
    onLaunch(made);
  const std::set<Triple> noBlocks;
  runGrid(made, &noBlocks, tallies[made.site()]);
}

int64_t ProgramRun::steps() const { return start.steps - machine.fuel - machine.fuelWithheld; }

Doubts ProgramRun::doubts() const {
  return start.doubts.with(machine.hasAssumedBranch ? Doubt::HostBranch : Doubts())
      .with(machine.hasChosenData ? Doubt::ChosenData : Doubts());
}

void ProgramRun::takeFaults(const Made *launch) {
  for (Fault &fault : machine.faults)
    seen.push_back({.fault = std::move(fault),
                    .launch = launch != nullptr ? std::optional(*launch) : std::nullopt,
                    .doubts = doubts(),
                    .readBacks = machine.readBacks,
                    .ways = machine.ways,
                    .chosen = machine.chosenElements});
  machine.faults.clear();
}

Word ProgramRun::load(Word address, ScalarType type) {
  const Memory::Region *region = address.isKnown() ? machine.memory.find(address.bits) : nullptr;
  if (region == nullptr || !region->holds(offsetOf(address.bits), type.bytes()) ||
      type.bytes() > sizeof(uint64_t))
    return kUnknownWord;
  const Word word = machine.memory.load(address.bits, type.bytes());
  return word.isGarbage() ? kUnknownWord : Word{extended(word.bits, type), word.marks};
}

std::optional<Triple> ProgramRun::extentsAt(Word address, uint32_t &marks) {
  Triple extents{};
  for (const auto [axis, extent] : llvm::enumerate(extents)) {
    const Word side = load({address.bits + (axis * kUInt32.bytes()), address.marks}, kUInt32);
    if (!side.isKnown())
      return std::nullopt;
    extent = static_cast<int64_t>(side.bits);
    marks |= side.marks;
  }
  return extents;
}

bool ProgramRun::isRefused(const Thread &host, const Node &node, const Made &made) {
  const Grid &grid = made.grid;
  const auto shape = std::tuple(grid.blocks, grid.threads, grid.sharedBytes, grid.kernel.bits);
  if (accepted.lookup(&node) == shape)
    return false;
  machine.fuel -= 10 * kStepsOfLaunch;
  ExprPool pool;
  Launch launch;
  launch.kernel = made.kernel.function;
  const Function &launcher = *host.frames.back().code->routine.function;
  launch.range = node.range;
  launch.gridRange = launcher.nodes[node.operands[1]].range;
  launch.blockRange = launcher.nodes[node.operands[2]].range;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    launch.grid.axes[axis] = pool.constant(grid.blocks[axis], kUInt32);
    launch.block.axes[axis] = pool.constant(grid.threads[axis], kUInt32);
  }
  launch.dynamicSharedBytes = pool.constant(grid.sharedBytes, kUInt64);
  if (machine.hasOptedIn || machine.hasRunUnseenCode())
    launch.optedInSharedBytes = pool.constant(kMaxSharedBytes);
  const std::optional<std::string> refusal =
      refusalOf(launch, [](Expr value) { return std::optional(value.range().lo); });
  if (!refusal) {
    accepted[&node] = shape;
    return false;
  }
  if (Tally &tally = tallies[made.site()];
      !made.kernel->isElementwise && !std::exchange(tally.hasFault, true)) {
    const bool isOfBlock = llvm::any_of(blockLimitsOf(launch),
                                        [](const Limit &limit) { return limit.isBroken.isTrue(); });
    seen.push_back({{.kind = Replay::Fault::RefusedLaunch, .site = &node, .marks = grid.marks},
                    made,
                    doubts(),
                    0,
                    false,
                    *refusal,
                    isOfBlock});
    seen.back().launch->shapeRange = isOfBlock ? launch.blockRange : launch.gridRange;
  }
  return true;
}

void ProgramRun::runGrid(const Made &made, const std::set<Triple> *blocks, Tally &tally) {
  const Triple &cluster = made.grid.cluster;
  const Triple grid = combined(made.grid.blocks, cluster, [](int64_t side, int64_t part) {
    return llvm::divideCeilSigned(side, part);
  });
  const int64_t before = machine.fuel;
  const int64_t most = start.launch ? before : before / 2;
  int64_t allowed = std::min(most, blocks != nullptr ? kStepsPerLaunch : kStepsPerProvedLaunch);
  const Int count = volumeOf(grid);
  int64_t left = allowed;
  Int done = 0;
  bool isWhole = true;
  // After one that may be only a note, another may follow.
  const auto hasFault = [&] {
    return llvm::any_of(machine.faults, [](const Fault &each) {
      return !each.isOnlyStale && (each.kind != Replay::Fault::UnsetRead ||
                                   each.allocation.space != MemorySpace::Global);
    });
  };
  const auto withSteps = [&](int64_t share, auto work) {
    machine.fuel = share;
    isWhole &= work();
    left -= share - machine.fuel;
  };
  const auto runBlock = [&](Triple place) {
    if (start.isReversed)
      place = combined(grid, place, [](int64_t side, int64_t at) { return side - 1 - at; });
    // No block may leave nothing for the last one.
    withSteps(count > 1 && done == 0 ? left / 2 : left,
              [&] { return machine.runBlock(combined(place, cluster, std::multiplies{})); });
    ++done;
    return left > 0 && !hasFault() && !machine.isHalted();
  };
  // Blocks that wait have more to do later.
  const auto restFits = [&] {
    return isWhole && !machine.isTraced &&
           (allowed - left) * (count - done) * (machine.hasWaitingBlocks() ? 2 : 1) / done < left;
  };
  machine.beginLaunch(made.grid);
  const std::vector<Triple> samples = samplesOf(grid, cluster, blocks);
  bool goesOn = llvm::all_of(samples, [&](const Triple &block) {
    return (blocks != nullptr || done == 0 || restFits()) && runBlock(block);
  });
  bool isCertain = goesOn && isWhole;
  if (const int64_t raised = std::min(most, kStepsPerPollingLaunch);
      blocks != nullptr && machine.hasPolled && raised > allowed)
    left += raised - std::exchange(allowed, raised);
  // Where the rest do not fit, one of them may still stand for the last to finish.
  const bool skips = goesOn && isWhole && blocks != nullptr && !machine.isTraced && done < count &&
                     !restFits() && !machine.hasWaitingBlocks() &&
                     machine.drawTickets(static_cast<uint64_t>(count - done - 1));
  const size_t faultsBefore = machine.faults.size();
  goesOn = skips || (goesOn && restFits());
  for (int64_t at = 0; goesOn && at < count; ++at)
    if (const Triple block = coordinatesOf(at, grid); !llvm::is_contained(samples, block))
      goesOn = runBlock(block) && !skips;
  for (Fault &fault : llvm::drop_begin(machine.faults, faultsBefore))
    fault.followsSkippedBlocks = skips;
  isWhole = isWhole && !skips;
  if (machine.hasWaitingBlocks()) {
    withSteps(left, [&] { return !hasFault() && machine.finishBlocks(isWhole && done == count); });
    isCertain = isCertain && isWhole && done == count;
  }
  tally.endedRuns += isCertain ? 1 : 0;
  isWhole = isWhole && done == count;
  tally.certainRuns +=
      isCertain && machine.faults.empty() && !machine.isUncertain && (machine.ways & kChosen) == 0
          ? 1
          : 0;
  machine.endLaunch(isWhole && machine.faults.empty());
  machine.fuel = before - (allowed - left);
  ++tally.runs;
  tally.steps += allowed - left;
  tally.isSampled |= !isWhole;
  tally.hasFault |= hasFault();
  takeFaults(&made);
}

void ProgramRun::launch(Thread &host, const Node &node, llvm::ArrayRef<Word> given) {
  takeFaults(nullptr);
  machine.fuel -= kStepsOfLaunch;
  const link::Routine *kernel = machine.table.routineAt(given[0]);
  Grid grid{.kernel = given[0],
            .sharedBytes = given[3].bits,
            .arguments = given.drop_front(4).drop_back(node.value != 0 ? 1 : 0).vec(),
            .marks = (host.way | given[3].marks) & ~kPolled};
  if (kernel != nullptr && (node.detail & kPackedArguments) != 0) {
    const Word array = grid.arguments.front();
    grid.arguments.clear();
    for (const auto [position, parameter] : llvm::enumerate((*kernel)->parameters)) {
      const Word address =
          load({array.bits + (position * kPointer.bytes()), array.marks}, kPointer);
      grid.arguments.push_back(parameter.layout ? address : load(address, parameter.type));
    }
  }
  if (kernel == nullptr)
    return machine.passOver(grid.kernel, grid.arguments);
  for (Seen &each : seen)
    each.isRepeated |= each.launch && each.launch->chevrons != node.range &&
                       each.launch->kernel.function == kernel->function &&
                       each.readBacks == machine.readBacks &&
                       std::ranges::equal(each.launch->grid.arguments, grid.arguments, {},
                                          &Word::bits, &Word::bits);
  const LaunchSite site{node.range, (*kernel)->range};
  Tally &tally = tallies[site];
  const auto passOver = [&] {
    ++tally.passedOver;
    machine.passOver(grid.kernel, grid.arguments);
  };
  const std::optional<Triple> blocks = extentsAt(given[1], grid.marks);
  uint32_t blockMarks = 0;
  const std::optional<Triple> threads = extentsAt(given[2], blockMarks);
  // Whoever lets the user pick the block expects a usual one.
  if (const Int count = threads ? volumeOf(*threads) : 0;
      (blockMarks & kChosen) != 0 && start.choices &&
      (count > kMaxThreadsPerBlock || !std::has_single_bit(static_cast<uint64_t>(count))))
    return passOver();
  std::optional<Triple> cluster =
      node.value != 0 ? extentsAt(given.back(), grid.marks) : grid.cluster;
  if (const auto &fixed = (*kernel)->cluster)
    cluster = {(*fixed)[0], (*fixed)[1], (*fixed)[2]};
  if (!blocks || !threads || !cluster || volumeOf(*cluster) < 1 ||
      volumeOf(*cluster) > kMaxClusterBlocks ||
      combined(*blocks, *cluster, std::modulus{}) != Triple{} || !given[3].isKnown() ||
      host.isInDoubt() || (*kernel)->block || (*kernel)->definition != Definition::Here ||
      (*kernel)->droppedBody.isValid() || (*kernel)->parameters.size() != grid.arguments.size())
    return passOver();
  for (const auto [parameter, argument] : llvm::zip((*kernel)->parameters, grid.arguments))
    if (parameter.layout)
      machine.chooseLeaves(argument,
                           machine.table.linker.program(kernel->unit).layouts[*parameter.layout]);
  grid.blocks = *blocks;
  grid.threads = *threads;
  grid.cluster = *cluster;
  grid.marks = (grid.marks | blockMarks) & (kChosen | kMadeUp | kTypical);
  const Made made{node.range, *kernel, grid, host.calls(), launches++};
  if (onLaunch)
    onLaunch(made);
  if (isRefused(host, node, made))
    return;
  if (machine.streams)
    machine.noteLaunch(node, *kernel->function, grid, start.traced.empty());
  if (start.traced.contains(&node) && tally.runs < kMostTraces && tally.steps < machine.fuel / 2) {
    const std::set<Triple> noBlocks;
    machine.isTraced = true;
    return runGrid(made, &noBlocks, tally);
  }
  const auto asked = wanted.find(site);
  const bool isWanted = asked != wanted.end();
  if (tally.hasFault || (tally.isSampled && (!isWanted || tally.runs >= kMostSamples)) ||
      tally.steps > std::min(machine.fuel / 2, isWanted ? 2 * kStepsPerLaunch : kStepsPerLaunch) ||
      (!isWanted &&
       volumeOf(*blocks) * volumeOf(*threads) * kLeastStepsPerThread > kStepsPerProvedLaunch))
    return passOver();
  runGrid(made, isWanted ? &asked->second : nullptr, tally);
}

} // namespace indexlint::execute
