#include "checks/evaluate/calls/AbsentCode.h"

#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {

Expr AbsentCode::make(Expr number, Expr pointer) {
  Object object;
  object.space = MemorySpace::Local;
  object.bytes = pool.constant(kAbsentNumberOffset + kInt64.bytes());
  object.isPreexisting = true;
  const ObjectId id = memory.add(object, Filling::Opaque);
  Store filled;
  memory.write(filled, id, {0, kPointer, pointer});
  memory.write(filled, id, {kAbsentNumberOffset, kInt64, number});
  memory[id].initial = &memory.contents(filled, id);
  return memory.addressOf(id);
}

Expr AbsentCode::value(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const auto kind = static_cast<AbsentKind>(node.detail);
  std::vector<uint64_t> key{static_cast<uint64_t>(node.value)};
  llvm::SmallVector<Expr> numbers;
  uint16_t depth = 0;
  for (const Expr operand : given) {
    const bool isAddress = operand.is(ExprKind::Address);
    const Expr number = (isAddress ? operand.operand(0) : operand).core();
    llvm::append_values(key, isAddress ? operand.index() + 1 : 0, number.isConstant(),
                        number.isConstant() ? static_cast<uint64_t>(number.value()) : number.id());
    depth = std::max(depth, number.loopDepth());
    if (!number.type().isPointer())
      numbers.push_back(number);
  }
  // In a kernel a call may ask which thread it is, and so may a name that the host has not used.
  const bool mayKnowThread =
      kind == AbsentKind::Call || (kind == AbsentKind::Name && !known.contains(key));
  if (running != nullptr && (mayKnowThread || kind == AbsentKind::Element)) {
    recorder.noteUnseenCode(mayKnowThread ? Cooperation::AnyThreads : Cooperation::None, given);
    if (kind != AbsentKind::Name)
      recorder.blindSpot(node.range, BoundsVerdict::AbsentCode);
    if (kind == AbsentKind::Call)
      machine.blurPhase(Scope::Block);
  }
  if (running != nullptr &&
      (mayKnowThread || kind == AbsentKind::Element || traitsOf(given).hasAny(Traits::perThread())))
    return make(values.opaque(kInt64, Opacity::Unmodelled, numbers, node.text),
                memory.unknownPointer(Filling::Opaque, node.text));

  const auto [entry, isNew] = known.try_emplace(std::move(key));
  if (!isNew) {
    memory.noteStale(memory[entry->second.index()].initial->cellAt(kAbsentNumberOffset)->value);
    return entry->second;
  }
  const llvm::SaveAndRestore invariant(values.loopDepth, std::min(depth, values.loopDepth));
  const llvm::SaveAndRestore uniform(values.isInKernel, false);
  return entry->second = make(values.unknown(SymbolKind::External, kInt64, node.text),
                              memory.unknownPointer(Filling::External, node.text));
}

// What a call is to fill in has not been computed before: it is unset, or set to a constant.
void AbsentCode::mention(Expr address, Expr bytes) {
  if (!address.is(ExprKind::Address) || !address.operand(0).isConstant() || !bytes.isConstant() ||
      pointers.isSharedWithOtherThreads(address.index()))
    return;
  const Interval area{address.operand(0).value(), address.operand(0).value() + bytes.value() - 1};
  const Contents &held = memory.contents(state.store, address.index());
  llvm::SmallVector<Cell> computed;
  llvm::copy_if(held.cells, std::back_inserter(computed), [&](const Cell &cell) {
    return area.contains(cell.offset) && !cell.value.isConstant();
  });
  const Filling beneath = held.regionAt(static_cast<int64_t>(area.lo)).filling;
  memory.distrust(held);
  for (const Cell &cell : held.cells)
    if (area.contains(cell.offset) && cell.value.isConstant())
      memory.fill(state.store, address.index(), Interval::point(cell.offset), cell.type.bytes(),
                  Filling::External);
  if (beneath == Filling::Uninitialised || beneath == Filling::Zero)
    memory.fill(state.store, address.index(), Interval::point(area.lo), bytes.value(),
                Filling::External);
  for (const Cell &cell : computed) {
    memory.write(state.store, address.index(), cell);
    if (cell.type.isInteger())
      memory.noteStale(cell.value);
  }
}

void AbsentCode::believe(Expr condition) {
  if (condition.isConstant())
    return;
  memory.noteStale(condition);
  state.assume(condition);
  ++machine.aborts;
}

} // namespace indexlint::evaluate
