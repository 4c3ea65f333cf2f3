#include "checks/evaluate/memory/Subobjects.h"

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

Expr Subobjects::add(Expr address, Entry entry) {
  entry.outer = subobjectOf(address);
  entry.offset = address.operand(0);
  entries.push_back(entry);
  return pool.address(address.index(), address.operand(0), pool.constant(entries.size()));
}

Expr Subobjects::subobject(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const auto kind = static_cast<SubobjectKind>(node.detail);
  // Only what a kernel does is judged, and the host's arrays are never a kernel's.
  if (running == nullptr || !machine.isRecording())
    return given[0];
  return pointers.mapAddresses(given[0], [&](Expr address) {
    return add(address, {kind, kind == SubobjectKind::Axis ? given[1] : address.operand(0),
                         given.back(), node.text, node.range, static_cast<unsigned>(node.value)});
  });
}

const Subobjects::Entry *Subobjects::carvingOf(uint32_t subobject) const {
  return subobject != 0 && entries[subobject - 1].kind == SubobjectKind::Carving
             ? &entries[subobject - 1]
             : nullptr;
}

Expr Subobjects::carve(Expr pointer, llvm::StringRef name, SourceRange place) {
  if (!pointer.is(ExprKind::Address) || pointer.index() != machine.dynamicShared || name.empty() ||
      values.loopDepth != 0)
    return pointer;
  const Expr offset = pointer.operand(0);
  const Entry *parent = carvingOf(subobjectOf(pointer));
  const Expr parentBegin = parent != nullptr ? parent->first : pool.constant(0);
  if ((parent == nullptr && subobjectOf(pointer) != 0) || offset == parentBegin ||
      offset.isFalse() || offset.influences().hasAny(Traits::varying()))
    return pointer;
  return add(pool.address(pointer.index(), offset),
             {SubobjectKind::Carving, offset, parentBegin, name, place});
}

// An arena hands out a place that it works out from a cursor, and moves the cursor on by what it is
// asked for. The slice ends where the next one would begin.
Expr Subobjects::boundSlice(Expr result, const Store &before, uint32_t firstValue,
                            SourceRange place) {
  if (!result.is(ExprKind::Address) || subobjectOf(result) != 0 || running != nullptr ||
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
      // At the start of the arena, a pointer's offset is the request alone, and no sum.
      if (cell.value == result && begin.isConstant(0) && next != changed->value &&
          contains(next, isRequest))
        return slice(result, next, place);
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
      return slice(result, advanced(begin) - begin, place);
    }
  }
  return result;
}

void Subobjects::boundSlicesIn(ObjectId holder, const Store &before, uint32_t firstValue,
                               SourceRange place) {
  const Contents &old = memory.contents(before, holder);
  for (const Cell &cell : memory.contents(state.store, holder).cells) {
    // One that pointed there before is the cursor itself.
    const Cell *earlier = old.cellAt(cell.offset);
    if (!cell.value.is(ExprKind::Address) ||
        (earlier != nullptr && pointeesOf(earlier->value).contains(cell.value.index())))
      continue;
    if (const Expr bounded = boundSlice(cell.value, before, firstValue, place);
        bounded != cell.value)
      memory.write(state.store, holder, {cell.offset, cell.type, bounded});
  }
}

Expr Subobjects::slice(Expr address, Expr bytes, SourceRange place) {
  return add(address, {SubobjectKind::Slice, address.operand(0), bytes, {}, place});
}

Expr Subobjects::asHostSymbol(Expr address) {
  const auto [entry, isNew] = hostSymbols.try_emplace(address);
  if (isNew) {
    entry->second = add(address, {SubobjectKind::Slice, {}, {}, {}, {}});
    entries.back().isHostSymbol = true;
  }
  return entry->second;
}

bool Subobjects::isHostSymbol(const Pointee &target) const {
  uint32_t outermost = target.subobject;
  while (outermost != 0 && entries[outermost - 1].outer != 0)
    outermost = entries[outermost - 1].outer;
  return outermost != 0 && entries[outermost - 1].isHostSymbol;
}

void Subobjects::describe(const Pointee &target, Access &access) {
  // A pointer that has moved on from an element is no longer bound by that element's indices.
  const bool isAtElement =
      target.subobject != 0 && entries[target.subobject - 1].offset == target.offset;
  for (uint32_t subobject = target.subobject; subobject != 0;
       subobject = entries[subobject - 1].outer) {
    const Entry &entry = entries[subobject - 1];
    if (entry.isHostSymbol)
      continue;
    const Expr first = machine.settled(entry.first);
    const Expr second = machine.settled(entry.second);
    if (entry.kind == SubobjectKind::Carving)
      access.carving = Carving{first, second, entry.name, entry.origin};
    else if (entry.kind != SubobjectKind::Axis || isAtElement)
      access.subobjects.insert(
          access.subobjects.begin(),
          {entry.kind,
           entry.kind == SubobjectKind::Axis ? first : distanceFrom(first, target.offset), second,
           entry.name, entry.origin, entry.axis});
  }
}

} // namespace indexlint::evaluate
