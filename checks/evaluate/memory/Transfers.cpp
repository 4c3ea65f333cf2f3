#include "checks/evaluate/memory/Transfers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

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
  object.path = state.path;
  object.isIndirect = running != nullptr;
  object.isHostOnly = running == nullptr && object.space == MemorySpace::Host;
  object.isOnDeviceAlone = (node.value & kOnDeviceAlone) != 0;
  if (!object.isHostOnly) {
    Object flag;
    flag.space = MemorySpace::Local;
    flag.isPreexisting = true;
    object.freedFlag = memory.add(flag, Filling::Zero);
  }
  const ObjectId allocated = memory.add(object, Filling::Opaque);
  Memory::put(state.store, allocated, *memory[allocated].initial);
  if (object.freedFlag && node.value == 0)
    memory.fill(state.store, allocated, {}, std::nullopt, Filling::Opaque);
  return memory.addressOf(allocated);
}

void Transfers::free(const Node &node) {
  for (const Pointee &target : pointers.targetsOf(machine.operand(node, 0))) {
    if (const std::optional<ObjectId> flag = memory[target.object].freedFlag) {
      const Expr wasFreed = memory.read(state.store, *flag, pool.constant(0), kBool, {});
      memory.write(state.store, *flag, {0, kBool, wasFreed || target.condition});
      memory[target.object].freedAt = node.range;
    }
  }
}

Expr Transfers::pin(const Node &node) {
  const Expr pointer = machine.operand(node, 0);
  for (const ObjectId object : pointeesOf(pointer))
    memory[object].isHostOnly = false;
  return node.type.isVoid() ? machine.nothing : pointers.mapAddresses(pointer, [&](Expr address) {
    return pool.address(address.index(), address.operand(0));
  });
}

void Transfers::grow(const Node &node) {
  for (const ObjectId id : pointeesOf(machine.operand(node, 0)))
    if (Object &object = memory[id]; object.bytes && !std::exchange(object.hasGrown, true))
      object.bytes = pool.symbol({.name = {}, .range = {}}, kUInt64);
}

void Transfers::keep(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const Objects holders = pointeesOf(given.front());
  for (const Expr value : llvm::drop_begin(given)) {
    memory.markEscaped(state.store, value);
    for (const ObjectId holder : holders)
      llvm::append_range(memory[holder].kept, pointeesOf(value));
  }
}

Expr Transfers::load(const Node &node) {
  const Expr pointer = machine.operand(node, 0);
  recorder.record(pointer, node.type.bytes(), AccessKind::Read, node);
  const Expr value = pointers.read(
      pointer, node.type, node, namePrefix.empty() ? node.text : pool.keep(namePrefix + node.text));
  if (node.type.isPointer())
    for (const ObjectId target : pointeesOf(value))
      if (memory[target].elementBytes == 0)
        memory[target].elementBytes = node.value;
  return value;
}

Expr Transfers::store(const Node &node) {
  const Expr pointer = machine.operand(node, 0);
  Expr value = machine.operand(node, 1);
  if (!state.isLive || node.type.isVoid())
    return value;
  if (value.type().isPointer() != node.type.isPointer() || value.type().isVoid())
    value = machine.unknownOf(node.type);
  recorder.record(pointer, node.type.bytes(), AccessKind::Write, node, {value});
  if (onStore)
    onStore(pointer, false);
  if (value.is(ExprKind::Address) && memory[value.index()].name.empty())
    memory[value.index()].name = node.text;
  pointers.write(pointer, node.type,
                 node.type.isPointer() ? subobjects.carve(value, node.text, node.range)
                                       : machine.named(node.text, node.range, value));
  return value;
}

Expr Transfers::atomic(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  recorder.record(given[0], node.value, AccessKind::Atomic, node,
                  llvm::ArrayRef(given).drop_front());
  for (const Pointee &target : pointers.targetsOf(given[0]))
    if (memory.isKnown(state.store, target.object) || machine.kernelWrites != nullptr)
      pointers.forget(pool.address(target.object, target.offset), node.value, Filling::Opaque);
  return machine.unknownOf(node.type, Opacity::Polled, given);
}

void Transfers::losePointersIn(Expr source) {
  for (const ObjectId object : pointeesOf(source))
    for (const Cell &cell : memory.contents(state.store, object).cells)
      memory.markEscaped(state.store, cell.value);
}

void Transfers::copy(Expr to, Expr from, const Layout &layout, const Node &source) {
  if (!state.isLive)
    return;
  if (onStore)
    onStore(to, false);
  if (layout.isGuessed)
    for (const Expr end : {to, from})
      pointers.noteGuessedOffsets(end);
  recorder.record(from, layout.bytes, AccessKind::Read, source);
  llvm::SmallVector<Expr> leaves;
  for (const Layout::Leaf &leaf : layout.leaves)
    leaves.push_back(pointers.read(pointers.advance(from, pool.constant(leaf.offset)), leaf.type,
                                   source, pool.keep(source.text + leaf.name)));
  llvm::SmallVector<Expr> stored = leaves;
  if (!layout.isComplete) {
    stored.push_back(values.opaque(kInt32, Opacity::Carried, {from}));
    copyCells(to, from, layout.bytes);
  }
  recorder.record(to, layout.bytes, AccessKind::Write, source, stored);
  llvm::SmallVector<Cell> cells;
  for (const auto [leaf, value] : llvm::zip(layout.leaves, leaves))
    cells.push_back({static_cast<int64_t>(leaf.offset), leaf.type, value});
  if (!cells.empty())
    pointers.writeAll(to, cells);
}

bool Transfers::spansObject(Expr pointer, Expr bytes) {
  if (!pointer.is(ExprKind::Address) || !pointer.operand(0).isConstant(0))
    return false;
  const std::optional<Expr> whole = memory[pointer.index()].bytes;
  return whole && isSameFormula(*whole, bytes);
}

void Transfers::fill(const Node &node) {
  const llvm::SmallVector<Expr> area = machine.operands(node);
  const auto filling = static_cast<Filling>(node.detail);
  if (onStore)
    onStore(area[0], true);
  if (running != nullptr && node.range.isValid() &&
      llvm::any_of(pointeesOf(area[0]),
                   [&](ObjectId id) { return pointers.isSharedWithOtherThreads(id); })) {
    recorder.noteUnseenCode(Cooperation::None, area);
    recorder.blindSpot(node.range, BoundsVerdict::LibraryCode);
  }
  if (area[1].isConstant())
    return pointers.forget(area[0], area[1].value(), filling);
  // Without a size it is all the rest that is filled. That is too much to take for zeros.
  const bool isSized = machine.node(node.operands[1]).op != Op::Unknown;
  pointers.forget(area[0], std::nullopt,
                  filling == Filling::Zero && isSized && !spansObject(area[0], area[1])
                      ? Filling::Opaque
                      : filling);
}

void Transfers::copyBytes(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const Expr to = given[0];
  const Expr from = given[1];
  if (!state.isLive)
    return;
  if (onStore)
    onStore(to, true);
  if (running == nullptr && machine.isRecording() && spansObject(from, given[2]))
    onReadBack(from.index(), node.range);
  if (!given[2].isConstant() || given[2].value() > kLargestFollowedCopy) {
    recorder.noteUnseenCode(Cooperation::None, given);
    if (running != nullptr) {
      // Its two ends stand for the rest.
      const llvm::SaveAndRestore whole(state);
      state.assume(given[2] > 0);
      for (const Expr offset : {pool.constant(0), given[2] - 1}) {
        recorder.record(pointers.advance(from, offset), 1, AccessKind::Read, node);
        recorder.record(pointers.advance(to, offset), 1, AccessKind::Write, node,
                        {values.opaque(kInt32, Opacity::Carried, {from})});
      }
    }
    losePointersIn(from);
    pointers.forget(to, std::nullopt, Filling::Opaque);
    return;
  }
  const Int bytes = given[2].value();
  recorder.record(from, bytes, AccessKind::Read, node);
  recorder.record(to, bytes, AccessKind::Write, node,
                  {values.opaque(kInt32, Opacity::Carried, {from})});
  copyCells(to, from, bytes);
}

void Transfers::copyCells(Expr to, Expr from, Int bytes) {
  if (bytes == 0)
    return;
  if (!from.is(ExprKind::Address) || !from.operand(0).isConstant() ||
      pointers.isSharedWithOtherThreads(from.index())) {
    losePointersIn(from);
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
