#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

constexpr int64_t kStepsOfThread = 12;
/// A loop that polls need not be a wait, so it gets more rounds when nothing else can move.
constexpr std::array<uint32_t, 3> kPatience{2, 32, 512};

uint32_t volumeOf(const Triple &sides) {
  return static_cast<uint32_t>(sides[0] * sides[1] * sides[2]);
}

} // namespace

void Machine::beginLaunch(const Grid &launched) {
  writable = writableBy(launched.kernel, launched.arguments);
  for (const RegionId id : writable)
    memory[id].isWatched = !watcher;
  grid = &launched;
  sharedVariables = {
      {.space = MemorySpace::Shared, .bytes = launched.sharedBytes, .isWatched = !watcher}};
  isUncertain = mayBeOrderedAcrossBlocks = hasPolled = false;
  ways = 0;
  patience = kPatience.front();
  order.beginLaunch(table.linker.program(table.routineAt(launched.kernel)->unit).target);
  chosenElements.clear();
}

void Machine::endLaunch(bool isWhole) {
  retireAll();
  for (const RegionId id : writable)
    memory[id].isWatched = false;
  for (const std::vector<RegionId> &regions : std::exchange(spareShared, {}))
    for (const RegionId id : regions)
      if (id != 0)
        memory.release(id);
  const Grid &launched = *std::exchange(grid, nullptr);
  if (!isWhole)
    passOver(launched.kernel, launched.arguments);
  // Kernels that poll may order themselves, whatever their streams.
  if (std::exchange(isTraced, false) && pending && hasPolled)
    pending->footprint = {};
  isAbandoned = false;
  shadow.clear();
  addressMarks.clear();
  blocksRun.clear();
  origins.clear();
  globalGates.clear();
  tickets.clear();
}

Cluster &Machine::beginCluster(const Triple &blockIdx) {
  isAbandoned = false;
  Cluster &cluster = resident.emplace_back();
  cluster.start = ++order.time;
  const Triple sides = watcher ? Triple{1, 1, 1} : grid->cluster;
  cluster.blocks.resize(volumeOf(sides));
  for (const auto [rank, block] : llvm::enumerate(cluster.blocks)) {
    block = {&cluster, static_cast<uint32_t>(blocksRun.size()), cluster.start};
    Triple &index = blocksRun.emplace_back(coordinatesOf(static_cast<int64_t>(rank), sides));
    for (unsigned axis = 0; axis < kAxes; ++axis)
      index[axis] += blockIdx[axis] - (blockIdx[axis] % sides[axis]);
    if (spareShared.empty())
      continue;
    block.shared = std::move(spareShared.back());
    spareShared.pop_back();
    for (const RegionId id : block.shared)
      if (id != 0)
        memory.fill(addressOf(id), memory[id].bytes, kUnsetByte);
  }
  return cluster;
}

void Machine::retire(std::list<Cluster>::iterator cluster) {
  turnTo(nullptr);
  for (Block &block : cluster->blocks) {
    for (Thread *thread : block.living)
      if (thread != nullptr)
        end(*spareThreads.emplace_back(thread));
    spareShared.push_back(std::move(block.shared));
  }
  resident.erase(cluster);
}

void Machine::retireAll() {
  while (!resident.empty())
    retire(resident.begin());
  for (auto &[address, gate] : globalGates)
    gate.waiters.clear();
}

void Machine::start(Thread &thread, Block &block, const Triple &threadIdx) {
  static_cast<OrderState &>(thread) = {};
  thread.block = &block;
  auto *builtin = thread.builtins.begin();
  for (const Triple &triple :
       {threadIdx, blocksRun[block.ordinal], grid->threads, grid->blocks, grid->cluster})
    builtin =
        llvm::transform(triple, builtin, [](int64_t each) { return static_cast<uint32_t>(each); });
  const auto [x, y, z] = threadIdx;
  thread.rank = static_cast<uint32_t>((((z * grid->threads[1]) + y) * grid->threads[0]) + x);
  thread.number = HappensBefore::numberOf(block.ordinal, thread.rank);
  thread.way = grid->marks;
  thread.wait = Wait::Nothing;
  fuel -= kStepsOfThread;
  Bytecode &code = table.codeAt(grid->kernel);
  llvm::SmallVector<Word, 8> arguments(grid->arguments.begin(), grid->arguments.end());
  for (const auto [position, parameter] : llvm::enumerate(code.routine->parameters)) {
    const Memory::Region *original = parameter.layout && arguments[position].isKnown()
                                         ? memory.find(arguments[position].bits)
                                         : nullptr;
    if (original == nullptr)
      continue;
    const uint64_t bytes = table.linker.program(code.routine.unit).layouts[*parameter.layout].bytes;
    const bool isWhole = original->holds(offsetOf(arguments[position].bits), bytes);
    const Variable &variable = code.routine->locals[position];
    const RegionId own = thread.copies.emplace_back(memory.add({.space = MemorySpace::Local,
                                                                .bytes = bytes,
                                                                .name = variable.name,
                                                                .origin = variable.range},
                                                               kUnknownByte));
    if (isWhole)
      memory.copy(addressOf(own), arguments[position].bits, bytes);
    arguments[position] = {addressOf(own)};
  }
  enter(thread, code, arguments, nullptr);
}

void Machine::runThread(const ThreadId &which) {
  Block &block = beginCluster(which.blockIdx).blocks.front();
  turnTo(&block);
  Thread thread;
  start(thread, block, which.threadIdx);
  resume(thread);
  end(thread);
  retireAll();
  isUncertain |= fuel <= 0;
}

void Machine::giveTurn(Thread *&thread) {
  Block &block = *thread->block;
  resume(*thread);
  if (thread->wait != Wait::Ended)
    return;
  if (block.cluster->blocks.size() > 1)
    order.arrive(block.cluster->barrier, *thread);
  --block.alive;
  spareThreads.push_back(std::exchange(thread, nullptr));
}

void Machine::startThreads(Block &block) {
  turnTo(&block);
  const uint32_t count = volumeOf(grid->threads);
  block.living.resize(count);
  // The last thread goes second, since the steps may not last until its turn.
  for (uint32_t turn = 0; turn < count && goesOn(); ++turn) {
    uint32_t rank = turn < 2 ? turn * (count - 1) : turn - 1;
    rank = isReversed ? count - 1 - rank : rank;
    if (spareThreads.empty())
      spareThreads.push_back(&threads.emplace_back());
    Thread *&thread = block.living[rank] = spareThreads.back();
    spareThreads.pop_back();
    ++block.alive;
    start(*thread, block, coordinatesOf(rank, grid->threads));
    giveTurn(thread);
  }
}

bool Machine::advance(Block &block) {
  if (block.alive == 0 || (block.isStalled && !wakeSpinners(block, false)))
    return false;
  turnTo(&block);
  const size_t count = block.living.size();
  for (bool isMoving = true; isMoving && goesOn();) {
    block.isStalled = true;
    for (size_t turn = 0; turn < count; ++turn)
      if (Thread *&thread = block.living[isReversed ? count - 1 - turn : turn];
          thread != nullptr && thread->wait == Wait::Nothing)
        giveTurn(thread);
    // A gate that has opened has cleared the flag.
    isMoving = block.alive > 0 && goesOn() && (!block.isStalled || release(block));
  }
  return true;
}

void Machine::runResident() {
  for (bool isMoving = true; isMoving && goesOn();) {
    isMoving = false;
    for (auto next = resident.begin(); next != resident.end() && goesOn();) {
      const auto cluster = next++;
      --fuel;
      for (Block &block : cluster->blocks)
        isMoving |= advance(block);
      isMoving |= openClusterBarrier(*cluster);
      if (llvm::all_of(cluster->blocks, [](const Block &block) { return block.alive == 0; }))
        retire(cluster);
    }
  }
}

bool Machine::runBlock(const Triple &blockIdx) {
  for (Block &block : beginCluster(blockIdx).blocks)
    startThreads(block);
  runResident();
  if (!goesOn())
    retireAll();
  return goesOn();
}

bool Machine::finishBlocks(bool areAll) {
  for (size_t level = 0; !resident.empty() && goesOn() && level + 1 < kPatience.size();) {
    const std::pair before(changes, spareThreads.size());
    const bool isReleased = releaseGrid(areAll);
    patience = kPatience[isReleased ? 0 : level + 1];
    for (Cluster &cluster : resident)
      for (Block &block : cluster.blocks)
        wakeSpinners(block, true);
    runResident();
    level = isReleased || before != std::pair(changes, spareThreads.size()) ? 0 : level + 1;
  }
  const bool hasEnded = resident.empty();
  retireAll();
  return hasEnded;
}

} // namespace indexlint::execute
