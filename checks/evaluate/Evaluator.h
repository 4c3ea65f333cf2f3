#pragma once

#include "checks/evaluate/State.h"
#include "checks/evaluate/Survey.h"
#include "checks/model/Launch.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <optional>
#include <vector>

namespace indexlint {

/// One thing that a pointer may point to.
struct Target {
  Expr condition;
  ObjectId object;
  Expr offset;
};

/// The paths that have left the statement being evaluated, and wait to be merged back.
struct Departures {
  std::vector<State> breaks;
  std::vector<State> continues;
  std::vector<State> returns;
  std::multimap<int64_t, State> gotos;

  size_t count() const { return breaks.size() + continues.size() + returns.size() + gotos.size(); }
};

struct Frame {
  Routine routine;
  Frame *caller = nullptr;
  SourceRange callRange;
  std::vector<std::optional<ObjectId>> locals;
  std::vector<Expr> registers;
  Departures departures;
  /// Values with a lower id were made before the call.
  uint32_t firstValue = 0;
};

/// A cell, or with no type the whole of an object, that some run of a loop has changed.
struct LoopHint {
  int64_t offset;
  ScalarType type;
};
using LoopHints = llvm::DenseMap<const Variable *, std::vector<LoopHint>>;

/// Runs one entry point symbolically, host and device code alike. Its parts are in Evaluator.cpp
/// (values), Pointers.cpp, Control.cpp, Launches.cpp and Unlaunched.cpp; loops work through the
/// public half.
class Evaluator {
public:
  explicit Evaluator(Survey &survey);

  /// The launches refer to expressions that the evaluator owns.
  std::vector<Launch> runEntry(Routine entry);

  /// Runs a kernel under a launch that stands for any.
  std::vector<Launch> runUnlaunched(Routine kernel);

  Expr evaluate(NodeId id);
  const Node &node(NodeId id) const { return frame->routine->nodes[id]; }
  /// Evaluates a condition, and returns the state where it fails; `state` goes on where it holds.
  State branch(Expr condition);
  /// Grows whenever a path leaves for somewhere other than the next statement.
  size_t departureCount() const { return aborts + frame->departures.count(); }
  Expr unknownOf(ScalarType type, Opacity opacity = Opacity::Unmodelled,
                 llvm::ArrayRef<Expr> operands = {}, llvm::StringRef name = {});
  /// Makes it unknown which barriers, up to `scope`, a thread has passed.
  void blurPhase(Scope scope);
  /// Whether accesses and launches are being collected, so that a loop's body is worth a real run.
  bool isRecording() const { return probeDepth == 0; }
  bool isOverBudget() const;

  ExprPool pool;
  Values values{pool};
  Memory memory{values};
  State state;
  Frame *frame = nullptr;
  /// Above 0 while a loop's body is run only to learn what it changes.
  unsigned probeDepth = 0;
  /// The product of the trip counts of the loops being unrolled.
  unsigned unrollFactor = 1;
  size_t launchesMet = 0;
  llvm::DenseMap<const Node *, LoopHints> loopHints;

private:
  Expr operand(const Node &parent, unsigned position) {
    return evaluate(parent.operands[position]);
  }
  llvm::SmallVector<Expr> operands(const Node &parent, unsigned first = 0);
  std::vector<Expr> unknownArguments(Routine entry);
  Expr constant(const Node &node);
  Expr input(const Node &node);
  Expr property(const Node &node);
  Expr builtin(const Node &node);
  Expr binary(const Node &node);
  Expr cast(const Node &node);
  Expr named(llvm::StringRef name, SourceRange place, Expr value);
  Expr declare(uint32_t local);
  ObjectId global(uint32_t index);
  void initialiseGlobal(ObjectId object, const Global &global);
  Expr functionPointer(Routine routine);

  llvm::SmallVector<Target, 1> targetsOf(Expr pointer);
  Expr advance(Expr pointer, Expr bytes);
  Expr isNull(Expr pointer);
  Expr comparePointers(Operator op, ScalarType type, Expr a, Expr b);
  bool isSharedWithOtherThreads(ObjectId object);
  Expr readDeviceMemory(const Target &target, ScalarType type, const Node &source);
  Expr read(Expr pointer, ScalarType type, const Node &source, llvm::StringRef name);
  void write(Expr pointer, ScalarType type, Expr value);
  void forget(Expr pointer, std::optional<Int> bytes, Filling filling);
  void record(Expr pointer, Int width, AccessKind kind, const Node &source,
              llvm::ArrayRef<Expr> stored = {});
  Expr store(const Node &node);
  Expr atomic(const Node &node);
  void copy(Expr to, Expr from, const Layout &layout, const Node &source);
  void copyBytes(const Node &node);
  void nameFields(Expr pointer, llvm::StringRef name, SourceRange place);

  Expr sequence(const Node &node);
  Expr choose(Expr condition, ScalarType type, llvm::function_ref<Expr()> whenTrue,
              llvm::function_ref<Expr()> whenFalse);
  void runSwitch(const Node &node);
  void arriveAt(const Node &label);
  void leave(std::vector<State> &destination);
  Expr forEachCallee(Expr pointer, ScalarType type,
                     llvm::function_ref<Expr(std::optional<Routine>)> action);
  Expr call(const Node &node);
  bool shouldFollow(Routine callee, size_t argumentCount) const;
  Expr invoke(Routine callee, llvm::ArrayRef<Expr> arguments, ScalarType type, SourceRange place);
  Expr callUnseen(const Node &node, std::optional<Routine> callee, llvm::ArrayRef<Expr> arguments);
  void noteUnseenCode(Company company, llvm::ArrayRef<Expr> arguments);
  std::vector<SourceRange> callStack(const Frame *outermost) const;

  void barrier(const Node &node);
  Phase currentPhase();
  void launch(const Node &node);
  Dim3 readExtent(Expr address, const Node &source);
  std::vector<Expr> unpackArguments(Routine kernel, Expr array, const Node &source);
  void skipWrappers(Routine kernel, Launch &launch);

  void launchKernel(const Node &node, Routine kernel, Launch launch, std::vector<Expr> arguments);
  std::optional<std::string> reasonToSkip(Routine kernel, size_t argumentCount) const;
  void bindArguments(Routine kernel, Launch &launch, std::vector<Expr> &arguments);
  void adoptParentThread(Launch &launch, std::vector<Expr> &arguments);
  void runKernel(Routine kernel, Launch &launch, llvm::ArrayRef<Expr> arguments);
  void describeBuffer(ObjectId object);
  void forgetDeviceMemory();

  Survey &survey;
  std::vector<Launch> launches;
  /// The launch whose kernel is running, if any.
  Launch *running = nullptr;
  const Frame *kernelCaller = nullptr;
  ObjectId phaseObject;
  ObjectId resultObject;
  ObjectId textObject;
  std::optional<ObjectId> dynamicShared;
  llvm::DenseMap<const Global *, ObjectId> globals;
  llvm::StringMap<ObjectId> exportedGlobals;
  std::vector<Routine> routines;
  llvm::DenseMap<const Function *, Expr> functionPointers;
  llvm::DenseMap<const Function *, Expr> optIns;
  std::map<std::pair<ObjectId, Int>, Expr> shapes;
  Expr nothing;
  size_t aborts = 0;
  uint64_t steps = 0;
  uint64_t stepLimit = 0;
  bool startsAtMain = false;
};

} // namespace indexlint
