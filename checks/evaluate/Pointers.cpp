#include "checks/evaluate/Evaluator.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

constexpr size_t kMostTargets = 32;
constexpr size_t kMostAccesses = 20'000;
constexpr Int kLargestFollowedCopy = 4096;

/// False if the pointer has too many alternatives to list.
bool addTargets(Expr pointer, Expr condition, llvm::SmallVectorImpl<Target> &targets,
                size_t &budget) {
  if (budget-- == 0)
    return false;
  if (pointer.is(ExprKind::Address))
    targets.push_back({condition, pointer.index(), pointer.operand(0)});
  if (!pointer.is(ExprKind::Select))
    return true;
  return addTargets(pointer.operand(1), condition && pointer.operand(0), targets, budget) &&
         addTargets(pointer.operand(2), condition && !pointer.operand(0), targets, budget);
}

bool hasFewTargets(Expr pointer) {
  llvm::SmallVector<Target> targets;
  size_t budget = 2 * kMostTargets;
  return !pointer.is(ExprKind::Select) ||
         addTargets(pointer, pointer.pool().boolean(true), targets, budget);
}

} // namespace

llvm::SmallVector<Target, 1> Evaluator::targetsOf(Expr pointer) {
  llvm::SmallVector<Target, 1> targets;
  size_t budget = 2 * kMostTargets;
  if (!addTargets(pointer, pool.boolean(true), targets, budget))
    return targetsOf(memory.unknownPointer(Filling::Opaque));
  return targets;
}

Expr Evaluator::advance(Expr pointer, Expr bytes) {
  if (!bytes.type().isInteger() || !hasFewTargets(pointer))
    return memory.unknownPointer(Filling::Opaque);
  if (bytes.is(ExprKind::Constant) && bytes.isFalse())
    return pointer;
  if (pointer.is(ExprKind::Address))
    return pool.address(pointer.index(), pointer.operand(0) + bytes);
  if (pointer.is(ExprKind::Select))
    return pool.select(pointer.operand(0), advance(pointer.operand(1), bytes),
                       advance(pointer.operand(2), bytes));
  return pointer;
}

Expr Evaluator::isNull(Expr pointer) {
  if (!hasFewTargets(pointer))
    return values.opaque(kBool);
  if (pointer.is(ExprKind::Select))
    return pool.select(pointer.operand(0), isNull(pointer.operand(1)), isNull(pointer.operand(2)));
  if (pointer.is(ExprKind::Address))
    return memory[pointer.index()].isNull.value_or(pool.boolean(false));
  return pool.boolean(pointer.isFalse());
}

Expr Evaluator::comparePointers(Operator op, ScalarType type, Expr a, Expr b) {
  if (op == Operator::Equal && (a.isFalse() || b.isFalse()))
    return isNull(a.isFalse() ? b : a);
  if (a.is(ExprKind::Address) && b.is(ExprKind::Address)) {
    if (a.index() == b.index())
      return pool.binary(op, type, a.operand(0), b.operand(0));
    if (op == Operator::Equal && memory[a.index()].bytes && memory[b.index()].bytes)
      return pool.boolean(false);
  }
  if (op == Operator::Equal && a.is(ExprKind::Function) && b.is(ExprKind::Function))
    return pool.boolean(a == b);
  return values.opaque(type, Opacity::Unmodelled, {a, b});
}

bool Evaluator::isSharedWithOtherThreads(ObjectId object) {
  return running != nullptr && memory[object].space != MemorySpace::Local;
}

// Device memory is opaque, but for constants and for structs of pointers and sizes from the host.
Expr Evaluator::readDeviceMemory(const Target &target, ScalarType type, const Node &source) {
  const Object &object = memory[target.object];
  const Contents &contents = memory.contents(state.store, target.object);
  const bool isVolatile = source.op == Op::Load && source.detail != 0;
  const bool isReadOnly =
      object.space == MemorySpace::Constant || (object.global != nullptr && object.global->isConst);
  const bool isKnown = target.offset.isConstant()
                           ? contents.cellAt(static_cast<int64_t>(target.offset.value())) != nullptr
                           : isReadOnly && !contents.cells.empty();
  if (isKnown && !isVolatile && (isReadOnly || contents.holdsPointer()))
    return memory.read(state.store, target.object, target.offset, type, source.text);
  if (type.isPointer()) {
    if (target.offset.isConstant() && object.space != MemorySpace::Shared && !object.isIndirect)
      return memory.read(state.store, target.object, target.offset, type, source.text);
    return memory.unknownPointer(Filling::Opaque, source.text);
  }
  Symbol loaded;
  loaded.opacity = isVolatile ? Opacity::Polled : Opacity::Loaded;
  loaded.buffer = target.object;
  return values.fresh(loaded, type, {target.offset});
}

Expr Evaluator::read(Expr pointer, ScalarType type, const Node &source, llvm::StringRef name) {
  std::optional<Expr> result;
  const llvm::SmallVector<Target, 1> targets = targetsOf(pointer);
  for (const Target &target : llvm::reverse(targets)) {
    const Expr value = isSharedWithOtherThreads(target.object)
                           ? readDeviceMemory(target, type, source)
                           : memory.read(state.store, target.object, target.offset, type, name);
    result = result ? pool.select(target.condition, value, *result) : value;
  }
  return result ? *result : unknownOf(type);
}

void Evaluator::write(Expr pointer, ScalarType type, Expr value) {
  const llvm::SmallVector<Target, 1> targets = targetsOf(pointer);
  for (const Target &target : targets) {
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

void Evaluator::forget(Expr pointer, std::optional<Int> bytes, Filling filling) {
  const llvm::SmallVector<Target, 1> targets = targetsOf(pointer);
  for (const Target &target : targets) {
    const bool isUnsure = targets.size() > 1 || isSharedWithOtherThreads(target.object);
    if (target.object != textObject)
      memory.fill(state.store, target.object, target.offset.range(), bytes,
                  isUnsure ? Filling::Opaque : filling);
  }
}

void Evaluator::record(Expr pointer, Int width, AccessKind kind, const Node &source,
                       llvm::ArrayRef<Expr> stored) {
  if (running == nullptr || !isRecording() || !state.isLive || !source.range.isValid() ||
      width == 0)
    return;
  for (const Target &target : targetsOf(pointer)) {
    const Object &object = memory[target.object];
    // Variables and their members are not what the rules are about; only indexing is.
    const bool isPlainMember = target.offset.isConstant() && object.bytes &&
                               target.offset.value() >= 0 &&
                               (target.offset + width <= *object.bytes).isTrue();
    const bool isPrivate = object.space == MemorySpace::Local ||
                           (object.space == MemorySpace::Host && object.global != nullptr);
    if (target.object == textObject || (isPrivate && isPlainMember))
      continue;
    if (running->accesses.size() >= kMostAccesses) {
      running->isTruncated = true;
      return;
    }
    describeBuffer(target.object);
    Access &access = running->accesses.emplace_back(
        Access{target.object, target.offset, static_cast<uint32_t>(width), kind, state.path,
               currentPhase(), stored, source.range, source.text, callStack(kernelCaller)});
    if (!target.condition.isTrue())
      access.path.push_back(target.condition);
  }
}

Expr Evaluator::store(const Node &node) {
  const Expr pointer = operand(node, 0);
  Expr value = operand(node, 1);
  if (!state.isLive || node.type.isVoid())
    return value;
  if (value.type().isPointer() != node.type.isPointer() || value.type().isVoid())
    value = unknownOf(node.type);
  record(pointer, node.type.bytes(), AccessKind::Write, node, {value});
  if (value.is(ExprKind::Address) && memory[value.index()].name.empty())
    memory[value.index()].name = node.text;
  write(pointer, node.type, named(node.text, node.range, value));
  return value;
}

Expr Evaluator::atomic(const Node &node) {
  const llvm::SmallVector<Expr> given = operands(node);
  record(given[0], node.value, AccessKind::Atomic, node, llvm::ArrayRef(given).drop_front());
  return unknownOf(node.type, Opacity::Polled, given);
}

void Evaluator::copy(Expr to, Expr from, const Layout &layout, const Node &source) {
  if (!state.isLive)
    return;
  record(from, layout.bytes, AccessKind::Read, source);
  llvm::SmallVector<Expr> leaves;
  for (const Layout::Leaf &leaf : layout.leaves)
    leaves.push_back(read(advance(from, pool.constant(leaf.offset)), leaf.type, source,
                          pool.keep(source.text + leaf.name)));
  llvm::SmallVector<Expr> stored = leaves;
  if (!layout.isComplete) {
    stored.push_back(values.opaque(kInt32, Opacity::Carried, {from}));
    forget(to, layout.bytes, Filling::Opaque);
  }
  record(to, layout.bytes, AccessKind::Write, source, stored);
  for (const auto [leaf, value] : llvm::zip(layout.leaves, leaves))
    write(advance(to, pool.constant(leaf.offset)), leaf.type, value);
}

void Evaluator::copyBytes(const Node &node) {
  const llvm::SmallVector<Expr> given = operands(node);
  const Expr to = given[0];
  const Expr from = given[1];
  if (!state.isLive)
    return;
  if (!given[2].isConstant() || given[2].value() > kLargestFollowedCopy) {
    noteUnseenCode(Company::None, given);
    forget(to, std::nullopt, Filling::Opaque);
    return;
  }
  const Int bytes = given[2].value();
  record(from, bytes, AccessKind::Read, node);
  record(to, bytes, AccessKind::Write, node, {values.opaque(kInt32, Opacity::Carried, {from})});
  if (!from.is(ExprKind::Address) || !from.operand(0).isConstant() ||
      isSharedWithOtherThreads(from.index())) {
    forget(to, bytes, Filling::Opaque);
    return;
  }
  const Int begin = from.operand(0).value();
  const Contents &original = memory.contents(state.store, from.index());
  const bool isParameter =
      original.regionAt(static_cast<int64_t>(begin)).filling == Filling::Parameter;
  forget(to, bytes, isParameter ? Filling::Parameter : Filling::Opaque);
  for (const Cell &cell : original.cells) {
    if (begin <= cell.offset && cell.end() <= begin + bytes)
      write(advance(to, pool.constant(cell.offset - begin)), cell.type, cell.value);
  }
}

void Evaluator::nameFields(Expr pointer, llvm::StringRef name, SourceRange place) {
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr field = advance(pointer, pool.constant(Int{axis} * kUInt32.bytes()));
    const llvm::StringRef member = pool.keep(name + "." + llvm::Twine(kAxisNames[axis]));
    write(field, kUInt32, named(member, place, read(field, kUInt32, Node{}, member)));
  }
}

} // namespace indexlint
