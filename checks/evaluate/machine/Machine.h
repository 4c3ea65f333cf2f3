#pragma once

#include "checks/evaluate/machine/FileRecord.h"
#include "checks/evaluate/machine/State.h"
#include "checks/model/symbolic/ExprWalk.h"
#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace indexlint::evaluate {

inline constexpr uint64_t kStepsPerEntry = 3'000'000;

/// The paths that have left the statement being evaluated, and wait to be merged back.
struct Departures {
  std::vector<State> breaks;
  std::vector<State> continues;
  std::vector<State> returns;
  std::vector<State> throws;
  std::multimap<int64_t, State> gotos;

  size_t count() const {
    return breaks.size() + continues.size() + returns.size() + throws.size() + gotos.size();
  }
  void append(Departures more);
};

struct Frame {
  link::Routine routine;
  Frame *caller = nullptr;
  SourceRange callRange;
  std::vector<std::optional<ObjectId>> locals;
  std::vector<Expr> registers;
  Departures departures;
  /// Values with a lower id were made before the call.
  uint32_t firstValue = 0;
  /// How many conditions the path had at the call.
  size_t pathLength = 0;
  /// When the function gives up because a CUDA call failed, and what it then returns.
  std::vector<std::pair<Expr, Expr>> failures = {};
};

/// Where the symbolic run of one entry point stands, in host and device code alike.
class Machine {
public:
  explicit Machine(FileRecord &file);
  Machine(const Machine &) = delete;
  Machine &operator=(const Machine &) = delete;
  virtual ~Machine() = default;

  /// How the parts run the code within the nodes that they were given.
  virtual Expr evaluate(NodeId id) = 0;
  const Node &node(NodeId id) const { return frame->routine->nodes[id]; }
  Expr operand(const Node &parent, unsigned position) {
    return evaluate(parent.operands[position]);
  }
  llvm::SmallVector<Expr> operands(const Node &parent, unsigned first = 0);

  /// Returns the state where the condition fails; `state` goes on where it holds.
  State branch(Expr condition);
  Expr choose(Expr condition, ScalarType type, llvm::function_ref<Expr()> whenTrue,
              llvm::function_ref<Expr()> whenFalse);
  /// Ends the path.
  void abort();
  void leave(std::vector<State> &destination);
  /// Grows whenever a path leaves for somewhere other than the next statement.
  size_t departureCount() const { return aborts + frame->departures.count(); }
  std::vector<SourceRange> callStack(const Frame *outermost) const;

  /// The files that `hostFunctions` use.
  std::set<uint32_t> hostFiles() const;

  Expr unknownOf(ScalarType type, Opacity opacity = Opacity::Unmodelled,
                 llvm::ArrayRef<Expr> operands = {}, llvm::StringRef name = {});
  Expr named(llvm::StringRef name, SourceRange place, Expr value, bool isParameter = false);
  Expr declare(uint32_t local);

  Phase currentPhase();
  void setPhase(size_t level, Expr count);
  /// Makes it unknown which barriers, up to `scope`, a thread has passed.
  void blurPhase(Scope scope);

  /// Whether accesses and launches are being collected, so that a loop's body is worth a real run.
  bool isRecording() const { return probeDepth == 0; }
  bool isOverBudget() const {
    // The launchers that are left then become entry points, each with memory of its own.
    constexpr uint64_t kLargestFootprint = uint64_t{448} << 20;
    return steps > stepLimit / 2 ||
           (running == nullptr &&
            (hostWork > hostWorkLimit || memory.footprint() > kLargestFootprint));
  }
  /// A step on the host costs more, the more objects there are to merge and cells to copy. Past
  /// the limit, calls are not followed any more; and if the rest is dear too, the run ends.
  void chargeHost() {
    constexpr uint64_t kGrace = 10'000'000;
    hostWork += 1 + state.store.size() / 32 + std::exchange(memory.work, 0);
    if (hostWork > hostWorkLimit && hostWork - hostWorkLimit > kGrace)
      steps = std::max(steps, stepLimit);
  }

  FileRecord &file;
  ExprPool pool;
  Values values{pool};
  Memory memory{values};
  State state;
  Frame *frame = nullptr;
  bool startsAtMain = false;
  /// Whether launches may run later than they stand, and so on other data.
  bool defersLaunches = false;
  /// How often the host has copied from device memory.
  size_t readBacks = 0;
  /// What any launch from here on has to assume.
  Doubts doubts;
  /// How many `try` blocks are open, and how many exceptions may have been thrown unseen.
  unsigned tryDepth = 0;
  size_t unseenThrows = 0;

  /// The variables in global and constant memory that have been met.
  std::vector<ObjectId> deviceGlobals;

  /// The host functions that have run, but for those that have launched and returned.
  llvm::SetVector<const Function *> hostFunctions;

  /// While a launch is made: turns what stood for a tensor's shape into what is known of it by
  /// then.
  Rewriter *settling = nullptr;
  Expr settled(Expr value) const { return settling != nullptr ? (*settling)(value) : value; }

  /// The launch whose kernel is running, if any.
  Launch *running = nullptr;
  const Frame *kernelCaller = nullptr;
  std::optional<ObjectId> dynamicShared;
  /// If set, collects the bytes of device memory that the kernel may write.
  std::map<ObjectId, Interval> *kernelWrites = nullptr;

  /// Barrier counts and return values are kept in memory, so that branches and loops merge them.
  ObjectId phaseObject;
  ObjectId resultObject;
  /// What every string literal points to.
  ObjectId textObject;
  Expr nothing;

  /// The tests of the branches being evaluated, and how many of them lie outside the innermost
  /// loop.
  std::vector<Expr> branches;
  std::optional<size_t> branchesOutsideLoop;

  /// Above 0 while a loop's body is run only to learn what it changes.
  unsigned probeDepth = 0;
  /// The product of the trip counts of the loops being unrolled.
  unsigned unrollFactor = 1;
  size_t launchesMet = 0;
  /// Those that do not plainly fit their buffers.
  size_t copiesMet = 0;
  size_t aborts = 0;
  uint64_t steps = 0;
  uint64_t hostWork = 0;
  uint64_t hostWorkLimit = UINT64_MAX;
  uint64_t stepLimit = kStepsPerEntry;

private:
  Expr joinBranches(Expr condition, ScalarType type, Expr first, State taken, Expr second);
  Expr chooseByStatus(Expr succeeds, ScalarType type, llvm::function_ref<Expr()> onSuccess,
                      llvm::function_ref<Expr()> onFailure);
  void dropFailedChoices(Expr succeeds);
};

/// The base of the classes that each evaluate one family of nodes.
class MachinePart {
protected:
  explicit MachinePart(Machine &machine)
      : machine(machine), file(machine.file), pool(machine.pool), values(machine.values),
        memory(machine.memory), state(machine.state), frame(machine.frame),
        running(machine.running) {}

  Machine &machine;
  FileRecord &file;
  ExprPool &pool;
  Values &values;
  Memory &memory;
  State &state;
  Frame *&frame;
  Launch *&running;
};

} // namespace indexlint::evaluate
