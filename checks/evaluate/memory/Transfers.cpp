#include "checks/evaluate/memory/Transfers.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::evaluate {
namespace {

constexpr Int kLargestFollowedCopy = 4096;

} // namespace

Expr Transfers::allocate(const Node &node) {
  Object object;
  object.name = node.text;
  object.space = static_cast<MemorySpace>(node.detail);
  object.bytes = machine.operand(node, 0);
  object.origin = node.range;
  object.isIndirect = running != nullptr;
  const ObjectId allocated = memory.add(object, Filling::Opaque);
  Memory::put(state.store, allocated, *memory[allocated].initial);
  return memory.addressOf(allocated);
}

Expr Transfers::load(const Node &node) {
  const Expr pointer = machine.operand(node, 0);
  recorder.record(pointer, node.type.bytes(), AccessKind::Read, node);
  return pointers.read(pointer, node.type, node, node.text);
}

Expr Transfers::store(const Node &node) {
  const Expr pointer = machine.operand(node, 0);
  Expr value = machine.operand(node, 1);
  if (!state.isLive || node.type.isVoid())
    return value;
  if (value.type().isPointer() != node.type.isPointer() || value.type().isVoid())
    value = machine.unknownOf(node.type);
  recorder.record(pointer, node.type.bytes(), AccessKind::Write, node, {value});
  if (value.is(ExprKind::Address) && memory[value.index()].name.empty())
    memory[value.index()].name = node.text;
  pointers.write(pointer, node.type, machine.named(node.text, node.range, value));
  return value;
}

Expr Transfers::atomic(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  recorder.record(given[0], node.value, AccessKind::Atomic, node,
                  llvm::ArrayRef(given).drop_front());
  return machine.unknownOf(node.type, Opacity::Polled, given);
}

void Transfers::copy(Expr to, Expr from, const Layout &layout, const Node &source) {
  if (!state.isLive)
    return;
  recorder.record(from, layout.bytes, AccessKind::Read, source);
  llvm::SmallVector<Expr> leaves;
  for (const Layout::Leaf &leaf : layout.leaves)
    leaves.push_back(pointers.read(pointers.advance(from, pool.constant(leaf.offset)), leaf.type,
                                   source, pool.keep(source.text + leaf.name)));
  llvm::SmallVector<Expr> stored = leaves;
  if (!layout.isComplete) {
    stored.push_back(values.opaque(kInt32, Opacity::Carried, {from}));
    pointers.forget(to, layout.bytes, Filling::Opaque);
  }
  recorder.record(to, layout.bytes, AccessKind::Write, source, stored);
  for (const auto [leaf, value] : llvm::zip(layout.leaves, leaves))
    pointers.write(pointers.advance(to, pool.constant(leaf.offset)), leaf.type, value);
}

void Transfers::copyBytes(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const Expr to = given[0];
  const Expr from = given[1];
  if (!state.isLive)
    return;
  if (!given[2].isConstant() || given[2].value() > kLargestFollowedCopy) {
    recorder.noteUnseenCode(Cooperation::None, given);
    pointers.forget(to, std::nullopt, Filling::Opaque);
    return;
  }
  const Int bytes = given[2].value();
  recorder.record(from, bytes, AccessKind::Read, node);
  recorder.record(to, bytes, AccessKind::Write, node,
                  {values.opaque(kInt32, Opacity::Carried, {from})});
  if (!from.is(ExprKind::Address) || !from.operand(0).isConstant() ||
      pointers.isSharedWithOtherThreads(from.index())) {
    pointers.forget(to, bytes, Filling::Opaque);
    return;
  }
  const Int begin = from.operand(0).value();
  const Contents &original = memory.contents(state.store, from.index());
  const bool isParameter =
      original.regionAt(static_cast<int64_t>(begin)).filling == Filling::Parameter;
  pointers.forget(to, bytes, isParameter ? Filling::Parameter : Filling::Opaque);
  for (const Cell &cell : original.cells) {
    if (begin <= cell.offset && cell.end() <= begin + bytes)
      pointers.write(pointers.advance(to, pool.constant(cell.offset - begin)), cell.type,
                     cell.value);
  }
}

} // namespace indexlint::evaluate
