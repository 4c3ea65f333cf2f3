#include "checks/evaluate/Evaluator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>

namespace indexlint {
namespace {

constexpr unsigned kDeepestCall = 48;
constexpr unsigned kDeepestRecursion = 2;

bool mayLaunch(const Function &function) {
  return llvm::any_of(function.nodes, [](const Node &node) { return node.op == Op::Launch; });
}

bool isOwnMemory(const Object &object) {
  return object.global == nullptr && object.bytes &&
         (object.space == MemorySpace::Host || object.space == MemorySpace::Local);
}

} // namespace

Expr Evaluator::sequence(const Node &node) {
  Expr last = nothing;
  for (const NodeId step : node.operands) {
    last = evaluate(step);
    if (!state.isLive && frame->departures.gotos.empty())
      return node.type.isVoid() ? nothing : pool.constant(0, node.type);
  }
  return last;
}

State Evaluator::branch(Expr condition) {
  State otherwise = condition.isTrue() ? State::dead() : state;
  otherwise.assume(!condition);
  state.assume(condition);
  return otherwise;
}

Expr Evaluator::choose(Expr condition, ScalarType type, llvm::function_ref<Expr()> whenTrue,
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

void Evaluator::leave(std::vector<State> &destination) {
  if (state.isLive)
    destination.push_back(std::exchange(state, State::dead()));
}

void Evaluator::arriveAt(const Node &label) {
  const auto [first, last] = frame->departures.gotos.equal_range(label.value);
  std::vector<State> arriving;
  for (auto &entry : llvm::make_range(first, last))
    arriving.push_back(std::move(entry.second));
  frame->departures.gotos.erase(first, last);
  leave(arriving);
  state = merge(memory, std::move(arriving));
  operand(label, 0);
}

void Evaluator::runSwitch(const Node &node) {
  const Expr selector = operand(node, 0);
  const std::vector<Expr> entryPath = state.path;
  const size_t departuresBefore = departureCount();
  std::vector<State> outerBreaks = std::exchange(frame->departures.breaks, {});

  std::vector<State> entries;
  for (const NodeId id : llvm::drop_begin(node.operands)) {
    Expr matches = pool.boolean(false);
    for (const Expr constant : operands(this->node(id), 1))
      matches = matches || equal(selector, constant);
    entries.push_back(branch(!matches));
  }
  State unmatched = std::exchange(state, State::dead());
  for (const auto [id, entry] : llvm::zip(llvm::drop_begin(node.operands), entries)) {
    state = merge(memory, std::move(state), std::move(entry));
    if (this->node(id).detail != 0)
      state = merge(memory, std::move(state), std::exchange(unmatched, State::dead()));
    operand(this->node(id), 0);
  }
  std::vector<State> exits = std::exchange(frame->departures.breaks, std::move(outerBreaks));
  leave(exits);
  exits.push_back(std::move(unmatched));
  state = merge(memory, std::move(exits));
  if (state.isLive && departureCount() == departuresBefore)
    state.path = entryPath;
}

Expr Evaluator::forEachCallee(Expr pointer, ScalarType type,
                              llvm::function_ref<Expr(std::optional<Routine>)> action) {
  if (pointer.is(ExprKind::Select)) {
    return choose(
        pointer.operand(0), type, [&] { return forEachCallee(pointer.operand(1), type, action); },
        [&] { return forEachCallee(pointer.operand(2), type, action); });
  }
  if (pointer.isFalse() || !state.isLive) {
    ++aborts;
    state = State::dead();
    return unknownOf(type);
  }
  return action(pointer.is(ExprKind::Function) ? std::optional(routines[pointer.index()])
                                               : std::nullopt);
}

bool Evaluator::shouldFollow(Routine callee, size_t argumentCount) const {
  if (callee->definition != Definition::Here || argumentCount < callee->parameters.size())
    return false;
  unsigned depth = 0;
  unsigned recursion = 0;
  for (const Frame *active = frame; active != nullptr; active = active->caller) {
    ++depth;
    recursion += active->routine.function == callee.function ? 1 : 0;
  }
  // A launcher that is passed over becomes an entry point of its own, with a fresh budget.
  if (depth >= kDeepestCall || recursion >= kDeepestRecursion || isOverBudget())
    return false;
  return survey.calls.leadsToLaunch(*callee.function) || callee.unit == survey.unit ||
         !mayLaunch(*callee.function);
}

Expr Evaluator::call(const Node &node) {
  const Expr pointer = operand(node, 0);
  const llvm::SmallVector<Expr> arguments = operands(node, 1);
  return forEachCallee(pointer, node.type, [&](std::optional<Routine> callee) {
    if (callee && isRecording() && this->node(node.operands[0]).op != Op::Function)
      survey.reachedFreely.insert(callee->function);
    return callee && shouldFollow(*callee, arguments.size())
               ? invoke(*callee, arguments, node.type, node.range)
               : callUnseen(node, callee, arguments);
  });
}

Expr Evaluator::invoke(Routine callee, llvm::ArrayRef<Expr> arguments, ScalarType type,
                       SourceRange place) {
  if (isRecording())
    survey.entered.insert(callee.function);
  Frame inner{callee, frame, place, {}, {}, {}, pool.size()};
  inner.locals.resize(callee->locals.size());
  inner.registers.resize(callee->registerCount, nothing);
  const llvm::SaveAndRestore current(frame, &inner);
  const std::vector<Expr> entryPath = state.path;
  const size_t abortsBefore = aborts;
  for (const auto [local, parameter] : llvm::enumerate(callee->parameters)) {
    const Variable &variable = callee->locals[local];
    Expr argument = arguments[local];
    if (argument.type().isPointer() != parameter.type.isPointer() || argument.type().isVoid())
      argument = unknownOf(parameter.type);
    write(declare(static_cast<uint32_t>(local)), parameter.type,
          named(variable.name, variable.range, argument));
    if (parameter.isDim3 && !variable.name.empty())
      nameFields(argument, variable.name, variable.range);
  }

  evaluate(callee->body);
  leave(inner.departures.returns);
  for (State &returning : inner.departures.returns) {
    for (const std::optional<ObjectId> local : inner.locals) {
      if (local)
        Memory::erase(returning.store, *local);
    }
  }
  state = merge(memory, std::move(inner.departures.returns));
  if (state.isLive && aborts == abortsBefore && inner.departures.gotos.empty())
    state.path = entryPath;
  const Cell *result = memory.contents(state.store, resultObject).cellAt(0);
  Memory::erase(state.store, resultObject);
  return result != nullptr && result->type == type ? result->value : unknownOf(type);
}

void Evaluator::noteUnseenCode(Company company, llvm::ArrayRef<Expr> arguments) {
  if (running == nullptr)
    return;
  running->runsUnseenCode = true;
  Traits known = company == Company::Any ? Traits::coordinates() : Traits();
  if (company == Company::Block)
    known = Traits::of(SymbolKind::ThreadIdx);
  for (const Expr value : llvm::concat<const Expr>(arguments, std::as_const(state.path))) {
    known |= value.influences();
    for (const Target &target : targetsOf(value)) {
      for (const Cell &cell : memory.contents(state.store, target.object).cells)
        known |= cell.value.influences();
    }
  }
  running->unseenCoordinates |= known & Traits::coordinates();
}

Expr Evaluator::callUnseen(const Node &node, std::optional<Routine> callee,
                           llvm::ArrayRef<Expr> arguments) {
  // Code that is in sight but was not followed is nobody's contract: what it yields is just opaque.
  const bool isOutOfSight = !callee || (*callee)->definition == Definition::Elsewhere ||
                            (*callee)->definition == Definition::Library;
  const bool isLibrary = callee && (*callee)->definition == Definition::Library;
  const Filling filling = isOutOfSight && running == nullptr ? Filling::External : Filling::Opaque;
  // What was somebody else's to choose before the call is so afterwards too.
  const auto isUnderContract = [&](Expr pointer) {
    if (running != nullptr || !pointer.is(ExprKind::Address))
      return false;
    const Contents &contents = memory.contents(state.store, pointer.index());
    return contents.cells.empty() && llvm::all_of(contents.regions, [](const Region &region) {
             return region.filling == Filling::Parameter || region.filling == Filling::External;
           });
  };
  const auto company = static_cast<Company>(node.detail);
  if (company != Company::None)
    noteUnseenCode(company, arguments);
  llvm::SmallVector<Expr> numbers;
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const Parameter *parameter = callee && position < (*callee)->parameters.size()
                                     ? &(*callee)->parameters[position]
                                     : nullptr;
    // A closure, an iterator or a tuple of references lets the callee at what it points to.
    for (const Target &target : targetsOf(argument)) {
      for (const Cell &cell : memory.contents(state.store, target.object).cells) {
        if (cell.value.is(ExprKind::Address) && isOwnMemory(memory[cell.value.index()]))
          forget(cell.value, std::nullopt, filling);
      }
    }
    if (!argument.type().isPointer())
      numbers.push_back(argument);
    else if (parameter == nullptr || parameter->isWritable)
      forget(argument, parameter != nullptr ? parameter->targetBytes : std::nullopt,
             isUnderContract(argument) ? Filling::External : filling);
  }
  if (running != nullptr && callee && company == Company::None) {
    // It works alone, so it can touch no more than it is pointed to.
    for (const auto [parameter, argument] : llvm::zip((*callee)->parameters, arguments)) {
      if (parameter.targetBytes)
        record(argument, *parameter.targetBytes,
               parameter.isWritable ? AccessKind::Write : AccessKind::Read, node);
      else if (parameter.isWritable && llvm::any_of(targetsOf(argument), [&](const Target &target) {
                 return isSharedWithOtherThreads(target.object);
               }))
        noteUnseenCode(company, arguments);
    }
    return unknownOf(node.type, Opacity::Unmodelled, numbers);
  }
  if (running != nullptr) {
    blurPhase(Scope::Block);
    return unknownOf(node.type, Opacity::Exchanged, numbers);
  }
  for (const auto &[id, contents] : isLibrary ? Store() : state.store) {
    if (const Global *global = memory[id].global;
        global != nullptr && (global->isExported || !isOutOfSight))
      memory.fill(state.store, id, {}, std::nullopt, filling);
  }
  if (node.type.isPointer())
    return memory.unknownPointer(filling, node.text);
  if (!isOutOfSight || !node.type.isInteger() || node.type.isBool())
    return unknownOf(node.type, Opacity::Unmodelled, isLibrary ? llvm::ArrayRef<Expr>() : numbers);
  return values.unknown(SymbolKind::External, node.type, node.text);
}

std::vector<SourceRange> Evaluator::callStack(const Frame *outermost) const {
  std::vector<SourceRange> calls;
  for (const Frame *active = frame; active != outermost; active = active->caller) {
    if (active->callRange.isValid())
      calls.push_back(active->callRange);
  }
  std::ranges::reverse(calls);
  return calls;
}

} // namespace indexlint
