#include "checks/evaluate/memory/Pointers.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::evaluate {
namespace {

constexpr size_t kMostTargets = 32;

/// False if the pointer has too many alternatives to list.
bool addTargets(Expr pointer, Expr condition, llvm::SmallVectorImpl<Pointee> &targets,
                size_t &budget) {
  if (budget-- == 0)
    return false;
  if (pointer.is(ExprKind::Address))
    targets.push_back({condition, pointer.index(), pointer.operand(0), subobjectOf(pointer)});
  if (!pointer.is(ExprKind::Select))
    return true;
  return addTargets(pointer.operand(1), condition && pointer.operand(0), targets, budget) &&
         addTargets(pointer.operand(2), condition && !pointer.operand(0), targets, budget);
}

bool hasFewTargets(Expr pointer) {
  llvm::SmallVector<Pointee> targets;
  size_t budget = 2 * kMostTargets;
  return !pointer.is(ExprKind::Select) ||
         addTargets(pointer, pointer.pool().boolean(true), targets, budget);
}

} // namespace

llvm::SmallVector<Pointee, 1> Pointers::targetsOf(Expr pointer) {
  llvm::SmallVector<Pointee, 1> targets;
  size_t budget = 2 * kMostTargets;
  if (addTargets(pointer, pool.boolean(true), targets, budget))
    return targets;
  memory.markEscaped(state.store, pointer);
  return targetsOf(memory.unknownPointer(Filling::Opaque));
}

Expr Pointers::advance(Expr pointer, Expr bytes) {
  if (!bytes.type().isInteger() || !hasFewTargets(pointer)) {
    memory.markEscaped(state.store, pointer);
    return memory.unknownPointer(Filling::Opaque);
  }
  if (bytes.is(ExprKind::Constant) && bytes.isFalse())
    return pointer;
  return mapAddresses(
      pointer, [&](Expr address) { return pool.moved(address, address.operand(0) + bytes); });
}

Expr Pointers::mapAddresses(Expr pointer, llvm::function_ref<Expr(Expr)> replace) {
  if (pointer.is(ExprKind::Address))
    return replace(pointer);
  if (pointer.is(ExprKind::Select) && hasFewTargets(pointer))
    return pool.select(pointer.operand(0), mapAddresses(pointer.operand(1), replace),
                       mapAddresses(pointer.operand(2), replace));
  return pointer;
}

Expr Pointers::isNull(Expr pointer) {
  if (!hasFewTargets(pointer))
    return values.opaque(kBool);
  if (pointer.is(ExprKind::Select))
    return pool.select(pointer.operand(0), isNull(pointer.operand(1)), isNull(pointer.operand(2)));
  if (pointer.is(ExprKind::Address))
    return memory[pointer.index()].isNull.value_or(pool.boolean(false));
  return pool.boolean(pointer.isFalse());
}

Expr Pointers::comparePointers(Operator op, ScalarType type, Expr a, Expr b) {
  if (op == Operator::Equal && (a.isFalse() || b.isFalse()))
    return isNull(a.isFalse() ? b : a);
  if (a.is(ExprKind::Address) && b.is(ExprKind::Address)) {
    if (a.index() == b.index())
      return pool.binary(op, type, a.operand(0), b.operand(0));
    // A caller may pass one tensor twice.
    const auto isGiven = [&](Expr side) {
      return memory[side.index()].tensor && memory[side.index()].isNull;
    };
    if (op == Operator::Equal && memory[a.index()].bytes && memory[b.index()].bytes &&
        !(isGiven(a) && isGiven(b)))
      return pool.boolean(false);
  }
  if (op == Operator::Equal && a.is(ExprKind::Function) && b.is(ExprKind::Function))
    return pool.boolean(a == b);
  return values.opaque(type, Opacity::Unmodelled, {a, b});
}

bool Pointers::isSharedWithOtherThreads(ObjectId object) {
  return running != nullptr && memory[object].space != MemorySpace::Local;
}

Expr Pointers::readDeviceMemory(const Pointee &target, ScalarType type, const Node &source) {
  const Object &object = memory[target.object];
  const Contents &contents = memory.contents(state.store, target.object);
  const bool isVolatile = source.op == Op::Load && source.detail != 0;
  const bool isReadOnly =
      object.space == MemorySpace::Constant || (object.global != nullptr && object.global->isConst);
  const bool isKnown = target.offset.isConstant()
                           ? contents.cellAt(static_cast<int64_t>(target.offset.value())) != nullptr
                           : isReadOnly && !contents.cells.empty();
  if (isKnown && !isVolatile && isReadByKernels(object, contents))
    return memory.read(state.store, target.object, target.offset, type, source.text);
  if (type.isPointer()) {
    if (target.offset.isConstant() && object.space != MemorySpace::Shared && !object.isIndirect &&
        contents.regionAt(static_cast<int64_t>(target.offset.value())).filling != Filling::Zero)
      return memory.read(state.store, target.object, target.offset, type, source.text);
    for (const Cell &cell : contents.cells)
      memory.markEscaped(state.store, cell.value);
    return memory.unknownPointer(Filling::Opaque, source.text);
  }
  Symbol loaded;
  loaded.opacity = isVolatile ? Opacity::Polled : Opacity::Loaded;
  loaded.buffer = target.object;
  return values.fresh(loaded, type, {target.offset}, source.range);
}

Expr Pointers::read(Expr pointer, ScalarType type, const Node &source, llvm::StringRef name) {
  std::optional<Expr> result;
  const llvm::SmallVector<Pointee, 1> targets = targetsOf(pointer);
  for (const Pointee &target : llvm::reverse(targets)) {
    const Expr value = isSharedWithOtherThreads(target.object)
                           ? readDeviceMemory(target, type, source)
                           : memory.read(state.store, target.object, target.offset, type, name);
    result = result ? pool.select(target.condition, value, *result) : value;
  }
  return result ? machine.settled(*result) : machine.unknownOf(type);
}

void Pointers::noteWrite(ObjectId object, Interval offset, std::optional<Int> bytes) {
  if (machine.kernelWrites == nullptr || !isSharedWithOtherThreads(object))
    return;
  const Interval area = offset + Interval{0, bytes.value_or(kInfinity)};
  Interval &known = machine.kernelWrites->try_emplace(object, area).first->second;
  known = hull(known, area);
}

void Pointers::forgetValues(ObjectId object, std::optional<ScalarType> type) {
  if (const Global *global = memory[object].global; global != nullptr && global->isConst)
    return;
  memory.forget(state.store, object, [&](const Cell &cell) {
    if (type && (cell.type.bits != type->bits || cell.type.isInteger() != type->isInteger() ||
                 cell.type.isFloat() != type->isFloat()))
      return false;
    noteWrite(object, Interval::point(cell.offset), cell.type.bytes());
    return true;
  });
}

void Pointers::forgetData(ObjectId object) {
  const Contents &held = memory.contents(state.store, object);
  if (running == nullptr && memory[object].space == MemorySpace::Global && !held.holdsPointer() &&
      memory.isKnown(state.store, object))
    memory.fill(state.store, object, {}, std::nullopt, Filling::Opaque);
}

void Pointers::forgetAllData() {
  for (const ObjectId object : llvm::to_vector(llvm::make_first_range(state.store)))
    forgetData(object);
}

void Pointers::forgetEscaped() {
  memory.work += state.store.size();
  for (const auto &[object, contents] : Store(state.store))
    if (memory[object].hasEscaped) {
      memory.distrust(*contents);
      forgetValues(object);
    }
}

// C++ lets a value be written only through a pointer of its own type.
void Pointers::writeAliases(const Pointee &target, ScalarType type) {
  memory.work += state.store.size();
  for (const auto &[id, contents] : Store(state.store)) {
    const Object &object = memory[id];
    if (id == target.object || contents->cells.empty() || (running != nullptr && object.isHostOnly))
      continue;
    const Cell *twin = object.isWild && target.offset.isConstant()
                           ? contents->cellAt(static_cast<int64_t>(target.offset.value()))
                           : nullptr;
    if (object.hasEscaped)
      forgetValues(id, type);
    else if (twin != nullptr && twin->type == type)
      memory.fill(state.store, id, target.offset.range(), type.bytes(), Filling::Opaque);
  }
}

void Pointers::writeAll(Expr pointer, llvm::ArrayRef<Cell> cells) {
  // One by one, a struct that is passed by value would cost the square of its size.
  const bool isWholeVariable = pointer.is(ExprKind::Address) && pointer.operand(0).isConstant(0) &&
                               !memory[pointer.index()].isWild &&
                               !isSharedWithOtherThreads(pointer.index());
  const bool isDone = isWholeVariable && memory.writeFresh(state.store, pointer.index(), cells);
  for (const Cell &cell : cells)
    if (isDone)
      noteWrite(pointer.index(), Interval::point(cell.offset), cell.type.bytes());
    else
      write(advance(pointer, pool.constant(cell.offset)), cell.type, cell.value);
}

void Pointers::write(Expr pointer, ScalarType type, Expr value) {
  const llvm::SmallVector<Pointee, 1> targets = targetsOf(pointer);
  for (const Pointee &target : targets) {
    noteWrite(target.object, target.offset.range(), type.bytes());
    if (memory[target.object].isWild)
      writeAliases(target, type);
    if (memory[target.object].isWild || isSharedWithOtherThreads(target.object) ||
        !target.offset.isConstant())
      memory.markEscaped(state.store, value);
    if (isSharedWithOtherThreads(target.object)) {
      if (!memory.contents(state.store, target.object).cells.empty())
        memory.fill(state.store, target.object, target.offset.range(), type.bytes(),
                    Filling::Opaque);
    } else if (!target.offset.isConstant() || !kInt32.range().contains(target.offset.value())) {
      memory.fill(state.store, target.object, target.offset.range(), type.bytes(), Filling::Opaque);
    } else {
      const Expr held =
          targets.size() == 1
              ? value
              : pool.select(target.condition, value,
                            memory.read(state.store, target.object, target.offset, type, {}));
      memory.write(state.store, target.object,
                   {static_cast<int64_t>(target.offset.value()), type, held});
    }
  }
}

void Pointers::forget(Expr pointer, std::optional<Int> bytes, Filling filling) {
  const llvm::SmallVector<Pointee, 1> targets = targetsOf(pointer);
  for (const Pointee &target : targets) {
    noteWrite(target.object, target.offset.range(), bytes);
    const bool isUnsure = targets.size() > 1 || isSharedWithOtherThreads(target.object);
    if (target.object != machine.textObject)
      memory.fill(state.store, target.object, target.offset.range(), bytes,
                  isUnsure ? Filling::Opaque : filling);
  }
}

void Pointers::nameFields(Expr pointer, llvm::StringRef name, SourceRange place, bool isParameter) {
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr field = advance(pointer, pool.constant(Int{axis} * kUInt32.bytes()));
    const llvm::StringRef member = pool.keep(name + "." + llvm::Twine(kAxisNames[axis]));
    write(field, kUInt32,
          machine.named(member, place, read(field, kUInt32, Node{}, member), isParameter));
  }
}

} // namespace indexlint::evaluate
