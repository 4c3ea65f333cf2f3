#include "checks/evaluate/calls/Unwinding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {

State Unwinding::cleanedUp(const Node &node, State leaving) {
  if (!leaving.isLive)
    return leaving;
  // The calls that clean up must not take the place of a result that is on its way out.
  const Contents &result = memory.contents(leaving.store, machine.resultObject);
  Memory::erase(leaving.store, machine.resultObject);
  const llvm::SaveAndRestore current(state, std::move(leaving));
  machine.operand(node, 1);
  if (state.isLive && !result.cells.empty())
    Memory::put(state.store, machine.resultObject, result);
  return std::move(state);
}

Expr Unwinding::runFinally(const Node &node) {
  Departures outer = std::exchange(frame->departures, {});
  const Expr value = machine.operand(node, 0);
  Departures left = std::exchange(frame->departures, std::move(outer));
  for (std::vector<State> *kind : {&left.breaks, &left.continues, &left.returns, &left.throws})
    if (State leaving = cleanedUp(node, merge(memory, std::exchange(*kind, {}))); leaving.isLive)
      kind->push_back(std::move(leaving));
  for (State &leaving : llvm::make_second_range(left.gotos))
    leaving = cleanedUp(node, std::move(leaving));
  frame->departures.append(std::move(left));
  state = cleanedUp(node, state);
  return value;
}

void Unwinding::runThrow() {
  if (machine.tryDepth == 0)
    machine.abort();
  else
    machine.leave(frame->departures.throws);
}

State Unwinding::interrupted(State entry, const Departures &left, ObjectId firstInnerObject) {
  const Store start = entry.store;
  for (const State &end : llvm::concat<const State>(llvm::ArrayRef(state), left.breaks,
                                                    left.continues, left.returns, left.throws))
    for (const Change &change : memory.changes(start, end.store))
      if (change.object != machine.resultObject &&
          (change.object < firstInnerObject || memory[change.object].isPreexisting))
        memory.fill(entry.store, change.object, {}, std::nullopt, Filling::Opaque);
  return entry;
}

void Unwinding::runTry(const Node &node) {
  const ObjectId firstInnerObject = memory.objectCount();
  const size_t unseenBefore = machine.unseenThrows;
  State entry = machine.branch(!values.opaque(kBool));
  Departures outer = std::exchange(frame->departures, {});
  {
    const llvm::SaveAndRestore inside(machine.tryDepth, machine.tryDepth + 1);
    machine.operand(node, 0);
  }
  Departures left = std::exchange(frame->departures, std::move(outer));
  if (machine.unseenThrows != unseenBefore)
    left.throws.push_back(interrupted(std::move(entry), left, firstInnerObject));
  State thrown = merge(memory, std::exchange(left.throws, {}));
  frame->departures.append(std::move(left));

  // Types are not followed, so any handler may be the one.
  std::vector<State> ends{std::exchange(state, std::move(thrown))};
  const bool mayPassOn = node.detail == 0 && machine.tryDepth > 0;
  for (unsigned handler = 1; handler < node.operands.size() && state.isLive; ++handler) {
    const bool isLast = handler + 1 == node.operands.size() && !mayPassOn;
    State uncaught = machine.branch(isLast ? pool.boolean(true) : values.opaque(kBool));
    machine.operand(node, handler);
    ends.push_back(std::exchange(state, std::move(uncaught)));
  }
  machine.leave(frame->departures.throws);
  state = merge(memory, std::move(ends));
}

} // namespace indexlint::evaluate
