#include "checks/evaluate/launch/HostEffects.h"

#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {

bool HostEffects::isOfCaller(ObjectId object) {
  const Object &described = memory[object];
  return object != machine.textObject && described.elementBytes != kHandle &&
         (!described.bytes || described.tensor);
}

void HostEffects::noteTransfer(const Node &node, llvm::ArrayRef<Expr> area) {
  if (!isActive())
    return;
  for (const Pointee &target : pointers.targetsOf(area[0]))
    if (isOfCaller(target.object))
      entry.transfers.push_back(copies.describe(node, target, area[1]));
}

void HostEffects::noteUnseenCall(const Node &node, const Function *callee,
                                 llvm::ArrayRef<Expr> arguments) {
  if (!isActive())
    return;
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const bool isConstant = callee != nullptr && position < callee->parameters.size() &&
                            !callee->parameters[position].isWritable;
    const Objects given = pointeesOf(argument);
    for (const ObjectId object : memory.reachableFrom(state.store, given))
      if (isOfCaller(object))
        entry.handOvers.push_back(
            {node.range, callee != nullptr ? llvm::StringRef(callee->name) : "", object,
             memory[object].name, callee != nullptr && callee->definition == Definition::Library,
             // A constant tensor or struct still leads to elements that can be written.
             !isConstant || !given.contains(object) ||
                 callee->parameters[position].targetBytes.has_value(),
             llvm::is_contained({2, 4, 8, 16}, memory[object].elementBytes)});
  }
}

void HostEffects::noteStore(Expr pointer, bool isByRuntime) {
  if (!isActive())
    return;
  for (const ObjectId object : pointeesOf(pointer)) {
    const auto writesIt = [&](const Launch &copy) {
      return copy.transfer.isWrite && copy.transfer.buffer == object;
    };
    if (isOfCaller(object) && (!isByRuntime || llvm::none_of(entry.transfers, writesIt)))
      entry.storedByHost.emplace(object, memory[object].name);
  }
}

void HostEffects::finish() {
  for (Launch &copy : entry.transfers) {
    std::optional<Rewriter> settling = tensors.settle(copy.facts);
    const llvm::SaveAndRestore current(machine.settling, settling ? &*settling : nullptr);
    const llvm::SaveAndRestore described(running, &copy);
    for (Expr &fact : copy.facts)
      fact = machine.settled(fact);
    copy.transfer.offset = machine.settled(copy.transfer.offset);
    copy.transfer.bytes = machine.settled(copy.transfer.bytes);
    recorder.describeBuffer(copy.transfer.buffer);
  }
}

} // namespace indexlint::evaluate
