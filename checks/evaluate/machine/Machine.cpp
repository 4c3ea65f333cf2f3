#include "checks/evaluate/machine/Machine.h"

#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::evaluate {
namespace {

const Variable &phaseVariable() {
  static const Variable variable;
  return variable;
}

int64_t phaseOffset(size_t scope) { return static_cast<int64_t>(scope * kExact.bytes()); }

/// The condition's truth when every call succeeds, if it asks about nothing but their statuses.
std::optional<bool> truthOnSuccess(Expr condition) {
  if (condition.traits() != (Traits::of(SymbolKind::Opaque) | Traits::of(Opacity::Status)))
    return std::nullopt;
  Rewriter succeeding([](Expr node) -> std::optional<Expr> {
    if (!node.has(SymbolKind::Opaque))
      return node;
    return node.is(ExprKind::Symbol) ? std::optional(node.pool().constant(0, node.type()))
                                     : std::nullopt;
  });
  const Expr truth = succeeding(condition);
  return truth.isConstant() ? std::optional(truth.isTrue()) : std::nullopt;
}

} // namespace

void Departures::append(Departures more) {
  for (const auto kind :
       {&Departures::breaks, &Departures::continues, &Departures::returns, &Departures::throws})
    std::ranges::move(more.*kind, std::back_inserter(this->*kind));
  gotos.merge(more.gotos);
}

Machine::Machine(FileRecord &file)
    : file(file), phaseObject(memory.add({}, Filling::Zero)),
      resultObject(memory.add({}, Filling::Uninitialised)),
      textObject(memory.add({}, Filling::Opaque)), nothing(pool.constant(0, kVoid)) {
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
  if (const std::optional<bool> isSuccess = truthOnSuccess(condition))
    return *isSuccess ? chooseByStatus(condition, type, whenTrue, whenFalse)
                      : chooseByStatus(!condition, type, whenFalse, whenTrue);
  State otherwise = branch(condition);
  const auto within = [&](llvm::function_ref<Expr()> arm) {
    branches.push_back(state.path.empty() ? condition : state.path.back());
    const Expr value = arm();
    branches.pop_back();
    return value;
  };
  const Expr first = within(whenTrue);
  State taken = std::exchange(state, std::move(otherwise));
  const Expr second = within(whenFalse);
  return joinBranches(condition, type, first, std::move(taken), second);
}

Expr Machine::joinBranches(Expr condition, ScalarType type, Expr first, State taken, Expr second) {
  Expr result = taken.isLive ? first : second;
  if (taken.isLive && state.isLive && !type.isVoid())
    result = pool.select(condition, first, second);
  state = merge(memory, std::move(taken), std::move(state));
  return result;
}

// A program that gives up on a failure launches nothing more. To drop such a path at once keeps the
// rest as plain as if the call could not fail.
Expr Machine::chooseByStatus(Expr succeeds, ScalarType type, llvm::function_ref<Expr()> onSuccess,
                             llvm::function_ref<Expr()> onFailure) {
  State before = state;
  const size_t abortsBefore = aborts;
  const size_t launchesBefore = launchesMet;
  Departures outer = std::exchange(frame->departures, {});
  state.assume(!succeeds);
  const Expr failure = onFailure();
  Departures left = std::exchange(frame->departures, std::move(outer));
  if (state.isLive || launchesMet != launchesBefore || !left.continues.empty()) {
    frame->departures.append(std::move(left));
    State failed = std::exchange(state, std::move(before));
    state.assume(succeeds);
    const Expr success = onSuccess();
    return joinBranches(!succeeds, type, failure, std::move(failed), success);
  }
  // The caller may yet handle it.
  unseenThrows += left.throws.size();
  for (const State &returning : left.returns)
    if (const Cell *result = memory.contents(returning.store, resultObject).cellAt(0);
        result != nullptr && values.loopDepth == 0)
      frame->failures.emplace_back(!succeeds, result->value);
  aborts = abortsBefore;
  state = std::move(before);
  dropFailedChoices(succeeds);
  return onSuccess();
}

// After `p = allocated ? data : nullptr; if (!p) return;` the pointer is `data`.
void Machine::dropFailedChoices(Expr succeeds) {
  const ExprSet statuses = symbolsOf(succeeds);
  for (const std::optional<ObjectId> local : frame->locals) {
    if (!local)
      continue;
    for (const Cell &cell : memory.contents(state.store, *local).cells) {
      if (!cell.type.isPointer() || !cell.value.is(ExprKind::Select))
        continue;
      if (const std::optional<bool> isFirst = truthOnSuccess(cell.value.operand(0));
          isFirst && symbolsOf(cell.value.operand(0)) == statuses)
        memory.write(state.store, *local,
                     {cell.offset, cell.type, cell.value.operand(*isFirst ? 1 : 2)});
    }
  }
}

void Machine::abort() {
  ++aborts;
  state = State::dead();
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

std::set<uint32_t> Machine::hostFiles() const {
  std::set<uint32_t> files;
  for (const Function *function : hostFunctions)
    files.insert(function->usedFiles.begin(), function->usedFiles.end());
  return files;
}

Expr Machine::unknownOf(ScalarType type, Opacity opacity, llvm::ArrayRef<Expr> operands,
                        llvm::StringRef name) {
  if (type.isVoid())
    return nothing;
  return type.isPointer() ? memory.unknownPointer(Filling::Opaque)
                          : values.opaque(type, opacity, operands, name);
}

Expr Machine::named(llvm::StringRef name, SourceRange place, Expr value, bool isParameter) {
  // Names are for findings, and nothing that a probe computes ends up in one.
  return name.empty() || !value.type().isInteger() || (running != nullptr && !isRecording())
             ? value
             : pool.named(name, place, value, isParameter);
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
  object.isHostOnly = running == nullptr;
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
  setPhase(Phase::kWithoutExchanges, currentPhase()[Scope::Warp]);
}

} // namespace indexlint::evaluate
