// Checks stand-in addresses and turns them into real ones.

#include "runtime-verify/monitor/Monitor.h"
#include "runtime-verify/monitor/Platform.h"

namespace indexlint::monitor {
namespace {

const Site &siteOf(const Thread &thread, uint32_t site) {
  return pointerTo<const Site>(thread.run->sites)[site];
}

const Region &regionOf(const Thread &thread, uint64_t standIn) {
  return pointerTo<const Region>(thread.run->regions)[regionAt(standIn)];
}

bool isInBounds(const Thread &thread, uint64_t standIn, uint32_t bytes) {
  return regionAt(standIn) < thread.run->regionCount && offsetAt(standIn) >= 0 &&
         static_cast<uint64_t>(offsetAt(standIn)) + bytes <= regionOf(thread, standIn).bytes;
}

/// Whether the access may really be made. Records all that is wrong with it.
bool admit(Thread &thread, uint32_t site, uint64_t standIn) {
  if (thread.isHalted)
    return false;
  takeStep(thread, site);
  Run &run = *thread.run;
  if (thread.rank == run.followedRank &&
      (standIn == run.wrappedAddress || standIn == run.intendedAddress))
    record(thread, standIn == run.wrappedAddress ? Event::Wrapped : Event::AsIntended, standIn,
           thread.at(site), {0, 0, kNoSite});
  if (!isInBounds(thread, standIn, siteOf(thread, site).bytes)) {
    record(thread, Event::OutOfBounds, standIn, thread.at(site), {0, 0, kNoSite});
    return false;
  }
  if ((standIn & (siteOf(thread, site).alignment - 1U)) != 0) {
    record(thread, Event::Misaligned, standIn, thread.at(site), {0, 0, kNoSite});
    stopRun(thread, Stop::Misaligned, site);
    return false;
  }
  const Region &region = regionOf(thread, standIn);
  if (!siteOf(thread, site).wasInBounds)
    pointerTo<Site>(run.sites)[site].wasInBounds = true;
  if (!region.wasEntered)
    pointerTo<Region>(run.regions)[regionAt(standIn)].wasEntered = true;
  if (region.storage != Storage::PerThread)
    thread.lastAccess = site;
  if (region.hasShadow)
    traceAccess(thread, site, standIn);
  if (siteOf(thread, site).isStrong && region.storage != Storage::PerThread)
    signalFlag(thread, standIn, {siteOf(thread, site).scope});
  return true;
}

uint8_t *locate(Thread &thread, uint64_t standIn, bool isWrite) {
  const Region &region = regionOf(thread, standIn);
  const int64_t offset = offsetAt(standIn);
  if (region.storage == Storage::Paged)
    return pagedByte(thread, regionAt(standIn), Plane::Data, offset, isWrite);
  uint8_t *memory = region.storage == Storage::PerBlock ? thread.blockMemory : thread.frame;
  return memory + region.dataOffset + offset;
}

} // namespace

uint8_t *pagedByte(Thread &thread, uint32_t region, Plane plane, uint64_t offset, bool mayCreate) {
  const Run &run = *thread.run;
  if (const Address whole =
          pointerTo<const Region>(run.regions)[region].planes[static_cast<uint8_t>(plane)])
    return pointerTo<uint8_t>(whole) + offset;
  auto *keys = pointerTo<uint64_t>(run.pageKeys);
  const uint64_t key = pageKey(region, plane, offset);
  uint32_t slot = firstSlot(key, run.pageCount);
  for (uint32_t probe = 0; probe < kMaxProbes; ++probe, slot = nextSlot(slot, run.pageCount)) {
    // A key never changes once it is set, so only an empty slot needs a second, uncached look.
    uint64_t found = keys[slot];
    if (found == 0)
      found = mayCreate ? compareExchange(keys[slot], uint64_t{0}, key) : load(keys[slot]);
    if (found == 0 && !mayCreate)
      return nullptr;
    if (found == 0 || found == key)
      return pointerTo<uint8_t>(run.pages) + slot * kPageBytes + offset % kPageBytes;
  }
  if (mayCreate)
    stopRun(thread, Stop::OutOfPages, kNoSite);
  return nullptr;
}

uint64_t *gateAt(Thread &thread, uint32_t site, uint64_t standIn) {
  if (isInBounds(thread, standIn, sizeof(uint64_t)) && standIn % sizeof(uint64_t) == 0)
    return reinterpret_cast<uint64_t *>(locate(thread, standIn, true));
  stopRun(thread, Stop::Misaligned, site);
  return nullptr;
}

void *monitorAccess(Thread *thread, uint32_t site, uint64_t standIn) {
  const Site access = siteOf(*thread, site);
  const bool isWrite = isWriting(access.action);
  if (admit(*thread, site, standIn))
    if (uint8_t *real = locate(*thread, standIn, isWrite))
      return real;
  return isWrite ? thread->run->totals.sink : thread->run->zeros;
}

void monitorTransfer(Thread *thread, uint32_t site, uint64_t standIn, uint8_t *value) {
  const Site access = siteOf(*thread, site);
  const bool isWrite = isWriting(access.action);
  const bool isAdmitted = admit(*thread, site, standIn);
  uint8_t *real = nullptr;
  for (uint32_t byte = 0; byte < access.bytes; ++byte) {
    if (isAdmitted && (byte == 0 || (standIn + byte) % kPageBytes == 0))
      real = locate(*thread, standIn + byte, isWrite);
    else if (real != nullptr)
      ++real;
    if (!isWrite)
      value[byte] = real != nullptr ? *real : 0;
    else if (real != nullptr)
      *real = value[byte];
  }
}

} // namespace indexlint::monitor
