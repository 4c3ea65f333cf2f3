#include "checks/execute/order/Streams.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {

uint32_t Streams::makeStream(bool isBlocking) {
  streams.push_back({isBlocking});
  return static_cast<uint32_t>(streams.size() - 1);
}

// The legacy stream waits for all blocking streams, and they for it.
Clock Streams::enqueue(uint32_t id) {
  Stream &stream = streams[id];
  clocks.join(stream.clock, host);
  if (stream.isBlocking)
    clocks.join(stream.clock, id == kLegacy ? blocking : streams[kLegacy].clock);
  const Clock before = stream.clock;
  clocks.join(stream.clock, clocks.entry(id, ++time + 1));
  if (stream.isBlocking)
    clocks.join(blocking, stream.clock);
  clocks.join(device, stream.clock);
  stream.lastKernel = 0;
  return before;
}

void Streams::record(Id stream, uint64_t event, bool isSure) {
  if (!stream)
    return awaitDevice();
  Clock &recorded = events[event];
  if (isSure)
    recorded = 0;
  clocks.join(recorded, enqueue(*stream));
}

void Streams::follow(Id stream, uint64_t event) {
  if (!stream)
    return awaitEvent(event);
  clocks.join(streams[*stream].clock, events[event]);
  enqueue(*stream);
}

bool Streams::isBefore(const Submitted &work, Clock clock) {
  ++cost;
  return clocks.covers(clock, work.stream, work.time);
}

void Streams::await(Clock clock) {
  clocks.join(host, clock);
  std::erase_if(outstanding, [&](const Submitted &work) { return isBefore(work, host); });
}

void Streams::awaitStream(Id stream) { await(stream ? enqueue(*stream) : device); }
void Streams::awaitEvent(uint64_t event) { await(events[event]); }

void Streams::awaitDevice() {
  host = device;
  outstanding.clear();
}

bool Streams::compare(const Submitted &earlier, const Span &span,
                      llvm::function_ref<Work()> describe, bool startsEarly) {
  ++cost;
  return earlier.footprint.findConflict(span, [&](const Span &other) {
    for (const Span *each : {&span, &other})
      if (each->isRough)
        contested.insert(each->site);
    // Before its trigger a kernel has done its reads, but its writes need not be visible.
    if (span.isRough || other.isRough ||
        (startsEarly &&
         (!span.isBeforeWait || (other.kind == AccessKind::Read && !other.isAfterTrigger))))
      return false;
    races.push_back({{earlier.work, other}, {describe(), span}, startsEarly});
    return true;
  });
}

void Streams::submit(Id stream, Work work, Footprint footprint, bool mayStartEarly) {
  constexpr size_t kMostOutstanding = 32;
  if (!stream)
    return awaitDevice();
  const uint32_t predecessor = mayStartEarly ? streams[*stream].lastKernel : 0;
  const Clock before = enqueue(*stream);
  streams[*stream].lastKernel = work.kind == Work::Kind::Kernel ? time : 0;
  if (footprint.size() == 0)
    return;
  footprint.sort();
  bool hasRaced = llvm::any_of(
      races, [&](const StreamRace &race) { return race.later.work.range == work.range; });
  for (const Submitted &earlier : llvm::reverse(outstanding))
    if (const bool startsEarly = earlier.time == predecessor;
        startsEarly || !isBefore(earlier, before))
      for (const std::vector<Span> &spans : footprint.spans)
        hasRaced = hasRaced || llvm::any_of(spans, [&](const Span &span) {
                     return compare(earlier, span, [&] { return work; }, startsEarly);
                   });
  if (outstanding.size() == kMostOutstanding)
    outstanding.pop_front();
  outstanding.push_back({std::move(work), std::move(footprint), *stream, time});
}

void Streams::touchOnHost(const Span &span, llvm::function_ref<Work()> describe) {
  if (llvm::any_of(races,
                   [&](const StreamRace &race) { return race.later.span.site == span.site; }))
    return;
  for (const Submitted &earlier : llvm::reverse(outstanding))
    if (compare(earlier, span, describe, false))
      return;
}

} // namespace indexlint::execute
