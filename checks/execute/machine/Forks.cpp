#include "checks/execute/code/Flow.h"
#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

constexpr int64_t kRegistersPerStep = 2;

llvm::MutableArrayRef<Word> registersOf(Thread &thread) {
  return {thread.locals(), thread.frames.back().code->registerCount};
}

} // namespace

Word Machine::merged(Word first, Word second) {
  const uint32_t marks = (first.marks | second.marks) & ((1U << kMarkBits) - 1) & ~kUnset;
  if (first.bits == second.bits && !first.isGarbage() && !second.isGarbage())
    return {first.bits, marks};
  if ((marks & kUnknown) == 0 && regionOf(first.bits) == regionOf(second.bits) &&
      memory.find(first.bits) != nullptr)
    return {first.bits, marks | kAdrift};
  for (const Word each : {first, second})
    if ((each.marks & kUnknown) == 0)
      memory.markStray(each.bits);
  return {0, marks | kUnknown};
}

void Machine::branchOnUnknown(Thread &thread, const Instruction &branch) {
  Bytecode &code = *thread.frames.back().code;
  const Instruction *target = &code.instructions[branch.value];
  isUncertain = true;
  if (watcher) {
    const Word tested = thread.locals()[branch.a];
    if (thread.guessedUntil == nullptr)
      thread.guessedUntil = joinOf(code, branch);
    if (tested.isGarbage() && watcher->isAlone) {
      useGarbage(thread, *branch.node, tested);
    } else if (tested.isGarbage() && thread.misledUntil == nullptr) {
      thread.misleading = tested;
      thread.misledUntil = joinOf(code, branch);
    }
    if ((tested.bits != 0) == (branch.plainCode() == Code::JumpIf))
      thread.next = target;
    return;
  }
  if (grid != nullptr && (thread.locals()[branch.a].marks & kPolled) != 0) {
    goBlind(thread);
    hasPolled = true;
  }
  // The host is taken to pass its checks, and to go round a loop of launches once.
  if (grid == nullptr && !thread.isInDoubt() && target->mayLaunch != thread.next->mayLaunch &&
      branch.plainCode() != Code::Tire &&
      (!branch.isInLoop || assumedInLoops.insert(&branch).second)) {
    hasAssumedBranch = true;
    thread.next = target->mayLaunch ? target : thread.next;
    return;
  }
  const llvm::MutableArrayRef<Word> registers = registersOf(thread);
  fuel -= static_cast<int64_t>(registers.size()) / kRegistersPerStep;
  const auto earlier = llvm::find_if(thread.forks, [&](const Fork &fork) {
    return fork.branch == &branch && fork.depth == thread.frames.size();
  });
  if (earlier == thread.forks.end()) {
    thread.forks.push_back(
        {.branch = &branch,
         .join = joinOf(code, branch),
         .depth = thread.frames.size(),
         .arm = ++arms,
         .losses = memory.losses,
         .tested = branch.plainCode() != Code::Tire ? registers.data()[branch.a] : Word(),
         .atBranch = registers.vec()});
    return;
  }
  // A loop has come round. It is run again until that loses nothing more.
  for (auto [before, now] : llvm::zip_equal(earlier->atBranch, registers)) {
    const Word both = merged(before, now);
    earlier->isToBeRepeated |= (both.marks & kNotKnown) != (before.marks & kNotKnown);
    before = both;
  }
  earlier->isToBeRepeated |= earlier->losses != memory.losses;
  endArm(thread);
}

Word Machine::joined(const Fork &fork, Word first, Word second) {
  const Word both = merged(first, second);
  if (fork.tested.isGarbage())
    return fork.tested;
  // Where the data is the run's to choose, it may as well take the arm that leaves garbage.
  if (choices && (fork.tested.marks & kChosen) != 0 && first.isGarbage() != second.isGarbage())
    return first.isGarbage() ? first : second;
  return both;
}

bool Machine::arriveAtJoin(Thread &thread, const Instruction &join) {
  Fork &fork = thread.forks.back();
  if (fork.join != &join || fork.depth != thread.frames.size())
    return false;
  const llvm::MutableArrayRef<Word> registers = registersOf(thread);
  fuel -= static_cast<int64_t>(registers.size()) / kRegistersPerStep;
  if (fork.atJoin.empty())
    fork.atJoin = registers.vec();
  else
    for (auto [before, now] : llvm::zip_equal(fork.atJoin, registers))
      if (before.bits != now.bits || before.marks != now.marks)
        before = joined(fork, before, now);
  endArm(thread);
  return true;
}

void Machine::endArm(Thread &thread) {
  for (; thread.isInDoubt(); thread.forks.pop_back()) {
    Fork &fork = thread.forks.back();
    while (thread.frames.size() > fork.depth)
      leave(thread);
    const bool isAgain = fork.isInSecondArm && std::exchange(fork.isToBeRepeated, false);
    if (!fork.isInSecondArm || isAgain) {
      llvm::copy(fork.atBranch, thread.locals());
      fork.arm = ++arms;
      fork.isInSecondArm = !isAgain;
      fork.losses = isAgain ? memory.losses : fork.losses;
      thread.next = isAgain ? std::next(fork.branch)
                            : &thread.frames.back().code->instructions[fork.branch->value];
      return;
    }
    if (!fork.atJoin.empty()) {
      llvm::copy(fork.atJoin, thread.locals());
      thread.next = fork.join;
      return thread.forks.pop_back();
    }
  }
  isAbandoned = true;
}

void Machine::abort(Thread &thread, const Node &node) {
  isUncertain |= node.op == Op::Goto;
  if (thread.isInDoubt()) {
    hasAssumedBranch |= grid == nullptr;
    return endArm(thread);
  }
  // A failed assertion in a kernel ends the program too.
  hasHalted = !watcher;
  end(thread);
}

} // namespace indexlint::execute
