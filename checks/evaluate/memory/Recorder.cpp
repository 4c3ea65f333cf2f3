#include "checks/evaluate/memory/Recorder.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::evaluate {
namespace {

constexpr size_t kMostAccesses = 20'000;

Expr isKnownNull(Expr pointer) {
  if (!pointer.is(ExprKind::Select))
    return pointer.pool().boolean(!pointer.is(ExprKind::Address));
  return pointer.pool().select(pointer.operand(0), isKnownNull(pointer.operand(1)),
                               isKnownNull(pointer.operand(2)));
}

} // namespace

void Recorder::blindSpot(SourceRange range, BoundsVerdict cause, std::optional<Expr> condition) {
  if (running == nullptr || !machine.isRecording() || !state.isLive ||
      (condition && condition->isFalse()))
    return;
  if (running->blindSpots.size() >= kMostAccesses) {
    running->isTruncated = true;
    return;
  }
  BlindSpot &spot =
      running->blindSpots.emplace_back(range.isValid() ? range : running->range, cause, state.path);
  if (condition)
    spot.path.push_back(*condition);
}

bool Recorder::reachesBuffers(llvm::ArrayRef<Expr> arguments) {
  return llvm::any_of(memory.reachableFrom(state.store, pointeesOf(arguments)), [&](ObjectId id) {
    return id != machine.textObject && pointers.isSharedWithOtherThreads(id);
  });
}

Expr Recorder::isInvalid(Expr pointer, llvm::ArrayRef<Target> targets) {
  // Choices beyond the limit on targets have become one unknown pointer.
  const bool isListed = targets.size() != 1 || !memory[targets[0].object].isWild;
  Expr invalid = isListed ? isKnownNull(pointer) : pool.boolean(false);
  for (const Target &target : targets) {
    const Object &object = memory[target.object];
    if (object.isHostOnly)
      invalid = invalid || target.condition;
    else if (object.freedFlag)
      invalid = invalid || (target.condition && memory.read(state.store, *object.freedFlag,
                                                            pool.constant(0), kBool, {}));
  }
  return invalid;
}

void Recorder::record(Expr pointer, Int width, AccessKind kind, const Node &source,
                      llvm::ArrayRef<Expr> stored) {
  if (running == nullptr || !machine.isRecording() || !state.isLive || !source.range.isValid() ||
      width == 0)
    return;
  const llvm::SmallVector<Target, 1> targets = pointers.targetsOf(pointer);
  blindSpot(source.range, BoundsVerdict::InvalidPointer, isInvalid(pointer, targets));
  for (const Target &target : targets) {
    const Object &object = memory[target.object];
    // Variables and their members are not what the rules are about; only indexing is.
    const bool isPlainMember = target.offset.isConstant() && object.bytes &&
                               target.offset.value() >= 0 &&
                               (target.offset + width <= *object.bytes).isTrue();
    const bool isPrivate = object.space == MemorySpace::Local ||
                           (object.space == MemorySpace::Host && object.global != nullptr);
    if (target.object == machine.textObject || (isPrivate && isPlainMember))
      continue;
    if (running->accesses.size() >= kMostAccesses) {
      running->isTruncated = true;
      return;
    }
    describeBuffer(target.object);
    Access &access = running->accesses.emplace_back(
        Access{target.object, target.offset, static_cast<uint32_t>(width), kind, state.path,
               machine.currentPhase(), stored, source.range, source.text,
               machine.callStack(machine.kernelCaller)});
    if (!target.condition.isTrue())
      access.path.push_back(target.condition);
    fences.describe(target, access);
  }
}

void Recorder::describeBuffer(ObjectId object) {
  const auto [entry, isNew] = running->buffers.try_emplace(object);
  if (!isNew)
    return;
  const Object &described = memory[object];
  Buffer &buffer = entry->second;
  buffer.name = described.name;
  buffer.space = described.space == MemorySpace::Host ? MemorySpace::Global : described.space;
  if (described.space == MemorySpace::Host && described.global != nullptr)
    buffer.space = MemorySpace::Constant;
  if (described.bytes)
    buffer.bytes = machine.settled(*described.bytes);
  if (described.tensor)
    tensors.describe(*described.tensor, buffer);
  for (const Expr made : described.path)
    if (const Expr condition = machine.settled(made);
        !llvm::is_contained(running->facts, condition))
      buffer.exists = buffer.exists ? *buffer.exists && condition : condition;
  buffer.origin = described.origin;
  buffer.isComputed = described.isComputed;
  buffer.background = memory.backgroundOf(state.store, object);
  buffer.isDynamicShared = object == machine.dynamicShared;
  buffer.isIndirect = described.isIndirect;
  if (described.global != nullptr)
    buffer.linkName = described.global->linkName;
  if (described.space == MemorySpace::Shared && !buffer.isDynamicShared && described.bytes)
    running->staticSharedBytes += static_cast<uint64_t>(described.bytes->value());
  const Contents &contents = memory.contents(state.store, object);
  if (described.space == MemorySpace::Local ||
      (described.space != MemorySpace::Constant && !contents.holdsPointer()))
    return;
  for (const Cell &cell : contents.cells) {
    if (cell.offset >= 0)
      buffer.contents.emplace(cell.offset, Scalar{cell.type, machine.settled(cell.value)});
    for (const Target &target : pointers.targetsOf(cell.value))
      describeBuffer(target.object);
  }
}

void Recorder::barrier(const Node &node) {
  if (running == nullptr)
    return;
  const auto scope = static_cast<Scope>(node.detail);
  running->lastMeeting = running->accesses.size();
  // Counts tell the order of accesses only if all threads of the scope count alike.
  const auto meeting = static_cast<Meeting>(node.value);
  if (meeting == Meeting::Partial) {
    machine.blurPhase(scope);
    return;
  }
  const Phase before = machine.currentPhase();
  if (machine.isRecording() && scope != Scope::Warp)
    running->barriers.push_back(
        {scope, state.path, before, node.range, running->accesses.size(),
         llvm::ArrayRef(machine.branches)
             .drop_front(machine.branchesOutsideLoop.value_or(machine.branches.size()))});
  for (size_t level = 0; level <= node.detail; ++level)
    machine.setPhase(level, before.counts[level] + 1);
  if (meeting == Meeting::Whole)
    machine.setPhase(Phase::kWithoutExchanges, before.counts[Phase::kWithoutExchanges] + 1);
}

void Recorder::noteUnseenCode(Cooperation cooperation, llvm::ArrayRef<Expr> arguments) {
  if (running == nullptr)
    return;
  running->runsUnseenCode = true;
  Traits known = cooperation == Cooperation::AnyThreads ? Traits::coordinates() : Traits();
  if (cooperation == Cooperation::Block)
    known = Traits::of(SymbolKind::ThreadIdx);
  for (const Expr value : llvm::concat<const Expr>(arguments, std::as_const(state.path))) {
    known |= value.influences();
    for (const Target &target : pointers.targetsOf(value)) {
      for (const Cell &cell : memory.contents(state.store, target.object).cells)
        known |= cell.value.influences();
    }
  }
  running->unseenCoordinates |= known & Traits::coordinates();
}

} // namespace indexlint::evaluate
