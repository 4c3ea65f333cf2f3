#include "checks/contracts/Outputs.h"

#include "checks/contracts/Handles.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

/// Whether what it leaves is made from what the buffer held.
bool isUpdate(const Access &write) {
  bool readsOwnBuffer = false;
  walk(write.stored, [&](Expr node) {
    readsOwnBuffer |= node.is(SymbolKind::Opaque) && node.symbol().opacity == Opacity::Loaded &&
                      node.symbol().buffer == write.buffer;
    return !readsOwnBuffer;
  });
  return readsOwnBuffer || !write.overwrites();
}

} // namespace

Outputs::Outputs(const Entry &entry, const EntrySamples &before, const Sample &sample)
    : hasUnseenWrites(!entry.isWhole || unseenWritersOf(entry) > before.unseenWriters),
      entry(entry), before(before), sample(sample) {
  for (const auto &[buffer, name] : entry.storedByHost)
    if (const std::optional<uint32_t> old = find(before.buffers, handleOf(entry, buffer, name)))
      written[*old].atAll.isListed = written[*old].anew.isListed = false;
}

const Footprint *Outputs::footprintOf(const Launch &launch, BufferId buffer) const {
  const Footprint *old = predecessorOf(launch, buffer);
  const std::optional<Int> width = launch.buffers.at(buffer).elementBytes;
  // Callers have had to follow a change of the elements' type.
  return old != nullptr && old->elementBytes != 1 && width && width != old->elementBytes ? nullptr
                                                                                         : old;
}

const Footprint *Outputs::predecessorOf(const Launch &launch, BufferId buffer) const {
  const std::optional<uint32_t> position =
      isOfCaller(launch.buffers.at(buffer)) ? find(before.buffers, handleOf(entry, launch, buffer))
                                            : std::nullopt;
  const auto old = std::ranges::find(sample.footprints, position, &Footprint::buffer);
  return old != sample.footprints.end() ? &*old : nullptr;
}

Outputs::Written *Outputs::noteUse(const Launch &launch, BufferId buffer, bool isWrite) {
  if (const Footprint *old = footprintOf(launch, buffer))
    return &written[old->buffer];
  if (const Footprint *retyped = predecessorOf(launch, buffer))
    retypedBuffers.insert(retyped->buffer);
  // It may be one of the old ones by another way.
  const Buffer &used = launch.buffers.at(buffer);
  const Handle handle = handleOf(entry, launch, buffer);
  hasUnseenWrites |=
      isWrite &&
      (used.isIndirect || (isOfCaller(used) && !find(before.buffers, handle) &&
                           (handle.route.empty() || llvm::StringRef(handle.route).contains('@'))));
  return nullptr;
}

void Outputs::add(const Launch &launch, SampleRun &trial, const Access &access) {
  Written *now = noteUse(launch, access.buffer, access.kind != AccessKind::Read);
  if (now == nullptr || access.kind == AccessKind::Read)
    return;
  now->launch = &launch;
  now->write = &access;
  const Footprint &old = *footprintOf(launch, access.buffer);
  const auto addTo = [&](Ranges &all) {
    all.isListed = all.isListed && trial.addWritten(access, true, all.ranges);
  };
  if (!old.written.empty())
    addTo(now->atAll);
  if (!old.set.empty() && !isUpdate(access))
    addTo(now->anew);
}

void Outputs::add(const Launch &copy, std::optional<ByteRange> bytes) {
  Written *now = noteUse(copy, copy.transfer.buffer, copy.transfer.isWrite);
  if (now == nullptr || !copy.transfer.isWrite)
    return;
  for (Ranges *all : {&now->atAll, &now->anew}) {
    all->isListed = all->isListed && bytes;
    if (bytes)
      all->ranges.push_back(*bytes);
  }
}

std::optional<Outputs::Loss> Outputs::findLoss() {
  for (const Footprint &old : sample.footprints) {
    // Code may do without a workspace.
    const bool isOwn = isOfArguments(before.buffers[old.buffer]);
    if (retypedBuffers.contains(old.buffer) ||
        (!written.contains(old.buffer) && (old.isReadLast || !isOwn)))
      continue;
    Written &now = written[old.buffer];
    for (const bool wasSet : {false, true}) {
      Ranges &present = wasSet ? now.anew : now.atAll;
      normalise(present.ranges);
      const std::optional<int64_t> missing =
          firstMissing(wasSet ? old.set : old.written, present.ranges);
      if (missing && present.isListed && !hasUnseenWrites)
        return Loss{&old, *missing, wasSet, now.launch, now.write};
      if (missing && !inDoubt)
        inDoubt.emplace();
      if (missing && inDoubt && now.launch != nullptr)
        inDoubt->insert(now.launch->chevrons);
    }
  }
  return std::nullopt;
}

} // namespace indexlint::contracts
