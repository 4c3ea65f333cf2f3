#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

using Kind = Replay::Fault;

constexpr int64_t kStepsOfAccess = 6;
constexpr uint64_t kLargestStruct = 512;
/// Further from null, it may as well be a handle.
constexpr uint64_t kNullBytes = uint64_t{1} << 30;
constexpr uint32_t kInherited = kChosen | kMadeUp | kTypical | kPolled;

bool isSharedWithOthers(const Allocation &allocation) {
  return allocation.space == MemorySpace::Global || allocation.space == MemorySpace::Shared;
}

uint64_t alignmentOf(const Bytecode &code, const Node &node, uint64_t bytes, CodeTable &table) {
  if (code.routine->usesPackedMembers || node.op == Op::CopyBytes)
    return 1;
  const Program &program = table.linker.program(code.routine.unit);
  const uint64_t own = node.op == Op::Copy ? program.layouts[node.value].alignment : bytes;
  return std::has_single_bit(own) ? std::min<uint64_t>(own, kWidestCommonAccess) : 1;
}

/// A volatile read of shared memory is mostly of data, in code from before `__syncwarp()`.
bool isPoll(const Instruction &site, MemorySpace space) {
  if (site.node->detail == 0 || (space != MemorySpace::Global && space != MemorySpace::Shared))
    return false;
  return site.node->strength.ordering != Ordering::Legacy ||
         ((site.use & kDecides) != 0 &&
          (space == MemorySpace::Global || (site.isInLoop && (site.use & kUsed) == 0)));
}

Word updated(AtomicOp op, ScalarType type, Word old, llvm::ArrayRef<Word> given) {
  const auto by = [&](Operator which, Word other) {
    return compute(which, isComparison(which) ? kBool : type, type, old, type, other);
  };
  const auto choice = [](Word test, Word first, Word second) {
    const Word chosen = test.bits != 0 ? first : second;
    return Word{chosen.bits, chosen.marks | test.marks};
  };
  switch (op) {
  case AtomicOp::Other:
    return kUnknownWord;
  case AtomicOp::Exchange:
    return given[0];
  case AtomicOp::CompareAndSwap:
    return choice(by(Operator::Equal, given[0]), given[1], old);
  case AtomicOp::Increment:
    return choice(by(Operator::Less, given[0]), by(Operator::Add, {1}), {0});
  case AtomicOp::Decrement: {
    const Word lower = by(Operator::Subtract, {1});
    return choice(compute(Operator::Less, kBool, type, lower, type, given[0]), lower, given[0]);
  }
  default:
    constexpr std::array kOperators{Operator::Add,   Operator::Subtract, Operator::Min,
                                    Operator::Max,   Operator::BitAnd,   Operator::BitOr,
                                    Operator::BitXor};
    return by(kOperators[static_cast<size_t>(op) - static_cast<size_t>(AtomicOp::Add)], given[0]);
  }
}

} // namespace

Fault *Machine::report(const Thread &thread, Kind kind, const Node &node, Word address,
                       uint64_t bytes, AccessKind access) {
  const Node &site = thread.libraryCall() != nullptr ? *thread.libraryCall() : node;
  if (thread.isInDoubt() || !site.range.isValid() || llvm::any_of(faults, [&](const Fault &known) {
        return known.kind == kind && known.site == &site;
      }))
    return nullptr;
  const Memory::Region *region = memory.find(address.bits);
  return &faults.emplace_back(Fault{
      .kind = kind,
      .site = &site,
      .thread = thread.id(),
      .access = access,
      .address = address.bits,
      .bytes = bytes,
      .allocation = region != nullptr ? static_cast<const Allocation &>(*region) : Allocation(),
      .marks = address.marks | thread.way | (region != nullptr ? region->sizeMarks : 0),
      .addressMarks = address.marks,
      .wrap = (address.marks & kWrapped) != 0 ? thread.wrap : nullptr,
      .calls = thread.calls()});
}

Word Machine::garbageFrom(Thread &thread, const Instruction &site, Word address, uint64_t bytes) {
  auto origin = llvm::find_if(origins, [&](const Fault &each) { return each.site == site.node; });
  if (origin == origins.end()) {
    const bool isOfLane = site.node->op == Op::Warp;
    const bool mayBeSet =
        !isOfLane && !watcher && (thread.knowledge.isBlind || mayBeOrderedAcrossBlocks);
    if (origins.size() == kMostOrigins || mayBeSet ||
        report(thread, isOfLane ? Kind::WarpMask : Kind::UnsetRead, *site.node, address, bytes) ==
            nullptr)
      return kUnknownWord;
    origins.push_back(std::move(faults.back()));
    faults.pop_back();
    origin = std::prev(origins.end());
  }
  return {0, kGarbage | (1U << (kMarkBits + (origin - origins.begin())))};
}

void Machine::useGarbage(Thread &thread, const Node &use, Word garbage) {
  const size_t origin = std::countr_zero(garbage.marks >> kMarkBits);
  if (origin < origins.size() && !thread.isInDoubt() &&
      llvm::none_of(
          faults,
          [&](const Fault &known) {
            return known.site == origins[origin].site && known.kind == origins[origin].kind;
          }))
    faults.emplace_back(origins[origin]).other = &use;
}

Memory::Region *Machine::reach(Thread &thread, const Instruction &site, Word address,
                               uint64_t bytes, AccessKind kind) {
  const Node &node = *site.node;
  fuel -= kStepsOfAccess;
  if (watcher && watcher->observes && watcher->observes(node.range, address, bytes))
    isAbandoned = true;
  if (tracer && grid != nullptr)
    tracer(thread, node, address, bytes, kind);
  if (address.isGarbage())
    useGarbage(thread, node, address);
  isUncertain |= !address.isKnown();
  if (watcher ? (address.marks & kUnknown) != 0 : !address.isKnown())
    return nullptr;
  const auto fault = [&](Kind which) -> Memory::Region * {
    report(thread, which, node, address, bytes, kind);
    return nullptr;
  };
  Memory::Region *region = memory.find(address.bits);
  if (region == nullptr)
    return grid != nullptr && address.bits < kNullBytes ? fault(Kind::InvalidPointer) : nullptr;
  const bool isWithin = region->holds(offsetOf(address.bits), bytes);
  if (grid == nullptr) {
    // A model on the host may stand for a kernel of Thrust's.
    if (region->isOnDeviceAlone && node.op != Op::CopyBytes &&
        llvm::none_of(thread.frames,
                      [](const Frame &each) { return each.code->routine->hasModel; }))
      return fault(Kind::InvalidPointer);
    if (isWithin && followsHost() && streams->isBusy())
      noteTouch(thread, node, address, bytes, kind);
    return isWithin ? region : nullptr;
  }
  if (region->isFreed || (region->isPageable && !region->hasEscaped))
    return fault(Kind::InvalidPointer);
  if (!isWithin)
    return region->bytes != kEndless ? fault(Kind::OutOfBounds) : nullptr;
  if (address.bits % std::bit_ceil(bytes) != 0 && isSharedWithOthers(*region) &&
      address.bits % alignmentOf(*thread.frames.back().code, node, bytes, table) != 0)
    return fault(Kind::Misaligned);
  if (isTraced)
    noteTouch(thread, node, address, bytes, kind);
  return region;
}

void Machine::writeAnywhere(Word address) {
  if ((address.marks & kUnknown) != 0)
    memory.forgetStrays(/*isDeviceAlone=*/grid != nullptr);
  else if (memory.find(address.bits) != nullptr)
    memory.forget(regionOf(address.bits));
}

void Machine::losePointersAt(Word address) {
  if ((address.marks & kUnknown) != 0 || memory.find(address.bits) == nullptr)
    return;
  Regions reached;
  reached.insert(regionOf(address.bits));
  memory.addReachable(reached);
  for (const RegionId id : llvm::drop_begin(reached))
    memory.markStray(addressOf(id));
}

Word Machine::load(Thread &thread, const Instruction &site, Word address, uint64_t bytes) {
  const Memory::Region *region = reach(thread, site, address, bytes, AccessKind::Read);
  if (watcher && watcher->suspects && watcher->suspects(site.node->range, address, bytes))
    return garbageFrom(thread, site, address, bytes);
  const bool isVolatile = grid != nullptr && site.node->detail != 0;
  if (region == nullptr || bytes > sizeof(uint64_t)) {
    if (site.node->type.isPointer())
      losePointersAt(address);
    return {0, kUnknown | (isVolatile ? kPolled : 0U)};
  }
  const bool polls = isVolatile && isPoll(site, region->space);
  const uint32_t polled =
      polls || (isVolatile && region->space == MemorySpace::Global) ? kPolled : 0U;
  if (region->isWatched && !polls && site.use != 0)
    noteRead(thread, site, address, bytes);
  Word word = memory.load(address.bits, bytes);
  // Under a watcher, no other thread has filled what they share.
  if (word.marks == kOpen ||
      (watcher && choices && !word.isKnown() && region->space != MemorySpace::Local))
    word = choose(address.bits, site.node->type, polls && site.isInLoop);
  if (polls && !watcher)
    poll(thread, site, address, bytes, lastWriteTo(address, bytes), false, false);
  if (word.marks == kUnset)
    word = grid != nullptr && !watcher ? garbageFrom(thread, site, address, bytes) : kUnknownWord;
  else
    word.marks |= (address.marks & kInherited) | (address.isKnown() ? 0U : kUnknown);
  return {word.bits, word.marks | polled};
}

void Machine::store(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
                    Word value) {
  Memory::Region *region = reach(thread, site, address, bytes, AccessKind::Write);
  if (!address.isKnown() && !watcher) {
    memory.markStray(value.isKnown() ? value.bits : 0);
    writeAnywhere(address);
  }
  if (thread.misledUntil != nullptr)
    value = thread.misleading;
  const bool isAlone = watcher && watcher->isAlone;
  const bool isShared = region == nullptr || isSharedWithOthers(*region);
  if (value.isGarbage() && isShared &&
      (isAlone || region == nullptr || region->space == MemorySpace::Global))
    useGarbage(thread, *site.node, std::exchange(value, kUnknownWord));
  if (region == nullptr)
    return;
  if (bytes > sizeof(uint64_t) || (isAlone && isShared))
    return memory.forget(address.bits, bytes);
  region->holdsPointers |= bytes == sizeof(uint64_t) && !site.node->type.isFloat();
  const bool maySignal = region->isWatched && order.isInUse && !site.node->type.isFloat();
  if (region->isWatched || !isSure(thread, *region)) {
    Word old = memory.load(address.bits, bytes);
    old = old.marks == kOpen ? kUnknownWord : old;
    value.bits =
        extended(value.bits, {ScalarType::Kind::Unsigned, static_cast<uint8_t>(bytes * 8)});
    if (!isSure(thread, *region)) {
      value = merged(old, value);
      memory.losses += (value.marks & kNotKnown) != (old.marks & kNotKnown) ? 1 : 0;
    } else if (old.isKnown() && value.isKnown()) {
      noteWrite(thread, site, address, bytes, old.bits == value.bits ? Change::None : Change::Some);
    } else {
      noteWrite(thread, site, address, bytes, Change::Unknown);
    }
  }
  if (maySignal)
    signal(thread, site, address, true);
  memory.store(address.bits, bytes, value);
}

Word Machine::atomic(Thread &thread, const Instruction &site, llvm::ArrayRef<Word> given) {
  const Node &node = *site.node;
  const Word address = given[0];
  const Memory::Region *region = reach(thread, site, address, node.value, AccessKind::Atomic);
  const bool isSuspect =
      watcher && watcher->suspects && watcher->suspects(node.range, address, node.value);
  if (!address.isKnown() && !watcher)
    writeAnywhere(address);
  if (region == nullptr)
    return {0, kUnknown | kPolled};
  Word old = std::cmp_equal(node.value, node.type.bytes()) && !(watcher && watcher->isAlone)
                 ? memory.load(address.bits, node.value)
                 : kUnknownWord;
  if (old.marks == kOpen || (watcher && choices && !old.isKnown()))
    old = choose(address.bits, node.type, (site.use & kDecides) != 0);
  if (isSuspect || (old.marks == kUnset && grid != nullptr && !watcher))
    old = garbageFrom(thread, site, address, node.value);
  old = {extended(old.bits, node.type), old.marks == kUnset ? kUnknown : old.marks};
  Word value = updated(atomicOpOf(node.detail), node.type, old, given.drop_front());
  if (const Word *garbage = llvm::find_if(given, std::mem_fn(&Word::isGarbage));
      garbage != given.end())
    value = *garbage;
  else if (old.isGarbage() && (node.detail & kOverwrites) == 0)
    value = old;
  if (value.isGarbage() && memory[regionOf(address.bits)].space == MemorySpace::Global)
    useGarbage(thread, node, std::exchange(value, kUnknownWord));
  if (memory[regionOf(address.bits)].isWatched) {
    const bool changes = !old.isKnown() || !value.isKnown() || old.bits != value.bits;
    const AtomicOp op = atomicOpOf(node.detail);
    const bool takesLock = changes && old.isKnown() && old.bits == 0 &&
                           (op == AtomicOp::Exchange || op == AtomicOp::CompareAndSwap);
    const Shadow::Touch before = lastWriteTo(address, node.value);
    noteWrite(thread, site, address, node.value, changes ? Change::Some : Change::None);
    signal(thread, site, address, changes);
    if ((site.use & kDecides) != 0 && node.value == kUInt32.bytes() && value.isKnown() &&
        value.bits == old.bits + 1 && !takesLock && !flagAt(address).isShared)
      tickets[address.bits].push_back(thread.block->ordinal);
    if ((site.use != 0 || node.strength.acquires()) &&
        std::cmp_less_equal(node.value, sizeof(uint64_t)))
      poll(thread, site, address, node.value, before, takesLock, changes);
  }
  if (thread.isInDoubt() || (!value.isKnown() && !value.isGarbage()) ||
      std::cmp_greater(node.value, sizeof(uint64_t)))
    memory.forget(address.bits, node.value);
  else
    memory.store(address.bits, node.value, {value.bits, value.marks & ~kPolled});
  return {old.bits, old.marks | kPolled};
}

void Machine::copy(Thread &thread, const Instruction &site, Word to, Word from, Word bytes) {
  if (bytes.isKnown() && bytes.bits == 0)
    return;
  const Memory::Region *source =
      bytes.isKnown() ? reach(thread, site, from, bytes.bits, AccessKind::Read) : nullptr;
  const Memory::Region *target =
      bytes.isKnown() ? reach(thread, site, to, bytes.bits, AccessKind::Write) : nullptr;
  const bool isShared = target == nullptr || isSharedWithOthers(*target);
  const bool isAlone = watcher && watcher->isAlone;
  Word garbage;
  if (watcher && watcher->suspects && watcher->suspects(site.node->range, from, 1)) {
    garbage = garbageFrom(thread, site, from, bytes.bits);
  } else if (source != nullptr && grid != nullptr) {
    // Of a struct that is only partly set, the rest may be padding.
    const Word first = memory.load(from.bits, 1);
    if (first.isGarbage() && memory.load(from.bits + bytes.bits - 1, 1).marks == first.marks)
      garbage = first.marks != kUnset
                    ? first
                    : (watcher ? Word() : garbageFrom(thread, site, from, bytes.bits));
  }
  const bool isUse =
      isShared && (isAlone || target == nullptr || target->space == MemorySpace::Global);
  // A struct's members may each be garbage from a place of its own.
  if (source != nullptr && grid != nullptr && isUse && !origins.empty())
    for (uint64_t at = 0; at < std::min(bytes.bits, kLargestStruct) && !garbage.isGarbage(); ++at)
      if (const Word byte = memory.load(from.bits + at, 1);
          byte.isGarbage() && byte.marks != kUnset)
        garbage = byte;
  if (source != nullptr && source->isWatched)
    noteRead(thread, site, from, bytes.bits);
  if (garbage.isGarbage() && isUse) {
    useGarbage(thread, *site.node, garbage);
    source = nullptr;
  }
  if (target != nullptr && target->isWatched) {
    const auto width =
        static_cast<unsigned>(std::bit_floor(std::min(bytes.bits, sizeof(uint64_t))));
    const Word old = memory.load(to.bits, width);
    const Word value = source != nullptr ? memory.load(from.bits, width) : kUnknownWord;
    noteWrite(thread, site, to, bytes.bits,
              old.isKnown() && value.isKnown() && old.bits != value.bits ? Change::Some
                                                                         : Change::Unknown);
  }
  if (source != nullptr && target != nullptr && isSure(thread, *target) && !(isAlone && isShared)) {
    if (!garbage.isGarbage())
      return memory.copy(to.bits, from.bits, bytes.bits);
    return memory.fill(
        to.bits, bytes.bits,
        {static_cast<uint8_t>(std::countr_zero(garbage.marks >> kMarkBits)), kGarbage});
  }
  losePointersAt(from);
  fill(thread, to, bytes, kUnknownByte);
}

void Machine::fill(Thread &thread, Word address, Word bytes, Byte byte) {
  const Memory::Region *region = address.isKnown() ? memory.find(address.bits) : nullptr;
  if (region == nullptr)
    return address.isKnown() || watcher ? void() : writeAnywhere(address);
  const auto offset = static_cast<uint64_t>(offsetOf(address.bits));
  if (offset >= region->bytes)
    return;
  const uint64_t count =
      std::min(bytes.isKnown() ? bytes.bits : UINT64_MAX, region->bytes - offset);
  if (bytes.isKnown() && byte != kUnknownByte && isSure(thread, *region))
    memory.fill(address.bits, count, byte);
  else
    memory.forget(address.bits, count);
}

} // namespace indexlint::execute
