#include "checks/evaluate/calls/Calls.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

constexpr unsigned kDeepestCall = 512;
constexpr unsigned kDeepestRecursion = 2;
/// Where constants alone decide that it goes on.
constexpr unsigned kDeepestCertainRecursion = 32;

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
    machine.abort();
    return machine.unknownOf(type);
  }
  return action(pointer.is(ExprKind::Function) ? std::optional(routineAt(pointer)) : std::nullopt);
}

bool Calls::shouldFollow(link::Routine callee, size_t argumentCount) const {
  if (callee->definition != Definition::Here || argumentCount < callee->parameters.size() ||
      (callee->differsOnHost && running == nullptr))
    return false;
  unsigned depth = 0;
  unsigned recursion = 0;
  bool isCertain = true;
  for (const Frame *active = frame; active != nullptr; active = active->caller) {
    ++depth;
    if (active->routine.function == callee.function) {
      ++recursion;
      isCertain = isCertain && active->pathLength == state.path.size();
    }
  }
  // A launcher that is passed over becomes an entry point of its own, with a fresh budget.
  if (depth >= kDeepestCall ||
      recursion >= (isCertain ? kDeepestCertainRecursion : kDeepestRecursion) ||
      machine.isOverBudget())
    return false;
  return file.paths.leadsToLaunch(*callee.function) || callee.unit == file.unit ||
         !file.linker.callsOf(callee).hasLaunch;
}

Expr Calls::invoke(link::Routine callee, llvm::ArrayRef<Expr> arguments, ScalarType type,
                   SourceRange place) {
  if (machine.isRecording())
    file.entered.insert(callee.function);
  if (running != nullptr && callee.unit != running->kernelUnitIndex &&
      !llvm::is_contained(running->helperUnits, file.linker.outline(callee.unit).file))
    running->helperUnits.push_back(file.linker.outline(callee.unit).file);
  Doubts &doubts = running != nullptr ? running->doubts : machine.doubts;
  if (callee->guess != Guess::None)
    doubts |= callee->guess == Guess::Types ? Doubt::AssumedTypes : Doubt::AssumedNumbers;
  const size_t functionsBefore = machine.hostFunctions.size();
  const size_t launchesBefore = machine.launchesMet;
  if (running != nullptr)
    running->usedFiles.insert(callee->usedFiles.begin(), callee->usedFiles.end());
  else
    machine.hostFunctions.insert(callee.function);
  Frame inner{callee, frame, place, {}, {}, {}, pool.size(), state.path.size()};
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
    // Without a prototype, a call passes its own idea of the type.
    else if (argument.type().isInteger() && argument.type() != kExact && parameter.type.isInteger())
      argument = pool.cast(parameter.type, argument);
    pointers.write(machine.declare(static_cast<uint32_t>(local)), parameter.type,
                   machine.named(variable.name, variable.range, argument, /*isParameter=*/true));
    if (parameter.isDim3 && !variable.name.empty())
      pointers.nameFields(argument, variable.name, variable.range, /*isParameter=*/true);
  }

  machine.evaluate(callee->body);
  while (machine.launchesMet != launchesBefore && machine.hostFunctions.size() > functionsBefore)
    machine.hostFunctions.pop_back();
  machine.leave(inner.departures.returns);
  for (State &returning : llvm::concat<State>(inner.departures.returns, inner.departures.throws)) {
    for (const std::optional<ObjectId> local : inner.locals) {
      if (local)
        Memory::erase(returning.store, *local);
    }
  }
  state = merge(memory, std::move(inner.departures.returns));
  if (state.isLive && machine.aborts == abortsBefore && inner.departures.gotos.empty() &&
      inner.departures.throws.empty())
    state.path = entryPath;
  if (!inner.departures.throws.empty())
    inner.caller->departures.throws.push_back(merge(memory, std::move(inner.departures.throws)));
  const Cell *result = memory.contents(state.store, machine.resultObject).cellAt(0);
  Memory::erase(state.store, machine.resultObject);
  if (result == nullptr || result->type != type)
    return machine.unknownOf(type);
  Expr value = result->value;
  // Only a status or a flag is worth the doubt that this casts on it.
  const bool isStatus =
      type.isBool() || value.isConstant(0) || value.has(Traits::of(Opacity::Status));
  for (const auto &[fails, failure] : llvm::reverse(inner.failures))
    if (isStatus && type.isInteger() && failure.type() == type)
      value = pool.select(fails, failure, value);
  return value;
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
