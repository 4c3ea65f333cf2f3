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

void Recorder::checkValidity(Expr pointer, llvm::ArrayRef<Pointee> targets, AccessKind kind,
                             const Node &source) {
  const auto note = [&](InvalidUse::Kind cause, std::optional<BufferId> buffer, Expr condition) {
    blindSpot(source.range, BoundsVerdict::InvalidPointer, condition);
    if (condition.isFalse() || running->isTruncated ||
        (cause == InvalidUse::Kind::Pageable && memory[*buffer].hasEscaped))
      return;
    if (buffer)
      describeBuffer(*buffer);
    running->invalidUses.push_back({cause, buffer, state.path, source.range, source.text, kind});
    running->invalidUses.back().path.push_back(condition);
  };
  const auto isPassed = [&](ObjectId object) {
    return llvm::any_of(running->arguments, [&](const Argument &argument) {
      return llvm::any_of(llvm::make_second_range(argument.contents), [&](const Scalar &member) {
        return pointeesOf(member.value).contains(object);
      });
    });
  };
  // Choices beyond the limit on targets have become one unknown pointer.
  if (targets.size() != 1 || !memory[targets[0].object].isWild)
    note(InvalidUse::Kind::Null, std::nullopt, isKnownNull(pointer));
  for (const Pointee &target : targets) {
    const Object &object = memory[target.object];
    if (subobjects.isHostSymbol(target))
      note(InvalidUse::Kind::HostSymbol, target.object, target.condition);
    // A host's variable that a kernel can name is a texture, or the like.
    else if (object.isHostOnly && (object.global == nullptr || isPassed(target.object)))
      note(InvalidUse::Kind::Pageable, target.object, target.condition);
    else if (object.freedFlag)
      note(InvalidUse::Kind::Freed, target.object,
           target.condition &&
               memory.read(state.store, *object.freedFlag, pool.constant(0), kBool, {}));
  }
}

uint32_t Recorder::alignmentOf(const Node &source, Int width) const {
  if (frame->routine->usesPackedMembers)
    return 1;
  if (source.op == Op::Copy)
    return std::min(file.linker.program(frame->routine.unit).layouts[source.value].alignment,
                    running->target.widestAccess);
  const bool isScalar = source.op == Op::Load || source.op == Op::Store || source.op == Op::Atomic;
  return isScalar && isPowerOfTwo(width)
             ? std::min(static_cast<uint32_t>(width), running->target.widestAccess)
             : 1;
}

void Recorder::record(Expr pointer, Int width, AccessKind kind, const Node &source,
                      llvm::ArrayRef<Expr> stored) {
  file.mayTouchDeviceOnHost |= running == nullptr && source.op != Op::CopyBytes &&
                               source.range.isValid() && pointer.is(ExprKind::Address) &&
                               memory[pointer.index()].isOnDeviceAlone;
  if (running == nullptr || !machine.isRecording() || !state.isLive || !source.range.isValid() ||
      width == 0)
    return;
  const llvm::SmallVector<Pointee, 1> targets = pointers.targetsOf(pointer);
  checkValidity(pointer, targets, kind, source);
  for (const Pointee &target : targets) {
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
    access.alignment = alignmentOf(source, width);
    access.isVolatile = source.op == Op::Load && source.detail != 0;
    access.atomicFlags = source.op == Op::Atomic ? source.detail : 0;
    access.strength = source.strength;
    running->ordersByHand |= (access.isVolatile && object.space == MemorySpace::Global) ||
                             source.strength.scope != Scope::Grid ||
                             source.strength.ordering != Ordering::Legacy ||
                             (source.op == Op::CopyBytes && source.detail != 0);
    subobjects.describe(target, access);
  }
}

void Recorder::surfaceWrite(const Node &node, llvm::ArrayRef<Expr> given) {
  if (running == nullptr || !machine.isRecording() || !state.isLive ||
      running->surfaceWrites.size() >= kMostAccesses)
    return;
  Object surface;
  surface.name = node.text;
  surface.isIndirect = true;
  const ObjectId id = memory.add(surface, Filling::Opaque);
  describeBuffer(id);
  running->surfaceWrites.push_back({id, given[0], 1, AccessKind::Write, state.path,
                                    machine.currentPhase(), given.drop_front(), node.range,
                                    node.text, machine.callStack(machine.kernelCaller)});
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
  if (described.elementBytes > 0)
    buffer.elementBytes = described.elementBytes;
  if (described.tensor)
    tensors.describe(*described.tensor, buffer);
  for (const Expr made : described.path)
    if (const Expr condition = machine.settled(made);
        !llvm::is_contained(running->facts, condition))
      buffer.exists = buffer.exists ? *buffer.exists && condition : condition;
  buffer.origin = described.origin;
  buffer.freedAt = described.freedAt;
  buffer.isComputed = described.isComputed;
  if (!machine.defersLaunches)
    buffer.background = memory.backgroundOf(state.store, object);
  buffer.isDynamicShared = object == machine.dynamicShared;
  buffer.isIndirect = described.isIndirect;
  if (described.global != nullptr)
    buffer.linkName = described.global->linkName;
  if (described.space == MemorySpace::Shared && !buffer.isDynamicShared && described.bytes &&
      !described.variable->isSizeGuessed)
    running->staticSharedBytes += static_cast<uint64_t>(described.bytes->value());
  const Contents &contents = memory.contents(state.store, object);
  if (described.space == MemorySpace::Local ||
      (described.space != MemorySpace::Constant && !contents.holdsPointer()))
    return;
  for (const Cell &cell : contents.cells) {
    if (cell.offset >= 0)
      buffer.contents.emplace(cell.offset, Scalar{cell.type, machine.settled(cell.value)});
    for (const Pointee &target : pointers.targetsOf(cell.value))
      describeBuffer(target.object);
  }
}

void Recorder::barrier(const Node &node) {
  if (running == nullptr)
    return;
  const auto scope = static_cast<Scope>(node.detail);
  running->lastSync = running->accesses.size();
  // Counts tell the order of accesses only if all threads of the scope count alike.
  const auto meeting = static_cast<BarrierKind>(node.value);
  if (meeting == BarrierKind::Partial) {
    machine.blurPhase(scope);
    return;
  }
  const Phase before = machine.currentPhase();
  if (machine.isRecording() && scope != Scope::Warp)
    running->barriers.push_back(
        {scope == Scope::Grid ? scope : Scope::Block, state.path, before, node.range,
         running->accesses.size(),
         llvm::ArrayRef(machine.branches)
             .drop_front(machine.branchesOutsideLoop.value_or(machine.branches.size()))});
  for (size_t level = 0; level <= node.detail; ++level)
    machine.setPhase(level, before.counts[level] + 1);
  // What one thread has waited for, those that meet it here have waited for too.
  for (size_t level = node.detail + 1; level < Phase::kWithoutExchanges; ++level)
    if (const Expr count = before.counts[level];
        count.has(SymbolKind::Opaque) && count.has(SymbolKind::ThreadIdx))
      machine.setPhase(level, machine.unknownOf(kExact));
  if (meeting == BarrierKind::Whole)
    machine.setPhase(Phase::kWithoutExchanges, before.counts[Phase::kWithoutExchanges] + 1);
}

Expr Recorder::ordering(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const auto op = static_cast<GateOp>(node.detail);
  if (running != nullptr && (node.op == Op::Fence || op < GateOp::Trigger))
    running->ordersByHand = true;
  if (running != nullptr && node.op == Op::Gate && waitsForOthers(op)) {
    running->lastSync = running->accesses.size();
    machine.blurPhase(node.strength.scope);
  }
  return machine.unknownOf(node.type, Opacity::Exchanged, given);
}

Expr Recorder::warpCall(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const auto op = static_cast<WarpOp>(node.detail);
  if (running != nullptr && machine.isRecording() && state.isLive &&
      running->warpCalls.size() < kMostAccesses)
    running->warpCalls.push_back(
        {op, given[0], given[2], given[3], state.path, machine.currentPhase(), node.range});
  return machine.unknownOf(node.type, opacityOf(op), given);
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
    for (const Pointee &target : pointers.targetsOf(value)) {
      for (const Cell &cell : memory.contents(state.store, target.object).cells)
        known |= cell.value.influences();
    }
  }
  running->unseenCoordinates |= known & Traits::coordinates();
}

} // namespace indexlint::evaluate
