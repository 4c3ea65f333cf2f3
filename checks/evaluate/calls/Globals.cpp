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

// A variable keeps its initial value if machine.nothing changes it, or if the program has only just
// begun.
void Globals::initialiseGlobal(ObjectId object, const Global &global) {
  const bool isChangeable =
      !global.isConst &&
      (global.isModified || (global.isExported && (!file.linker.outline(file.unit).hasMain ||
                                                   file.linker.unitCount() > 1)));
  if (!global.initialiser ||
      (isChangeable && (!machine.startsAtMain || global.space != MemorySpace::Host)))
    return;
  const size_t unit = frame->routine.unit;
  const llvm::SaveAndRestore outer(state, State{});
  const llvm::SaveAndRestore onHost(running, static_cast<Launch *>(nullptr));
  const llvm::SaveAndRestore uniform(values.isInKernel, false);
  const llvm::SaveAndRestore depth(values.loopDepth, uint16_t{0});
  const llvm::SaveAndRestore keptAborts(machine.aborts);
  calls.invoke({&file.linker.program(unit).functions[*global.initialiser], unit},
               {memory.addressOf(object)}, kVoid, {});
  // Zero is a placeholder for what other code will set, which may be out of sight.
  const Contents &initial = memory.contents(state.store, object);
  if (state.isLive &&
      (global.isConst || !isZeroed(initial) || (!isChangeable && !global.isExported)))
    memory[object].initial = &initial;
}

ObjectId Globals::global(uint32_t index) {
  const Global &global = file.linker.program(frame->routine.unit).globals[index];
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
  if (global.variable.bytes)
    object.bytes = pool.constant(*global.variable.bytes);
  const ObjectId id =
      memory.add(object, global.space == MemorySpace::Host ? Filling::Parameter : Filling::Opaque);
  globals[&global] = id;
  if (isJoined)
    exportedGlobals[global.linkName] = id;
  initialiseGlobal(id, global);
  return id;
}

} // namespace indexlint::evaluate
