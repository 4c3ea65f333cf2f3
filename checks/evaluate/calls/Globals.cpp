#include "checks/evaluate/calls/Globals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

bool isZeroed(const Contents &contents) {
  return llvm::all_of(contents.cells,
                      [](const Cell &cell) { return cell.value.isFalse() || cell.type.isFloat(); });
}

} // namespace

// A variable keeps its initial value if nothing changes it, or if the program has only just
// begun.
void Globals::initialiseGlobal(size_t unit, uint32_t index, ObjectId object) {
  const Program &program = file.linker.program(unit);
  const Global &global = program.globals[index];
  if (unit == startedUnit ? llvm::is_contained(program.startup, index)
                          : file.facts.writersOf(unit)[index].runAtStartUp)
    return;
  const bool isChangeable =
      !global.isConst &&
      (global.isModified || (global.isExported && (!file.linker.outline(file.unit).hasMain ||
                                                   file.linker.unitCount() > 1)));
  if (!global.initialiser ||
      (isChangeable && (!machine.startsAtMain || global.space != MemorySpace::Host)))
    return;
  const llvm::SaveAndRestore outsideTry(machine.tryDepth, 0U);
  const llvm::SaveAndRestore outer(state, State{});
  const llvm::SaveAndRestore onHost(running, static_cast<Launch *>(nullptr));
  const llvm::SaveAndRestore uniform(values.isInKernel, false);
  const llvm::SaveAndRestore depth(values.loopDepth, uint16_t{0});
  const llvm::SaveAndRestore keptAborts(machine.aborts);
  calls.invoke({&program.functions[*global.initialiser], unit}, {memory.addressOf(object)}, kVoid,
               {});
  // Zero is a placeholder for what other code will set, which may be out of sight.
  const Contents &initial = memory.contents(state.store, object);
  if (state.isLive &&
      (global.isConst || !isZeroed(initial) ||
       ((!isChangeable || file.facts.writersOf(unit)[index].runAtStartUp) && !global.isExported)))
    // What it points to, such as a vector's elements, was made with it.
    for (const ObjectId part :
         memory.reachableFrom(state.store, pointeesOf(memory.addressOf(object))))
      if (part == object || (global.isConst && part > object && memory[part].global == nullptr)) {
        memory[part].initial = &memory.contents(state.store, part);
        memory[part].isPreexisting = true;
      }
}

ObjectId Globals::global(size_t unit, uint32_t index) {
  const Global &global = file.linker.program(unit).globals[index];
  if (global.isDynamicShared && machine.dynamicShared) {
    if (Object &shared = memory[*machine.dynamicShared]; shared.global == nullptr) {
      shared.name = global.variable.name;
      shared.global = &global;
    }
    return *machine.dynamicShared;
  }
  if (const auto known = globals.find(&global); known != globals.end())
    return known->second;
  const bool isJoined = global.isExported && !global.linkName.empty();
  if (const auto known = exportedGlobals.find(global.linkName);
      isJoined && known != exportedGlobals.end())
    return globals[&global] = known->second;

  Object object;
  object.name = global.variable.name;
  object.space = global.space;
  object.origin = global.variable.range;
  object.variable = &global.variable;
  object.global = &global;
  object.isPreexisting = true;
  object.isHostOnly = global.space == MemorySpace::Host && !global.isConst && global.isModified;
  if (global.variable.bytes)
    object.bytes = pool.constant(*global.variable.bytes);
  const ObjectId id =
      memory.add(object, global.space == MemorySpace::Host ? Filling::Parameter : Filling::Opaque);
  globals[&global] = id;
  if (global.space == MemorySpace::Global || global.space == MemorySpace::Constant)
    machine.deviceGlobals.push_back(id);
  if (isJoined)
    exportedGlobals[global.linkName] = id;
  initialiseGlobal(unit, index, id);
  return id;
}

void Globals::startUp(link::Routine main) {
  const Program &program = file.linker.program(main.unit);
  startedUnit = main.unit;
  for (const uint32_t index : program.startup)
    calls.invoke({&program.functions[*program.globals[index].initialiser], main.unit},
                 {memory.addressOf(global(main.unit, index))}, kVoid, {});
}

void Globals::forgetWrittenIn(size_t unit, std::optional<link::Routine> callee) {
  const Program &program = file.linker.program(unit);
  const bool isLibrary = callee && (*callee)->definition == Definition::Library;
  const bool isInSight = callee && !isLibrary && (*callee)->definition != Definition::Elsewhere;
  // What is running already is taken not to be entered again.
  const auto mayRun = [&](uint32_t function) {
    for (const Frame *active = frame; active != nullptr; active = active->caller)
      if (active->routine.function == &program.functions[function])
        return false;
    return true;
  };
  for (const auto [index, variable, writers] :
       llvm::enumerate(program.globals, file.facts.writersOf(unit))) {
    if (variable.isConst || variable.space == MemorySpace::Shared ||
        (!variable.initialiser && !globals.contains(&variable)))
      continue;
    const bool isOpen = variable.isExported && !isLibrary;
    if (!isOpen && llvm::none_of(writers.indirect, mayRun) &&
        (isLibrary || llvm::none_of(writers.exported, mayRun)) &&
        !(isInSight && callee->unit == unit && writers.includes(file.linker.indexOf(*callee))))
      continue;
    if (const ObjectId id = global(unit, index); memory.isKnown(state.store, id))
      memory.fill(state.store, id, {}, std::nullopt,
                  isOpen && !isInSight ? Filling::External : Filling::Opaque);
  }
}

void Globals::forgetAll() {
  std::set<ObjectId> changeable;
  for (const auto [variable, id] : globals)
    if (!variable->isConst && (variable->isModified || variable->isExported))
      changeable.insert(id);
  for (const ObjectId id : changeable)
    memory.fill(state.store, id, {}, std::nullopt,
                memory[id].space == MemorySpace::Host ? Filling::Parameter : Filling::Opaque);
}

void Globals::forgetWrittenBy(std::optional<link::Routine> callee) {
  llvm::SmallSetVector<size_t, 4> units;
  units.insert(file.unit);
  if (callee)
    units.insert(callee->unit);
  for (const Frame *active = frame; active != nullptr; active = active->caller)
    units.insert(active->routine.unit);
  for (const size_t unit : units)
    forgetWrittenIn(unit, callee);
}

} // namespace indexlint::evaluate
