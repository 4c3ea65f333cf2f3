#pragma once

#include "checks/execute/Regions.h"
#include "checks/link/Linker.h"
#include "checks/model/result/Finding.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <functional>
#include <vector>

namespace indexlint::execute {

/// Runs threads of a kernel step by step, on the values of a replay. It shares
/// nothing with the evaluator, whose reasoning about loops and memory it is there to check.
class Interpreter {
public:
  /// Told of each access and, with no bytes, of each barrier. Returns whether it has seen enough.
  using Observer = llvm::function_ref<bool(SourceRange, Word address, uint64_t bytes)>;

  /// The other threads of a block that is run whole.
  class Scheduler {
  public:
    virtual ~Scheduler() = default;
    /// Waits at a barrier or a warp call, and gives the latter's result.
    virtual Word meet(const Node &node, llvm::ArrayRef<Word> operands) = 0;
  };

  Interpreter(link::Linker &linker, link::Routine kernel, const Replay &replay, int64_t &stepsLeft)
      : regions(replay), linker(linker), kernel(kernel), replay(replay), stepsLeft(stepsLeft) {}

  void run(const ThreadId &which, Observer observer);

  Regions regions;
  /// With one, `run` may be entered again while a thread waits.
  Scheduler *scheduler = nullptr;
  /// Tells the reads that give garbage.
  std::function<bool(SourceRange, Word address, uint64_t bytes)> isSuspect;
  /// Whether a thread ran out of steps, or went a way that an invented value chose.
  bool isUncertain = false;
  bool hasPassedErrors = false;
  /// Whether garbage has made an address or reached global memory; for a thread alone, whether it
  /// has left the thread or chosen its way.
  bool hasUsedGarbage = false;

private:
  enum class Flow : uint8_t { Onwards, Break, Continue, Return, Goto, End };

  struct Frame {
    link::Routine routine;
    std::vector<Word> registers;
    std::vector<Word> locals;
    Word result = kInvented;
  };

  using Stack = llvm::DenseMap<std::pair<const Variable *, unsigned>, Word>;

  struct Thread {
    ThreadId id;
    Stack *stack = nullptr;
    Frame *frame = nullptr;
    unsigned depth = 0;
    /// Of the nodes being executed.
    unsigned nesting = 0;
    Flow flow = Flow::Onwards;
    int64_t label = 0;
    /// Whether garbage chose the branch that it is in.
    bool isMisled = false;
  };

  const Node &nodeAt(NodeId id) const { return self.frame->routine->nodes[id]; }
  ScalarType typeOf(const Node &node, size_t position) const {
    return nodeAt(node.operands[position]).type;
  }
  Word operand(const Node &node, size_t position) { return execute(node.operands[position]); }
  llvm::SmallVector<Word, 4> operands(const Node &node);
  bool test(Word condition);
  Word execute(NodeId id);
  Word compute(const Node &node);
  Word reachMemory(const Node &node);
  Word direct(const Node &node);
  Word binary(const Node &node);
  Word builtin(const Node &node) const;
  Word global(const Node &node);
  Word call(const Node &node);
  Word invoke(link::Routine callee, llvm::ArrayRef<Word> arguments);
  Word branch(const Node &node);
  Word meet(const Node &node, llvm::ArrayRef<Word> given);
  Word load(const Node &node, Word address, uint64_t bytes);
  void store(Word address, uint64_t bytes, Word value);
  void loop(const Node &node);
  void select(const Node &node);
  void touch(const Node &node, Word address, uint64_t bytes);

  link::Linker &linker;
  link::Routine kernel;
  const Replay &replay;
  int64_t &stepsLeft;
  Thread self;
  Observer observe;
  llvm::DenseMap<const Global *, Word> globals;

  llvm::DenseMap<const Function *, Word> functionPointers;
  llvm::DenseMap<uint32_t, link::Routine> functions;
  std::optional<Word> dynamicShared;
};

} // namespace indexlint::execute
