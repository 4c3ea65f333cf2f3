// Finds accesses that nothing orders, whichever of them happens to come first.

#include "runtime-verify/monitor/Monitor.h"
#include "runtime-verify/monitor/Platform.h"

namespace indexlint::monitor {
namespace {

/// One access. Zero is none.
struct ShadowWord {
  uint64_t bits;

  static ShadowWord of(const Thread &thread, uint32_t site) {
    const uint64_t when = uint64_t{thread.clock} << kSiteBits | (site + 1);
    return {(when << kOrdinalBits | thread.ordinal) << kRankBits | thread.rank};
  }
  uint32_t field(unsigned shift, unsigned width) const {
    return static_cast<uint32_t>(bits >> shift) & ((1U << width) - 1);
  }
  uint32_t rank() const { return field(0, kRankBits); }
  uint32_t ordinal() const { return field(kRankBits, kOrdinalBits); }
  uint32_t site() const { return field(kRankBits + kOrdinalBits, kSiteBits) - 1; }
  uint32_t clock() const { return field(kRankBits + kOrdinalBits + kSiteBits, kClockBits); }
};
static_assert(kRankBits + kOrdinalBits + kSiteBits + kClockBits == 64);

/// What it would take to order an earlier access before a thread's next one.
enum class Gap : uint8_t { None, WarpBarrier, BlockBarrier, Unbridgeable };

Gap gapOfBarriersTo(const Thread &thread, ShadowWord earlier) {
  if (earlier.bits == 0)
    return Gap::None;
  if (earlier.ordinal() != thread.ordinal) {
    const uint32_t blocks = thread.run->groupBlocks;
    return earlier.clock() < thread.groupEpoch &&
                   earlier.ordinal() / blocks == thread.ordinal / blocks
               ? Gap::None
               : Gap::Unbridgeable;
  }
  if (earlier.rank() == thread.rank || earlier.clock() < thread.blockEpoch)
    return Gap::None;
  if (earlier.rank() / kLanes != thread.rank / kLanes)
    return Gap::BlockBarrier;
  return earlier.clock() < thread.warpEpoch ? Gap::None : Gap::WarpBarrier;
}

// The driver takes longer over each copy of these than the calls cost most runs.
[[gnu::noinline]] Gap gapTo(const Thread &thread, ShadowWord earlier) {
  const Gap gap = gapOfBarriersTo(thread, earlier);
  return gap != Gap::None && thread.view != nullptr &&
                 hasSeen(thread, earlier.ordinal(), earlier.rank(), earlier.clock())
             ? Gap::None
             : gap;
}

bool isAtomic(const Run &run, uint32_t site) {
  return pointerTo<const Site>(run.sites)[site].action == Action::AtomicUpdate;
}

Trace readTrace(const Trace &trace) { return {load(trace.last), load(trace.other)}; }

/// Adds an access to a trace, and returns the trace as it was.
[[gnu::noinline]] Trace extendTrace(const Thread &thread, Trace &trace, ShadowWord access) {
  const uint64_t other = load(trace.other);
  const uint64_t last = exchange(trace.last, access.bits);
  const Gap gap = gapTo(thread, {last});
  // A thread's atomic must not hide its plain write, which other threads' atomics collide with.
  const bool isHiding = last != 0 && isAtomic(*thread.run, access.site()) &&
                        !isAtomic(*thread.run, ShadowWord{last}.site());
  // Of the threads that do this at once, the one with the widest gap must prevail.
  if ((gap != Gap::None || isHiding) && gap >= gapTo(thread, {other}))
    for (uint64_t rival = other;;) {
      const uint64_t found = compareExchange(trace.other, rival, last);
      if (found == rival || gap <= gapTo(thread, {found}))
        break;
      rival = found;
    }
  return {last, other};
}

bool areHarmlessWrites(const Run &run, uint32_t first, uint32_t second, bool isOneBlock) {
  const Site &one = pointerTo<const Site>(run.sites)[first];
  const Site &two = pointerTo<const Site>(run.sites)[second];
  // A flag or a lock may be set by a strong store while others test it atomically.
  const bool areAtomic =
      isAtomic(run, first) && isAtomic(run, second)
          ? areMutuallyAtomic(one.scope, two.scope, isOneBlock ? Scope::Block : Scope::Cluster)
          : one.isStrong && two.isStrong && (one.polls || two.polls);
  return !run.countsRepeats && (areAtomic || (one.constant != 0 && one.constant == two.constant));
}

/// One access as it is compared with the traces of its granules. Each event counts once.
class RaceCheck {
public:
  RaceCheck(Thread &thread, uint32_t site, uint64_t standIn)
      : thread(thread), site(site), standIn(standIn) {}

  void against(Trace earlier, Event event) {
    if (earlier.last != 0)
      against(ShadowWord{earlier.last}, event);
    if (earlier.other != 0)
      against(ShadowWord{earlier.other}, event);
  }

  void noteUnsetRead() {
    if (isFirst(Event::UnsetRead))
      record(thread, Event::UnsetRead, standIn, thread.at(site), {0, 0, kNoSite});
  }

  void noteUnfilledRead() {
    const uint32_t barrier = load(thread.block->gate.skippedBarrier);
    if (barrier != 0 && isFirst(Event::UnfilledRead))
      record(thread, Event::UnfilledRead, standIn, thread.at(barrier - 1), thread.at(site));
  }

private:
  [[gnu::noinline]] void against(ShadowWord earlier, Event event) {
    Run &run = *thread.run;
    if (gapTo(thread, earlier) == Gap::None ||
        (event == Event::Overlap &&
         areHarmlessWrites(run, site, earlier.site(), earlier.ordinal() == thread.ordinal)) ||
        !isFirst(event))
      return;
    const Actor other{blockNumberOf(run, earlier.ordinal()), earlier.rank(), earlier.site()};
    record(thread, event, standIn, thread.at(site), other);
    // A finding may name either site, and which came first is chance.
    if (other.site != site)
      record(thread, event, standIn, other, thread.at(site));
  }

  bool isFirst(Event event) {
    const uint32_t before = seen;
    seen |= 1U << static_cast<uint32_t>(event);
    return seen != before;
  }

  Thread &thread;
  uint32_t site;
  uint64_t standIn;
  uint32_t seen = 0;
};

void noteWatchedWrite(Run &run, uint64_t granule, unsigned granuleShift) {
  add(run.totals.watchedGranulesWritten, uint64_t{1});
  if (granule << granuleShift < run.watchedEnd && (granule + 1) << granuleShift > run.watchedBegin)
    store(run.totals.isWatchedElementWritten, 1U);
}

} // namespace

void traceAccess(Thread &thread, uint32_t site, uint64_t standIn) {
  Run &run = *thread.run;
  const uint32_t regionIndex = regionAt(standIn);
  const Region &region = pointerTo<const Region>(run.regions)[regionIndex];
  const Site &access = pointerTo<const Site>(run.sites)[site];
  const bool isShared = region.storage == Storage::PerBlock;
  if (access.action == Action::AtomicRead ||
      (access.action == Action::Read && (!region.tracesReads || access.polls)))
    return;
  const uint64_t stride = (region.tracesReads ? 2 : 1) * sizeof(Trace);
  const auto fence = [isShared] { isShared ? fenceBlock() : fenceDevice(); };
  if (thread.clock >> kClockBits != 0) {
    store(run.totals.hasClockOverflowed, 1U);
    return;
  }

  const ShadowWord word = ShadowWord::of(thread, site);
  // Whatever collides with a repetition collides with the first too.
  Traced &latest = thread.traced[site % kTraced];
  if (latest.shadowWord == word.bits && latest.standIn == standIn)
    return;
  latest = {word.bits, standIn};
  RaceCheck comparison(thread, site, standIn);
  const auto offset = static_cast<uint64_t>(offsetAt(standIn));
  const uint64_t lastGranule = (offset + access.bytes - 1) >> region.granuleShift;
  for (uint64_t granule = offset >> region.granuleShift; granule <= lastGranule; ++granule) {
    auto *writes = reinterpret_cast<Trace *>(
        isShared ? thread.blockMemory + region.shadowOffset + granule * stride
                 : pagedByte(thread, regionIndex, Plane::Shadow, granule * stride, true));
    if (writes == nullptr)
      return;
    // Of a simultaneous read and write, the fences make at least one see the other.
    if (access.action == Action::Read) {
      extendTrace(thread, writes[1], word);
      fence();
      const Trace earlier = readTrace(*writes);
      comparison.against(earlier, Event::Race);
      if (earlier.last == 0 && isShared)
        comparison.noteUnfilledRead();
      if (earlier.last == 0 && region.startsUnset)
        comparison.noteUnsetRead();
      continue;
    }
    const Trace earlier = extendTrace(thread, *writes, word);
    comparison.against(earlier, Event::Overlap);
    if (earlier.last == 0 && regionIndex == run.watchedRegion)
      noteWatchedWrite(run, granule, region.granuleShift);
    if (earlier.last == 0 && region.startsUnset && access.action == Action::AtomicUpdate)
      comparison.noteUnsetRead();
    if (region.tracesReads) {
      fence();
      comparison.against(readTrace(writes[1]), Event::Race);
    }
  }
}

} // namespace indexlint::monitor
