#pragma once

#include "checks/execute/code/Compile.h"
#include "checks/execute/machine/Choices.h"
#include "checks/execute/machine/Fault.h"
#include "checks/execute/machine/Shadow.h"
#include "checks/execute/machine/Thread.h"
#include "checks/link/GlobalWriters.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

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
};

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
  /// Returns whether all its threads ran to their ends.
  bool runBlock(const Triple &blockIdx);
  void runThread(const ThreadId &which);
  /// Forgets what the kernel, which may be unknown, could have written.
  void passOver(Word kernel, llvm::ArrayRef<Word> arguments);

  /// Gives the open members of a struct their values, so that its copies agree.
  void chooseLeaves(Word address, const Layout &layout);
  /// Has a variable of the device stand in a region that was made for it.
  void placeGlobal(llvm::StringRef linkName, RegionId region) { linkedGlobals[linkName] = region; }
  llvm::ArrayRef<RegionId> deviceGlobals() const { return globalsOnDevice; }
  /// Ends the host's run.
  void halt() { hasHalted = true; }
  bool isHalted() const { return hasHalted; }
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
  /// For open bytes, which then keep the value.
  Word choose(uint64_t address, ScalarType type);
  Word placeText(llvm::StringRef text, uint32_t marks);
  Word numberIn(Word text, ScalarType type);

  // Races.cpp
  enum class Change : uint8_t { None, Some, Unknown };
  void noteRead(Thread &thread, const Instruction &site, Word address, uint64_t bytes);
  void noteWrite(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
                 Change change);
  bool isUnordered(const Thread &thread, Shadow::Touch earlier, bool isShared, bool isRead) const;
  void reportRace(Thread &thread, const Instruction &site, Shadow::Touch earlier, Word address,
                  uint64_t bytes);

  // Effects.cpp
  Word effect(Thread &thread, const Instruction &instruction);
  bool runHost(link::Routine routine, llvm::ArrayRef<Word> arguments, Launcher onLaunch);
  void runFill(Thread &thread, const Instruction &instruction, llvm::ArrayRef<Word> given);
  Word allocate(Thread &thread, const Node &node, Word bytes);
  void declare(Thread &thread, const Instruction &instruction, Word address);
  Word global(uint32_t number);
  RegionId makeGlobal(CodeTable::GlobalPlace place);
  void runApart(link::Routine routine, llvm::ArrayRef<Word> arguments);

  // UnseenCode.cpp
  Word callUnseen(Thread &thread, const Instruction &site, llvm::ArrayRef<Word> given);
  void runUnseen(Thread &thread, const Node &node, llvm::ArrayRef<Word> given);
  void handOver(const Function *callee, llvm::ArrayRef<Word> arguments);
  void forgetGlobals(bool isInSight);
  /// What a kernel with these arguments may write.
  Regions writableBy(Word kernel, llvm::ArrayRef<Word> arguments);

  // Blocks.cpp
  void start(Thread &thread, const ThreadId &which);
  void beginBlock(const Triple &blockIdx);
  void waitAt(Thread &thread, const Instruction &instruction);
  /// Lets some of the threads that wait go on. Returns whether there were any.
  bool release();
  bool releaseInWarp(llvm::ArrayRef<Thread *> lanes);
  void exchange(llvm::ArrayRef<Thread *> lanes, uint32_t present);
  void releaseBlock();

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
  std::vector<RegionId> sharedVariables;
  RegionId dynamicShared = 0;
  /// Whether variables that are yet to be met may have lost their first values.
  bool mayHaveSetHostGlobals = false;
  bool mayHaveSetDeviceGlobals = false;

  Regions writable;
  Shadow shadow;
  /// The marks of the addresses that each access of the launch has had, if any.
  llvm::DenseMap<const Instruction *, uint32_t> addressMarks;
  /// Moves on at each barrier.
  uint32_t time = 0;
  uint32_t blockStart = 0;
  uint32_t lastBlockBarrier = 0;
  /// Those that the launch has run, in order.
  std::vector<Triple> blocksRun;
  /// Whether code that is not followed may have ordered the threads of a block, or of the grid.
  bool mayBeOrdered = false;
  bool mayBeOrderedAcrossBlocks = false;
  /// For each bit that garbage may have, the fault that it is if it is used.
  std::vector<Fault> origins;
  std::deque<Thread> threads;
  /// By rank; null for those that have ended.
  std::vector<Thread *> living;
};

} // namespace indexlint::execute
