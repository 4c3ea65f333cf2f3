#include "checks/evaluate/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::evaluate {
namespace {

constexpr uint64_t kStepsPerEntry = 3'000'000;

const Variable &phaseVariable() {
  static const Variable variable;
  return variable;
}

int64_t phaseOffset(size_t scope) { return static_cast<int64_t>(scope * kExact.bytes()); }

} // namespace

Machine::Machine(FileRecord &file)
    : file(file), phaseObject(memory.add({}, Filling::Zero)),
      resultObject(memory.add({}, Filling::Uninitialised)),
      textObject(memory.add({}, Filling::Opaque)), nothing(pool.constant(0, kVoid)),
      stepLimit(kStepsPerEntry) {
  memory[phaseObject].variable = &phaseVariable();
}

llvm::SmallVector<Expr> Machine::operands(const Node &parent, unsigned first) {
  llvm::SmallVector<Expr> evaluated;
  for (const NodeId id : llvm::drop_begin(parent.operands, first))
    evaluated.push_back(evaluate(id));
  return evaluated;
}

State Machine::branch(Expr condition) {
  State otherwise = condition.isTrue() ? State::dead() : state;
  otherwise.assume(!condition);
  state.assume(condition);
  return otherwise;
}

Expr Machine::choose(Expr condition, ScalarType type, llvm::function_ref<Expr()> whenTrue,
                     llvm::function_ref<Expr()> whenFalse) {
  if (condition.isConstant() || !state.isLive)
    return condition.isTrue() ? whenTrue() : whenFalse();
  State otherwise = branch(condition);
  const Expr first = whenTrue();
  State taken = std::exchange(state, std::move(otherwise));
  const Expr second = whenFalse();
  Expr result = taken.isLive ? first : second;
  if (taken.isLive && state.isLive && !type.isVoid())
    result = pool.select(condition, first, second);
  state = merge(memory, std::move(taken), std::move(state));
  return result;
}

void Machine::leave(std::vector<State> &destination) {
  if (state.isLive)
    destination.push_back(std::exchange(state, State::dead()));
}

std::vector<SourceRange> Machine::callStack(const Frame *outermost) const {
  std::vector<SourceRange> calls;
  for (const Frame *active = frame; active != outermost; active = active->caller) {
    if (active->callRange.isValid())
      calls.push_back(active->callRange);
  }
  std::ranges::reverse(calls);
  return calls;
}

Expr Machine::unknownOf(ScalarType type, Opacity opacity, llvm::ArrayRef<Expr> operands,
                        llvm::StringRef name) {
  if (type.isVoid())
    return nothing;
  return type.isPointer() ? memory.unknownPointer(Filling::Opaque)
                          : values.opaque(type, opacity, operands, name);
}

Expr Machine::named(llvm::StringRef name, SourceRange place, Expr value) {
  // Names are for findings, and nothing that a probe computes ends up in one.
  return name.empty() || !value.type().isInteger() || (running != nullptr && !isRecording())
             ? value
             : pool.named(name, place, value);
}

Expr Machine::declare(uint32_t local) {
  const Variable &variable = frame->routine->locals[local];
  if (const std::optional<ObjectId> previous = frame->locals[local])
    Memory::erase(state.store, *previous);
  Object object;
  object.name = variable.name;
  object.space = running != nullptr ? MemorySpace::Local : MemorySpace::Host;
  object.origin = variable.range;
  object.variable = &variable;
  if (variable.bytes)
    object.bytes = pool.constant(*variable.bytes);
  const ObjectId id = memory.add(object, Filling::Uninitialised);
  Memory::put(state.store, id, *memory[id].initial);
  frame->locals[local] = id;
  return memory.addressOf(id);
}

Phase Machine::currentPhase() {
  Phase phase;
  for (const auto [scope, count] : llvm::enumerate(phase.counts))
    count = memory.read(phaseObject, memory.contents(state.store, phaseObject), phaseOffset(scope),
                        kExact);
  return phase;
}

void Machine::setPhase(size_t level, Expr count) {
  memory.write(state.store, phaseObject, {phaseOffset(level), kExact, count});
}

void Machine::blurPhase(Scope scope) {
  for (size_t level = 0; level <= static_cast<size_t>(scope); ++level)
    setPhase(level, values.opaque(kExact));
}

} // namespace indexlint::evaluate
