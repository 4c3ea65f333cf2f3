#include "checks/evaluate/memory/Assumptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {

void Assumptions::assume(const Node &node) {
  const auto kind = static_cast<Assumption>(node.detail);
  if (kind == Assumption::OfObject)
    return assumeOfObject(node);
  if (running == nullptr && machine.isRecording())
    kind == Assumption::Extent ? assumeExtent(node) : assumeCondition(node);
}

// A caller in sight that only passes a value on leaves the promise to its own callers. What it
// works out itself is there to be checked.
bool Assumptions::comesFromOutOfSight(llvm::ArrayRef<Expr> parts) const {
  bool isPassedOn = true;
  walk(parts, [&](Expr part) {
    if (part.id() >= frame->firstValue && !part.is(ExprKind::Symbol))
      return true;
    const Expr given = part.core();
    isPassedOn &= given.isConstant() || given.is(ExprKind::Address) ||
                  (given.is(ExprKind::Symbol) &&
                   given.has(Traits::contractual() | Traits::of(SymbolKind::Opaque)));
    return false;
  });
  return isPassedOn || isWithinObject;
}

void Assumptions::assumeCondition(const Node &node) {
  const Expr condition = machine.operand(node, 0);
  if (!state.isLive || condition.isTrue())
    return;
  // A false one must not end the path, or nothing would be left to report it.
  if (isWithinObject || condition.isFalse())
    return lasting.push_back({condition, node.text});
  if (!comesFromOutOfSight(condition))
    return;
  origins[condition] = node.text;
  state.assume(condition);
}

void Assumptions::assumeExtent(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  if (!given[0].is(ExprKind::Address) || memory[given[0].index()].bytes)
    return;
  const Expr offset = given[0].operand(0);
  if (isWithinObject)
    stated.push_back({given[0].index(), offset + given[1], {}, std::nullopt});
  else if (offset.isConstant(0) && comesFromOutOfSight(given[1]))
    stated.push_back({given[0].index(), given[1], state.path,
                      std::pair(frame->routine.function, frame->firstValue)});
}

void Assumptions::assumeOfObject(const Node &node) {
  const Expr address = machine.operand(node, 0);
  if (running != nullptr || !machine.isRecording() || !address.is(ExprKind::Address) ||
      !address.operand(0).isConstant())
    return;
  // What code in sight has stored is known better than the facts know it.
  const Int offset = address.operand(0).value();
  const Contents &held = memory.contents(state.store, address.index());
  const Filling filling = held.regionAt(static_cast<int64_t>(offset)).filling;
  const Node &facts = machine.node(node.operands[1]);
  if (!held.cells.empty() || filling == Filling::Zero || filling == Filling::Uninitialised ||
      !visited.emplace(&held, offset, machine.node(facts.operands[0]).text).second)
    return;
  const llvm::SaveAndRestore before(state);
  const llvm::SaveAndRestore within(isWithinObject, true);
  const llvm::SaveAndRestore prefix(transfers.namePrefix, llvm::StringRef(node.text));
  machine.operand(node, 1);
}

void Assumptions::addFacts(Launch &launch) const {
  launch.statedFacts = lasting;
  for (const StatedFact &fact : lasting)
    launch.facts.push_back(fact.condition);
  for (const Expr condition : state.path)
    if (const auto origin = origins.find(condition); origin != origins.end())
      launch.statedFacts.push_back({condition, origin->second});
}

bool Assumptions::isInForce(const Extent &extent) const {
  const Frame *active = frame;
  while (active != nullptr &&
         extent.call != std::pair(active->routine.function, active->firstValue))
    active = active->caller;
  return (!extent.call || active != nullptr) &&
         llvm::equal(extent.path, llvm::ArrayRef(state.path).take_front(extent.path.size()));
}

// The outermost function says what the callers give. Those that it calls only say what they need.
std::map<ObjectId, Expr> Assumptions::extents() const {
  std::map<ObjectId, const Extent *> outermost;
  std::map<ObjectId, Expr> sizes;
  for (const Extent &extent : stated) {
    if (!isInForce(extent) ||
        outermost.try_emplace(extent.buffer, &extent).first->second->call != extent.call)
      continue;
    const Expr bytes = machine.settled(extent.bytes);
    if (const auto [size, isNew] = sizes.try_emplace(extent.buffer, bytes);
        !isNew && !isSameFormula(size->second, bytes))
      size->second = pool.binary(Operator::Max, kExact, size->second, bytes);
  }
  return sizes;
}

} // namespace indexlint::evaluate
