#pragma once

#include "checks/evaluate/calls/Preparer.h"
#include "checks/evaluate/calls/UnseenCalls.h"
#include "checks/evaluate/calls/Unwinding.h"
#include "checks/evaluate/launch/HostEffects.h"
#include "checks/evaluate/launch/Launches.h"
#include "checks/evaluate/launch/Summaries.h"
#include "checks/evaluate/loops/LoopProbe.h"
#include "checks/evaluate/memory/Transfers.h"
#include "checks/model/symbolic/Entry.h"

#include <map>

namespace indexlint::evaluate {

/// Runs one entry point symbolically. It evaluates values and branches itself, and hands memory,
/// calls, loops and launches to its parts.
class Evaluator final : Machine {
public:
  using Machine::hostWork;
  using Machine::hostWorkLimit;

  explicit Evaluator(FileRecord &file) : Machine(file) {
    transfers.onReadBack = [this](ObjectId buffer, SourceRange place) {
      launches.noteReadBack(buffer, place);
    };
  }

  /// The launches, and after them the copies, refer to expressions that the evaluator owns.
  std::vector<Launch> runEntry(link::Routine entry, Doubts assumed);
  /// Runs a method on an object that other calls have prepared.
  std::vector<Launch> runPrepared(link::Routine method, const Preparation &preparation);
  Entry describeEntry(link::Routine routine);
  std::vector<Launch> runUnlaunched(link::Routine kernel, LaunchKind kind);

private:
  Expr evaluate(NodeId id) override;

  Expr constant(const Node &node);
  Expr input(const Node &node);
  Expr property(const Node &node);
  Expr builtin(const Node &node);
  Expr binary(const Node &node);
  Expr cast(const Node &node);

  Expr follow(link::Routine callee, llvm::ArrayRef<Expr> arguments, const Node &node);
  Expr call(const Node &node);
  Expr sequence(const Node &node);
  void runSwitch(const Node &node);
  void arriveAt(const Node &label);

  Pointers pointers{*this};
  Subobjects subobjects{*this, pointers};
  Tensors tensors{*this, subobjects};
  Recorder recorder{*this, pointers, subobjects, tensors};
  Transfers transfers{*this, pointers, recorder, subobjects};
  Assumptions assumptions{*this, transfers};
  Calls calls{*this, pointers};
  Globals globals{*this, calls};
  AbsentCode absentCode{*this, pointers, recorder};
  UnseenCalls unseenCalls{*this, pointers, recorder, globals, absentCode};
  Unwinding unwinding{*this};
  Launches launches{*this, pointers, recorder, calls, tensors, assumptions};
  Summaries summaries{*this, pointers, calls, globals, launches};
  HostCopies copies{*this, pointers, recorder};
  LoopHints loopHints;
  /// Only while an entry point is described.
  std::optional<HostEffects> effects;
};

} // namespace indexlint::evaluate
