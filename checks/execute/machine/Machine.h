#pragma once

#include "checks/execute/code/Compile.h"
#include "checks/execute/machine/Choices.h"
#include "checks/execute/machine/Fault.h"
#include "checks/execute/machine/HappensBefore.h"
#include "checks/execute/order/Streams.h"
#include "checks/link/GlobalWriters.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

#include <list>
#include <random>

namespace indexlint::execute {

/// A launch with the values that the host gives it.
struct Grid {
  Word kernel;
  Triple blocks{};
  Triple threads{};
  uint64_t sharedBytes = 0;
  std::vector<Word> arguments;
  /// Those of its shape, and of the host's way to it.
  uint32_t marks = 0;
  Triple cluster{1, 1, 1};
};

/// The coordinates of a thread or a block from its number, x fastest.
inline Triple coordinatesOf(int64_t number, const Triple &extents) {
  return {number % extents[0], number / extents[0] % extents[1], number / extents[0] / extents[1]};
}

/// Runs a `Program` on concrete values, host and device. It shares nothing with the evaluator,
/// whose reasoning it is there to check, and nothing of the user's runs natively.
class Machine {
public:
  /// Is told of the host's launches, which it runs or passes over.
  using Launcher = llvm::function_ref<void(Thread &host, const Node &, llvm::ArrayRef<Word>)>;

  /// For a run of a witness's threads alone.
  struct Watcher {
    /// Told of each access and, with no bytes, of each barrier. Returns whether it has seen enough.
    std::function<bool(SourceRange, Word address, uint64_t bytes)> observes;
    /// Tells the reads that give garbage.
    std::function<bool(SourceRange, Word address, uint64_t bytes)> suspects;
    /// Whether other threads are left out, so that no barrier waits and what they share is open.
    bool isAlone = true;
  };

  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs repeat.
  Machine(CodeTable &table, int64_t fuel, uint64_t gpuBytes = kUsualGpuBytes)
      : table(table), fuel(fuel), gpuBytes(gpuBytes) {}

  /// These two return whether the function came to its end. Each of the program's arguments is a
  /// size that is chosen.
  bool runMain(link::Routine main, unsigned argumentCount, Launcher onLaunch);
  /// A parameter that is not among `values` is chosen.
  bool runLauncher(link::Routine entry, const llvm::StringMap<int64_t> &values, Launcher onLaunch);

  /// Between these two, blocks and threads of the grid may be run.
  void beginLaunch(const Grid &launched);
  /// `isWhole` says that all its threads have run to their ends.
  void endLaunch(bool isWhole);
  /// Begins the block and its cluster, and runs all that have begun until they end or wait for
  /// others. Returns false if it has given them up.
  bool runBlock(const Triple &blockIdx);
  bool hasWaitingBlocks() const { return !resident.empty(); }
  /// Once no more will begin; `areAll` says that the whole grid has. Returns whether they ended.
  bool finishBlocks(bool areAll);
  /// Where each block so far has drawn one ticket, has so many more draw theirs without being run.
  /// Returns whether there was such a counter.
  bool drawTickets(uint64_t blocks);
  void runThread(const ThreadId &which);
  /// Forgets what the kernel, which may be unknown, could have written.
  void passOver(Word kernel, llvm::ArrayRef<Word> arguments);

  /// For the streams. With `isRough` it will not be traced, and may touch all that it can reach.
  void noteLaunch(const Node &node, const Function &kernel, const Grid &launched, bool isRough);

  /// Gives the open members of a struct their values, so that its copies agree.
  void chooseLeaves(Word address, const Layout &layout);
  /// Has a variable of the device stand in a region that was made for it.
  void placeGlobal(llvm::StringRef linkName, RegionId region) { linkedGlobals[linkName] = region; }
  llvm::ArrayRef<RegionId> deviceGlobals() const { return globalsOnDevice; }
  /// Ends the host's run.
  void halt() { hasHalted = true; }
  bool isHalted() const { return hasHalted; }
  bool keepsDeviceInitialisers() const { return mainUnit && !mayHaveSetDeviceGlobals; }
  bool hasRunUnseenCode() const { return mayHaveSetHostGlobals; }

  CodeTable &table;
  Memory memory;
  /// The steps that are left.
  int64_t fuel;
  /// Those that were taken away once no launch could follow.
  int64_t fuelWithheld = 0;
  /// With one, an unknown branch or index goes by its bits.
  std::optional<Watcher> watcher;
  /// Without them, what is open stays unknown.
  std::optional<Choices> choices;
  /// Those of the launch that runs, or that ran last.
  std::vector<ChosenElement> chosenElements;
  /// Is told of each access that a kernel makes.
  std::function<void(const Thread &, const Node &, Word address, uint64_t bytes, AccessKind)>
      tracer;
  /// The first of each kind and place, since they were last taken.
  std::vector<Fault> faults;
  /// Whether the host has gone a way that an unknown value may not have let it.
  bool hasAssumedBranch = false;
  /// How often the host has copied from device memory.
  uint64_t readBacks = 0;
  bool hasOptedIn = false;
  bool hasReadInput = false;
  /// Whether it has read input whose value only a choice can give.
  bool hasOpenInput = false;
  bool hasChosenData = false;
  /// Whether the launch has met an unknown condition or address, or code that is not followed.
  bool isUncertain = false;
  /// Whether a watcher has stopped a thread that only the bits of an unknown condition led there.
  bool hasGuessedBranch = false;
  bool hasPassedErrors = false;
  /// The marks of all that the launch's threads have branched on.
  uint32_t ways = 0;
  /// Whether a thread of the launch has tested a flag or a ticket; and any of the run held a lock.
  bool hasPolled = false;
  bool hasUnlocked = false;
  /// Whether a block's last thread goes first.
  bool isReversed = false;
  /// Without them, the order of the device's work is not followed.
  std::optional<Streams> streams;
  /// Whether they are told what the launch touches.
  bool isTraced = false;

private:
  // Dispatch.cpp
  /// Until it waits or ends, or the run is to stop.
  void resume(Thread &thread);
  void enter(Thread &thread, Bytecode &code, llvm::ArrayRef<Word> arguments,
             const Instruction *call);
  void leave(Thread &thread);
  void end(Thread &thread);
  void call(Thread &thread, const Instruction &instruction);
  bool isTired(const Instruction &repeat, Word fuelAtStart) const;

  // Forks.cpp
  void branchOnUnknown(Thread &thread, const Instruction &branch);
  /// Returns whether it was the thread's own.
  bool arriveAtJoin(Thread &thread, const Instruction &join);
  /// Goes on with another arm, or past the join.
  void endArm(Thread &thread);
  void abort(Thread &thread, const Node &node);
  Word merged(Word first, Word second);
  Word joined(const Fork &fork, Word first, Word second);
  bool isSure(const Thread &thread, const Allocation &target) const {
    return !thread.isInDoubt() || target.arm == thread.forks.back().arm;
  }

  // Accesses.cpp
  Word load(Thread &thread, const Instruction &site, Word address, uint64_t bytes);
  void store(Thread &thread, const Instruction &site, Word address, uint64_t bytes, Word value);
  Word atomic(Thread &thread, const Instruction &site, llvm::ArrayRef<Word> given);
  void copy(Thread &thread, const Instruction &site, Word to, Word from, Word bytes);
  void fill(Thread &thread, Word address, Word bytes, Byte byte);
  /// Null unless the bytes lie where the thread may touch them.
  Memory::Region *reach(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
                        AccessKind kind);
  /// For a write of which the place or the size is not known.
  void writeAnywhere(Word address);
  /// For a read of pointers whose values the run will not know.
  void losePointersAt(Word address);
  Word garbageFrom(Thread &thread, const Instruction &site, Word address, uint64_t bytes);
  void useGarbage(Thread &thread, const Node &use, Word garbage);
  Fault *report(const Thread &thread, Replay::Fault kind, const Node &node, Word address = {},
                uint64_t bytes = 0, AccessKind access = AccessKind::Read);

  // Inputs.cpp
  Word chooseSize(ScalarType type);
  Word chooseData(uint64_t address, ScalarType type);
  /// For open bytes, which then keep the value. A flag, a lock or a ticket starts at zero.
  Word choose(uint64_t address, ScalarType type, bool isFlag = false);
  Word placeText(llvm::StringRef text, uint32_t marks);
  Word numberIn(Word text, ScalarType type);

  // Races.cpp
  enum class Reader : uint8_t { None, Earlier, Later };
  enum class Change : uint8_t { None, Some, Unknown };
  void noteRead(Thread &thread, const Instruction &site, Word address, uint64_t bytes);
  void noteWrite(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
                 Change change);
  Shadow::Touch touchOf(const Thread &thread, const Instruction &site) const;
  bool isUnordered(const Thread &thread, const Shadow::Touch &earlier, uint64_t address,
                   bool isRead);
  void reportRace(Thread &thread, const Instruction &site, Shadow::Touch earlier, Word address,
                  uint64_t bytes, Reader reader);
  void explainRace(const Thread &thread, const Instruction &site, const Shadow::Touch &earlier,
                   Fault &fault);

  // Signals.cpp
  HappensBefore::Flag flagAt(Word address);
  /// Before the access changes memory, if it `changes` it.
  void poll(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
            Shadow::Touch signal, bool takesLock, bool changes);
  Shadow::Touch lastWriteTo(Word address, uint64_t bytes) {
    return shadow.at(address.bits, shadow.widthFor(address.bits, bytes)).write;
  }
  void signal(Thread &thread, const Instruction &site, Word address, bool changes);
  void goBlind(Thread &thread);
  void noteRepeat(Thread &thread, const Poll &latest);
  /// Returns whether there were any.
  bool wakeSpinners(Block &block, bool isRegardless);

  // Gates.cpp
  Word passGate(Thread &thread, const Instruction &site, llvm::ArrayRef<Word> given);
  /// Nothing if the barrier is not known.
  std::optional<Word> passGateInMemory(Thread &thread, const Instruction &site, Word address,
                                       int64_t number);
  void passNamedBarrier(Thread &thread, GateOp op, uint64_t number, int64_t threads);
  void passClusterBarrier(Thread &thread, GateOp half);
  bool openClusterBarrier(Cluster &cluster);
  void arrive(Thread &thread, Gate &gate, int64_t arrivals);
  void await(Thread &thread, Gate &gate, bool isOver);
  void open(Gate &gate);
  void awaitGroups(Thread &thread, uint32_t groups);
  void land(const Flight &flight);

  // SharedMemory.cpp
  Word sharedVariable(uint32_t number, const Global &variable);
  RegionId sharedIn(Block &block, size_t variable);
  std::optional<size_t> sharedVariableAt(Word pointer) const;
  Word inOtherBlock(Word pointer, Word rank);
  Word convertShared(Word word, ScalarType to);
  /// Has the names of shared variables stand for that block's.
  void turnTo(Block *block);

  // HostOrder.cpp
  /// What the next submission will put into its stream.
  struct Pending {
    Work work = {};
    Footprint footprint = {};
    /// Whether it is a library's call that is still running.
    bool isOpen = false;
    bool readsDevice = false;
    bool touchesHostMemory = false;
    bool waits = false;
  };
  bool followsHost() const { return streams && grid == nullptr && launcher; }
  void orderStreams(Thread &host, const Node &node, llvm::ArrayRef<Word> given);
  Streams::Id streamOf(Word handle, const Node &use);
  Pending &pendingWork(Work::Kind kind, SourceRange range);
  void noteTransfer(const Thread &host, const Node &node, llvm::ArrayRef<Word> given);
  void noteTouch(const Thread &thread, const Node &node, Word address, uint64_t bytes,
                 AccessKind kind);
  void submit(const Thread &host, const Node &node, llvm::ArrayRef<Word> given);
  void awaitDevice();
  /// It may wait for anything.
  void runUnseenOnHost();
  void noteOperand(const Thread &host, const Node &node, llvm::ArrayRef<Word> given);

  // Effects.cpp
  Word effect(Thread &thread, const Instruction &instruction);
  bool runHost(link::Routine routine, llvm::ArrayRef<Word> arguments, Launcher onLaunch);
  void runFill(Thread &thread, const Instruction &instruction, llvm::ArrayRef<Word> given);
  Word allocate(Thread &thread, const Node &node, Word bytes);
  void declare(Thread &thread, const Instruction &instruction, Word address);
  Word global(uint32_t number);
  static Allocation allocationOf(const Global &variable);
  RegionId makeGlobal(const Global &variable);
  void runApart(link::Routine routine, llvm::ArrayRef<Word> arguments);

  // UnseenCode.cpp
  Word callUnseen(Thread &thread, const Instruction &site, llvm::ArrayRef<Word> given);
  void runUnseen(Thread &thread, const Node &node, llvm::ArrayRef<Word> given);
  void handOver(const Function *callee, llvm::ArrayRef<Word> arguments);
  void forgetGlobals(bool isInSight);
  /// What a kernel with these arguments may write.
  Regions writableBy(Word kernel, llvm::ArrayRef<Word> arguments);

  // Blocks.cpp
  bool goesOn() const { return fuel > 0 && !isAbandoned && !hasHalted; }
  Cluster &beginCluster(const Triple &blockIdx);
  void start(Thread &thread, Block &block, const Triple &threadIdx);
  void startThreads(Block &block);
  /// Until it waits or ends.
  void giveTurn(Thread *&thread);
  /// Returns whether any thread has moved.
  bool advance(Block &block);
  void runResident();
  void retire(std::list<Cluster>::iterator cluster);
  void retireAll();

  // Barriers.cpp
  void waitAt(Thread &thread, const Instruction &instruction);
  /// Lets some of the threads that wait go on. Returns whether there were any.
  bool release(Block &block);
  bool releaseInWarp(llvm::ArrayRef<Thread *> lanes);
  void exchange(llvm::ArrayRef<Thread *> lanes, uint32_t present);
  void releaseBlock(Block &block);
  bool releaseGrid(bool areAllBlocks);

  const uint64_t gpuBytes;
  Launcher launcher;
  /// Null on the host.
  const Grid *grid = nullptr;
  bool hasHalted = false;
  /// Set when the rest of a block's run would say nothing.
  bool isAbandoned = false;
  uint32_t arms = 0;
  uint32_t status = 0;
  size_t sizesChosen = 0;
  uint64_t textBytes = 0;
  llvm::StringMap<Word> literals;
  llvm::DenseSet<const Instruction *> assumedInLoops;
  std::minstd_rand random;

  std::optional<size_t> mainUnit;
  /// By their numbers in the table; 0 until they are met.
  std::vector<RegionId> globals;
  llvm::StringMap<RegionId> linkedGlobals;
  std::map<size_t, std::vector<link::GlobalWriters>> globalWriters;
  std::vector<RegionId> globalsOnDevice;
  std::vector<RegionId> globalsOnHost;
  /// Those that the launch has met. The first is its dynamic shared memory.
  llvm::SmallVector<Allocation> sharedVariables;
  /// The globals that stand for the current block's.
  std::vector<uint32_t> boundShared;
  /// The shared memory of blocks that have ended.
  std::vector<std::vector<RegionId>> spareShared;
  /// Whether variables that are yet to be met may have lost their first values.
  bool mayHaveSetHostGlobals = false;
  bool mayHaveSetDeviceGlobals = false;

  Regions writable;
  Shadow shadow;
  /// The marks of the addresses that each access of the launch has had in a region, if any.
  llvm::DenseMap<std::pair<const Instruction *, RegionId>, uint32_t> addressMarks;
  HappensBefore order;
  /// Those that the launch has run, in order.
  std::vector<Triple> blocksRun;
  /// Whether code that is not followed may have ordered the threads of the grid.
  bool mayBeOrderedAcrossBlocks = false;
  /// For each bit that garbage may have, the fault that it is if it is used.
  std::vector<Fault> origins;
  std::deque<Thread> threads;
  std::vector<Thread *> spareThreads;
  std::list<Cluster> resident;
  Block *current = nullptr;
  std::map<uint64_t, Gate> globalGates;
  /// By the address of a counter, the blocks that have raised it by one and tested what they got.
  std::map<uint64_t, std::vector<uint32_t>> tickets;
  /// How often a poll may give the same before its thread is taken to wait.
  uint32_t patience = 0;
  /// Counts the writes that have changed what threads share.
  uint64_t changes = 0;

  std::optional<Pending> pending;
  uint64_t eventsMade = 0;
};

} // namespace indexlint::execute
