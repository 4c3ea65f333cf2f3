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

Int volumeOf(const Triple &extents) { return Int{extents[0]} * extents[1] * extents[2]; }

/// The first and the last, the others' ends along each axis, and the first's neighbours.
std::vector<Triple> samplesOf(const Triple &grid, const std::set<Triple> *asked) {
  std::vector<Triple> blocks;
  const auto add = [&](const Triple &block) {
    if (llvm::all_of(llvm::zip_equal(block, grid),
                     [](const auto &axis) { return std::get<0>(axis) < std::get<1>(axis); }) &&
        !llvm::is_contained(blocks, block))
      blocks.push_back(block);
  };
  add({});
  if (asked != nullptr)
    llvm::for_each(*asked, add);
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
    each.precedesReadBack = each.readBacks != machine.readBacks;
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
  const Triple &grid = made.grid.blocks;
  const int64_t before = machine.fuel;
  const int64_t allowed = std::min(start.launch ? before : before / 2,
                                   blocks != nullptr ? kStepsPerLaunch : kStepsPerProvedLaunch);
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
  const auto runBlock = [&](const Triple &block) {
    // No block may leave nothing for the last one.
    const int64_t share = count > 1 && done == 0 ? left / 2 : left;
    machine.fuel = share;
    isWhole &= machine.runBlock(block);
    left -= share - machine.fuel;
    ++done;
    return left > 0 && !hasFault() && !machine.isHalted();
  };
  const auto restFits = [&] { return isWhole && (allowed - left) * (count - done) / done < left; };
  machine.beginLaunch(made.grid);
  const std::vector<Triple> samples = samplesOf(grid, blocks);
  bool goesOn = llvm::all_of(samples, [&](const Triple &block) {
    return (blocks != nullptr || done == 0 || restFits()) && runBlock(block);
  });
  const bool isCertain = goesOn && isWhole;
  tally.endedRuns += isCertain ? 1 : 0;
  goesOn = goesOn && restFits();
  for (int64_t at = 0; goesOn && at < count; ++at)
    if (const Triple block{at % grid[0], at / grid[0] % grid[1], at / grid[0] / grid[1]};
        !llvm::is_contained(samples, block))
      goesOn = runBlock(block);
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
  if (!blocks || !threads || !given[3].isKnown() || host.isInDoubt() || (*kernel)->block ||
      (*kernel)->definition != Definition::Here || (*kernel)->droppedBody.isValid() ||
      (*kernel)->parameters.size() != grid.arguments.size())
    return passOver();
  for (const auto [parameter, argument] : llvm::zip((*kernel)->parameters, grid.arguments))
    if (parameter.layout)
      machine.chooseLeaves(argument,
                           machine.table.linker.program(kernel->unit).layouts[*parameter.layout]);
  grid.blocks = *blocks;
  grid.threads = *threads;
  grid.marks = (grid.marks | blockMarks) & (kChosen | kMadeUp | kTypical);
  const Made made{node.range, *kernel, grid, host.calls(), launches++};
  if (onLaunch)
    onLaunch(made);
  if (isRefused(host, node, made))
    return;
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
