// Tells the streams what the host submits, waits for and touches.

#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

/// A handle that a run makes is a small number past CUDA's own.
constexpr uint64_t kFirstHandle = 256;
constexpr uint64_t kPerThreadHandle = 2;
constexpr uint64_t kNonBlocking = 1;

} // namespace

// A caller's stream may well be the legacy one, and two of them may be the same.
Streams::Id Machine::streamOf(Word handle, const Node &use) {
  if (!handle.isKnown())
    return std::nullopt;
  if (handle.bits == kPerThreadHandle || (handle.bits == 0 && (use.value & kPerThreadStream) != 0))
    return Streams::kPerThread;
  return streams->has(handle.bits - kFirstHandle)
             ? static_cast<uint32_t>(handle.bits - kFirstHandle)
             : Streams::kLegacy;
}

void Machine::awaitDevice() {
  pending.reset();
  if (streams)
    streams->awaitDevice();
}

void Machine::runUnseenOnHost() {
  if (!pending || !pending->isOpen)
    awaitDevice();
}

Machine::Pending &Machine::pendingWork(Work::Kind kind, SourceRange range) {
  if (pending && pending->work.range.isValid() && pending->work.range != range)
    awaitDevice();
  if (!pending)
    pending = {.work = {kind, range}};
  return *pending;
}

void Machine::noteLaunch(const Node &node, const Function &kernel, const Grid &launched,
                         bool isRough) {
  Pending &own =
      pendingWork(kernel.isElementwise ? Work::Kind::Library : Work::Kind::Kernel, node.range);
  own.work.kernel = &kernel;
  own.work.blocks = launched.blocks;
  own.work.threads = launched.threads;
  if (!isRough)
    return;
  const auto add = [&](RegionId id, AccessKind kind) {
    own.footprint.add({addressOf(id), addressOf(id) + kEndless, &node, kind, 0, true});
  };
  Regions reached;
  for (const Word argument : launched.arguments)
    if (argument.isKnown() && memory.find(argument.bits) != nullptr)
      reached.insert(regionOf(argument.bits));
  reached.insert_range(globalsOnDevice);
  memory.addReachable(reached);
  const Regions written = writableBy(launched.kernel, launched.arguments);
  for (const RegionId id : reached)
    add(id, written.contains(id) ? AccessKind::Write : AccessKind::Read);
  // This one stands for the variables that no run has met yet.
  if (llvm::any_of(
          table.linker.program(table.routineAt(launched.kernel)->unit).globals,
          [](const Global &each) { return each.space == MemorySpace::Global && !each.isConst; }))
    add(kNullRegion, AccessKind::Write);
}

void Machine::noteTransfer(const Thread &host, const Node &node, llvm::ArrayRef<Word> given) {
  const bool isFree = node.op == Op::Free;
  const bool isWrite = isFree || node.detail != 0;
  Pending &own = pendingWork(isFree ? Work::Kind::Free : Work::Kind::Copy, node.range);
  const Memory::Region *region = given[0].isKnown() ? memory.find(given[0].bits) : nullptr;
  own.touchesHostMemory |= region == nullptr || !region->isOnDeviceAlone;
  // The runtime is done with pageable memory when the call returns. A caller's may be such.
  const bool isHostOnly =
      region != nullptr && region->space == MemorySpace::Host && !region->isPinned;
  own.readsDevice |= !isWrite && (region == nullptr || region->space != MemorySpace::Host);
  own.waits |= isWrite && (isHostOnly ||
                           (own.readsDevice && (region == nullptr || !region->origin.isValid())));
  if (region == nullptr || isHostOnly || host.isInDoubt() || !given.back().isKnown())
    return;
  if (const uint64_t bytes = isFree ? region->bytes : std::min(given[1].bits, kEndless); bytes != 0)
    own.footprint.add({given[0].bits, given[0].bits + bytes, &node,
                       isWrite ? AccessKind::Write : AccessKind::Read, given[0].marks});
}

void Machine::noteOperand(const Thread &host, const Node &node, llvm::ArrayRef<Word> given) {
  const uint64_t begin = given[0].bits;
  const uint64_t end = given.size() > 1 ? given[1].bits : begin + 1;
  if (pending && !host.isInDoubt() && given[0].isKnown() && given.back().isKnown() &&
      memory.find(begin) != nullptr && begin < end && regionOf(begin) == regionOf(end))
    pending->footprint.add({begin, end, &node,
                            static_cast<StreamOp>(node.detail) == StreamOp::Write
                                ? AccessKind::Write
                                : AccessKind::Read,
                            given[0].marks});
}

void Machine::noteTouch(const Thread &thread, const Node &node, Word address, uint64_t bytes,
                        AccessKind kind) {
  const Memory::Region &region = memory[regionOf(address.bits)];
  const Span span{address.bits,
                  address.bits + bytes,
                  &node,
                  kind,
                  address.marks,
                  false,
                  !thread.knowledge.hasAwaitedLaunch && !mayBeOrderedAcrossBlocks,
                  thread.hasTriggered,
                  thread.id()};
  const bool isStrong =
      node.op == Op::Atomic || ((node.op == Op::Load || node.op == Op::Store) && node.detail != 0);
  if (grid != nullptr) {
    if (pending && !thread.isInDoubt() && (!isStrong || kind == AccessKind::Atomic) &&
        region.space != MemorySpace::Local && region.space != MemorySpace::Shared)
      pending->footprint.add(span);
    return;
  }
  if (region.space == MemorySpace::Host && !region.isPinned)
    return;
  const Node *call = thread.libraryCall();
  if (pending)
    return;
  if (isStrong || (call != nullptr && !region.isOnBothSides)) {
    // It polls, or the library's container copies for it.
    awaitDevice();
  } else if (const Node &site = call != nullptr ? *call : node;
             region.isOnBothSides && site.range.isValid() && !thread.isInDoubt()) {
    streams->touchOnHost({span.begin, span.end, &site, kind, span.marks}, [&] {
      return Work{.kind = Work::Kind::Host,
                  .range = site.range,
                  .calls = thread.calls(),
                  .marks = thread.way};
    });
  }
}

void Machine::submit(const Thread &host, const Node &node, llvm::ArrayRef<Word> given) {
  Pending own = std::exchange(pending, std::nullopt).value_or(Pending());
  if (own.work.range.isValid() && own.work.range != node.range)
    return awaitDevice();
  own.work.range = node.range;
  own.work.stream = node.text;
  own.work.calls = host.calls();
  own.work.marks = host.way;
  for (std::vector<Span> &spans : own.footprint.spans)
    for (Span &span : spans)
      span.end = (node.value & kLeavesGaps) != 0 ? span.begin + 1 : span.end;
  const Streams::Id stream = streamOf(given[0], node);
  streams->submit(stream, std::move(own.work), std::move(own.footprint),
                  given.size() > 1 && given[1].isKnown() && given[1].bits != 0);
  if (own.waits || (node.value & kWaits) != 0 ||
      ((node.value & kWaitsForHostMemory) != 0 && own.touchesHostMemory))
    streams->awaitStream(stream);
}

void Machine::orderStreams(Thread &host, const Node &node, llvm::ArrayRef<Word> given) {
  const auto op = static_cast<StreamOp>(node.detail);
  const auto giveHandle = [&](uint64_t number) {
    if (Memory::Region *region = given[0].isKnown() ? memory.find(given[0].bits) : nullptr;
        region != nullptr && region->holds(offsetOf(given[0].bits), kPointer.bytes()) &&
        !host.isInDoubt())
      memory.store(given[0].bits, kPointer.bytes(), {kFirstHandle + number});
  };
  const bool takesEvent =
      op == StreamOp::Record || op == StreamOp::Follow || op == StreamOp::AwaitEvent;
  switch (takesEvent && !given.back().isKnown() ? StreamOp::AwaitDevice : op) {
  case StreamOp::MakeStream:
    return giveHandle(
        streams->makeStream(!given[1].isKnown() || (given[1].bits & kNonBlocking) == 0));
  case StreamOp::MakeEvent:
    return giveHandle(eventsMade++);
  case StreamOp::Record:
    return streams->record(streamOf(given[0], node), given[1].bits, !host.isInDoubt());
  case StreamOp::Follow:
    return streams->follow(streamOf(given[0], node), given[1].bits);
  case StreamOp::AwaitStream:
    return streams->awaitStream(streamOf(given[0], node));
  case StreamOp::AwaitEvent:
    return streams->awaitEvent(given[0].bits);
  case StreamOp::AwaitDevice:
    return awaitDevice();
  case StreamOp::Begin:
    pending = {.isOpen = true};
    return;
  case StreamOp::Read:
  case StreamOp::Write:
    return noteOperand(host, node, given);
  case StreamOp::Submit:
    return submit(host, node, given);
  }
}

} // namespace indexlint::execute
