#include "checks/evaluate/memory/Fences.h"

#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::evaluate {
namespace {

/// Keeps whatever `begin` is made of out of the result, where the offset was reached by adding.
Expr distanceFrom(Expr begin, Expr offset) {
  if (offset == begin)
    return constantBeside(begin, 0);
  if (offset.is(Operator::Add) && offset.type() == kExact && offset.id() > begin.id())
    return distanceFrom(begin, offset.operand(0)) + offset.operand(1);
  return offset - begin;
}

bool contains(Expr whole, llvm::function_ref<bool(Expr)> isPart) {
  bool isFound = false;
  walk(whole, [&](Expr node) {
    isFound |= isPart(node);
    return !isFound && !node.is(ExprKind::Symbol);
  });
  return isFound;
}

} // namespace

Expr Fences::add(Expr address, Entry entry) {
  entry.outer = fenceOf(address);
  entry.offset = address.operand(0);
  entries.push_back(entry);
  return pool.address(address.index(), address.operand(0), pool.constant(entries.size()));
}

Expr Fences::fence(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const auto kind = static_cast<FenceKind>(node.detail);
  // Only what a kernel does is judged, and the host's arrays are never a kernel's.
  if (running == nullptr || !machine.isRecording())
    return given[0];
  return pointers.mapAddresses(given[0], [&](Expr address) {
    return add(address, {kind, kind == FenceKind::Axis ? given[1] : address.operand(0),
                         given.back(), node.text, node.range, static_cast<unsigned>(node.value)});
  });
}

const Fences::Entry *Fences::carvingOf(uint32_t fence) const {
  return fence != 0 && entries[fence - 1].kind == FenceKind::Carving ? &entries[fence - 1]
                                                                     : nullptr;
}

Expr Fences::carve(Expr pointer, llvm::StringRef name, SourceRange place) {
  if (!pointer.is(ExprKind::Address) || pointer.index() != machine.dynamicShared || name.empty() ||
      values.loopDepth != 0)
    return pointer;
  const Expr offset = pointer.operand(0);
  const Entry *parent = carvingOf(fenceOf(pointer));
  const Expr parentBegin = parent != nullptr ? parent->first : pool.constant(0);
  if ((parent == nullptr && fenceOf(pointer) != 0) || offset == parentBegin || offset.isFalse() ||
      offset.influences().hasAny(Traits::varying()))
    return pointer;
  return add(pool.address(pointer.index(), offset),
             {FenceKind::Carving, offset, parentBegin, name, place});
}

// An arena hands out a place that it works out from a cursor, and moves the cursor on by what it is
// asked for. The slice ends where the next one would begin.
Expr Fences::boundSlice(Expr result, const Store &before, uint32_t firstValue, SourceRange place) {
  if (!result.is(ExprKind::Address) || fenceOf(result) != 0 || running != nullptr ||
      !machine.isRecording() || memory[result.index()].isHostOnly)
    return result;
  const Expr begin = result.operand(0);
  const auto numberIn = [&](const Cell &cell) {
    return cell.value.is(ExprKind::Address) && cell.value.index() == result.index()
               ? cell.value.operand(0)
               : cell.value;
  };
  const auto isParameter = [&](Expr node) {
    return node.is(ExprKind::Named) && node.index() != 0 && node.id() >= firstValue;
  };
  for (const auto &[object, old, contents] : memory.changes(before, state.store)) {
    for (const Cell &cell : old.cells) {
      const Cell *changed = contents.cellAt(cell.offset);
      if (changed == nullptr || !numberIn(cell).type().isInteger())
        continue;
      const Expr cursor = numberIn(cell);
      const Expr next = numberIn(*changed);
      const auto isCursor = [&](Expr node) { return node == cursor; };
      const auto isRequest = [&](Expr node) {
        return isParameter(node) && node.operand(0) != cursor;
      };
      if (!next.core().is(Operator::Add) || next == cursor || !contains(begin, isCursor) ||
          !contains(next, isCursor) || !contains(next, isRequest))
        continue;
      // A bare constant is shared by all its uses, so it can only be told apart as the whole.
      if (cursor.is(ExprKind::Constant) && begin != cursor)
        continue;
      Rewriter advanced([&](Expr node) -> std::optional<Expr> {
        if (node == cursor)
          return next;
        return node.id() < cursor.id() || node.is(ExprKind::Symbol) ? std::optional(node)
                                                                    : std::nullopt;
      });
      return add(result, {FenceKind::Slice, begin, advanced(begin) - begin, {}, place});
    }
  }
  return result;
}

void Fences::describe(const Target &target, Access &access) {
  // A pointer that has moved on from an element is no longer bound by that element's indices.
  const bool isAtElement = target.fence != 0 && entries[target.fence - 1].offset == target.offset;
  for (uint32_t fence = target.fence; fence != 0; fence = entries[fence - 1].outer) {
    const Entry &entry = entries[fence - 1];
    const Expr first = machine.settled(entry.first);
    const Expr second = machine.settled(entry.second);
    if (entry.kind == FenceKind::Carving)
      access.carving = Carving{first, second, entry.name, entry.origin};
    else if (entry.kind != FenceKind::Axis || isAtElement)
      access.fences.insert(
          access.fences.begin(),
          {entry.kind, entry.kind == FenceKind::Axis ? first : distanceFrom(first, target.offset),
           second, entry.name, entry.origin, entry.axis});
  }
}

} // namespace indexlint::evaluate
