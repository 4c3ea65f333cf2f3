#include "checks/evaluate/calls/Calls.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

constexpr unsigned kDeepestCall = 48;
constexpr unsigned kDeepestRecursion = 2;

bool isOwnMemory(const Object &object) {
  return object.global == nullptr && object.bytes &&
         (object.space == MemorySpace::Host || object.space == MemorySpace::Local);
}

} // namespace

Expr Calls::functionPointer(link::Routine routine) {
  const auto [entry, isNew] = functionPointers.try_emplace(routine.function);
  if (isNew) {
    entry->second = pool.function(static_cast<uint32_t>(routines.size()));
    routines.push_back(routine);
  }
  return entry->second;
}

Expr Calls::forEachCallee(Expr pointer, ScalarType type,
                          llvm::function_ref<Expr(std::optional<link::Routine>)> action) {
  if (pointer.is(ExprKind::Select)) {
    return machine.choose(
        pointer.operand(0), type, [&] { return forEachCallee(pointer.operand(1), type, action); },
        [&] { return forEachCallee(pointer.operand(2), type, action); });
  }
  if (pointer.isFalse() || !state.isLive) {
    ++machine.aborts;
    state = State::dead();
    return machine.unknownOf(type);
  }
  return action(pointer.is(ExprKind::Function) ? std::optional(routineAt(pointer)) : std::nullopt);
}

Expr Calls::call(const Node &node) {
  const Expr pointer = machine.operand(node, 0);
  const llvm::SmallVector<Expr> arguments = machine.operands(node, 1);
  return forEachCallee(pointer, node.type, [&](std::optional<link::Routine> callee) {
    if (callee && machine.isRecording() && machine.node(node.operands[0]).op != Op::Function)
      file.reachedFreely.insert(callee->function);
    return callee && shouldFollow(*callee, arguments.size())
               ? invoke(*callee, arguments, node.type, node.range)
               : callUnseen(node, callee, arguments);
  });
}

bool Calls::shouldFollow(link::Routine callee, size_t argumentCount) const {
  if (callee->definition != Definition::Here || argumentCount < callee->parameters.size())
    return false;
  unsigned depth = 0;
  unsigned recursion = 0;
  for (const Frame *active = frame; active != nullptr; active = active->caller) {
    ++depth;
    recursion += active->routine.function == callee.function ? 1 : 0;
  }
  // A launcher that is passed over becomes an entry point of its own, with a fresh budget.
  if (depth >= kDeepestCall || recursion >= kDeepestRecursion || machine.isOverBudget())
    return false;
  return file.paths.leadsToLaunch(*callee.function) || callee.unit == file.unit ||
         !file.linker.callsOf(callee).hasLaunch;
}

Expr Calls::invoke(link::Routine callee, llvm::ArrayRef<Expr> arguments, ScalarType type,
                   SourceRange place) {
  if (machine.isRecording())
    file.entered.insert(callee.function);
  Frame inner{callee, frame, place, {}, {}, {}, pool.size()};
  inner.locals.resize(callee->locals.size());
  inner.registers.resize(callee->registerCount, machine.nothing);
  const llvm::SaveAndRestore current(frame, &inner);
  const std::vector<Expr> entryPath = state.path;
  const size_t abortsBefore = machine.aborts;
  for (const auto [local, parameter] : llvm::enumerate(callee->parameters)) {
    const Variable &variable = callee->locals[local];
    Expr argument = arguments[local];
    if (argument.type().isPointer() != parameter.type.isPointer() || argument.type().isVoid())
      argument = machine.unknownOf(parameter.type);
    pointers.write(machine.declare(static_cast<uint32_t>(local)), parameter.type,
                   machine.named(variable.name, variable.range, argument));
    if (parameter.isDim3 && !variable.name.empty())
      pointers.nameFields(argument, variable.name, variable.range);
  }

  machine.evaluate(callee->body);
  machine.leave(inner.departures.returns);
  for (State &returning : inner.departures.returns) {
    for (const std::optional<ObjectId> local : inner.locals) {
      if (local)
        Memory::erase(returning.store, *local);
    }
  }
  state = merge(memory, std::move(inner.departures.returns));
  if (state.isLive && machine.aborts == abortsBefore && inner.departures.gotos.empty())
    state.path = entryPath;
  const Cell *result = memory.contents(state.store, machine.resultObject).cellAt(0);
  Memory::erase(state.store, machine.resultObject);
  return result != nullptr && result->type == type ? result->value : machine.unknownOf(type);
}

Expr Calls::callUnseen(const Node &node, std::optional<link::Routine> callee,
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
  const auto cooperation = static_cast<Cooperation>(node.detail);
  if (cooperation != Cooperation::None)
    recorder.noteUnseenCode(cooperation, arguments);
  llvm::SmallVector<Expr> numbers;
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const Parameter *parameter = callee && position < (*callee)->parameters.size()
                                     ? &(*callee)->parameters[position]
                                     : nullptr;
    // A closure, an iterator or a tuple of references lets the callee at what it points to.
    for (const Target &target : pointers.targetsOf(argument)) {
      for (const Cell &cell : memory.contents(state.store, target.object).cells) {
        if (cell.value.is(ExprKind::Address) && isOwnMemory(memory[cell.value.index()]))
          pointers.forget(cell.value, std::nullopt, filling);
      }
    }
    if (!argument.type().isPointer())
      numbers.push_back(argument);
    else if (parameter == nullptr || parameter->isWritable)
      pointers.forget(argument, parameter != nullptr ? parameter->targetBytes : std::nullopt,
                      isUnderContract(argument) ? Filling::External : filling);
  }
  if (running != nullptr && callee && cooperation == Cooperation::None) {
    // It works alone, so it can touch no more than it is pointed to.
    for (const auto [parameter, argument] : llvm::zip((*callee)->parameters, arguments)) {
      if (parameter.targetBytes)
        recorder.record(argument, *parameter.targetBytes,
                        parameter.isWritable ? AccessKind::Write : AccessKind::Read, node);
      else if (parameter.isWritable &&
               llvm::any_of(pointers.targetsOf(argument), [&](const Target &target) {
                 return pointers.isSharedWithOtherThreads(target.object);
               }))
        recorder.noteUnseenCode(cooperation, arguments);
    }
    return machine.unknownOf(node.type, Opacity::Unmodelled, numbers);
  }
  if (running != nullptr) {
    machine.blurPhase(Scope::Block);
    return machine.unknownOf(node.type, Opacity::Exchanged, numbers);
  }
  for (const auto &[id, contents] : isLibrary ? Store() : state.store) {
    if (const Global *global = memory[id].global;
        global != nullptr && (global->isExported || !isOutOfSight))
      memory.fill(state.store, id, {}, std::nullopt, filling);
  }
  if (node.type.isPointer())
    return memory.unknownPointer(filling, node.text);
  if (!isOutOfSight || !node.type.isInteger() || node.type.isBool())
    return machine.unknownOf(node.type, Opacity::Unmodelled,
                             isLibrary ? llvm::ArrayRef<Expr>() : numbers);
  return values.unknown(SymbolKind::External, node.type, node.text);
}

std::vector<Expr> Calls::unknownArguments(link::Routine entry) {
  std::vector<Expr> arguments;
  for (const auto [parameter, variable] : llvm::zip(entry->parameters, entry->locals)) {
    if (parameter.type.isPointer())
      arguments.push_back(memory.unknownPointer(
          machine.startsAtMain ? Filling::Opaque : Filling::Parameter, variable.name));
    else if (parameter.type.isFloat())
      arguments.push_back(values.opaque(parameter.type));
    else if (machine.startsAtMain)
      arguments.push_back(values.unknown(SymbolKind::ArgumentCount, kInt32, "", {}, {1, 4096}));
    else
      arguments.push_back(values.unknown(SymbolKind::Parameter, parameter.type, variable.name));
  }
  return arguments;
}

} // namespace indexlint::evaluate
