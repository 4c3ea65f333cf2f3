#include "checks/analyses/threads/ReportRace.h"
#include "checks/analyses/threads/Uses.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

constexpr size_t kMostPartners = 16;

/// The thread that reads an element here also writes it, so overlapping-writes has the answer.
bool isOwnElement(Inspection &inspection, const Access &write, const Access &read) {
  return write.kind == AccessKind::Write && write.width == read.width && write.path == read.path &&
         inspection.prover.areEqual(write.offset, read.offset);
}

/// A first guess before an atomic, or a flag that is only ever set to one value.
bool toleratesStaleValue(Inspection &inspection, const Access &write, const Access &read,
                         const analyses::Uses &uses) {
  const auto retries = [&](const Access &later) {
    return &later > &read && later.kind == AccessKind::Atomic && later.buffer == read.buffer &&
           inspection.prover.areEqual(later.offset, read.offset);
  };
  if (write.kind == AccessKind::Atomic)
    return uses.isOnlyTested || llvm::any_of(inspection.launch.accesses, retries);
  return uses.isOnlyTested && !write.stored.empty() &&
         llvm::all_of(write.stored, [](Expr value) { return value.isConstant() || value.real(); });
}

std::optional<analyses::Collision> findRace(Inspection &inspection, const Access &write,
                                            const Access &other) {
  if (other.kind == AccessKind::Atomic)
    return analyses::findCollision(inspection, write, other,
                                   write.kind == AccessKind::Atomic
                                       ? !analyses::inSameBlock(inspection)
                                       : inspection.pool.boolean(true));
  if (isOwnElement(inspection, write, other) ||
      !analyses::findCollision(inspection, write, other, inspection.pool.boolean(true)) ||
      analyses::isRepeatedByReader(inspection, write, other))
    return std::nullopt;
  const analyses::Uses uses = analyses::usesOf(inspection.launch, other);
  std::optional<analyses::Collision> race = analyses::findCollision(
      inspection, write, other, inspection.prover.inOtherThread(uses.isKept));
  if (race && toleratesStaleValue(inspection, write, other, uses))
    race->doubts |= Doubt::StaleMatters;
  return race;
}

/// Atomics are safe among themselves, as far as their scope reaches, and a volatile read may poll.
bool mayRace(const Access &write, const Access &other) {
  if (other.buffer != write.buffer || other.kind == AccessKind::Write)
    return false;
  if (other.kind == AccessKind::Read)
    return !other.isVolatile;
  return write.kind == AccessKind::Write
             ? !other.stored.empty()
             : !areMutuallyAtomic(write.strength.scope, Scope::Grid, Scope::Cluster);
}

void report(Inspection &inspection, const Access &write, const Access &other,
            const analyses::Collision &race) {
  const bool areAtomic = write.kind == AccessKind::Atomic && other.kind == AccessKind::Atomic;
  Finding &finding = analyses::reportRace(inspection, write, other, race,
                                          areAtomic ? "an atomic that holds only within a block"
                                                    : "nothing ordering them");
  if (areAtomic)
    finding.replay.fault = Replay::Fault::RepeatedWork;
  const char *advice =
      "a barrier orders one block only: write to a second buffer, or split the kernel in two";
  if (areAtomic)
    advice = "use the atomic without _block, or give it the device's scope";
  else if (inspection.launch.grid.volume().isConstant(1))
    advice = "put __syncthreads() between the two, or write to a second buffer";
  inspection.help(finding, write.range, advice);
}

} // namespace

void checkGlobalRace(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  std::set<BufferId> written;
  for (const Access &access : launch.accesses)
    if (access.kind != AccessKind::Read && launch.bufferOf(access).space == MemorySpace::Global)
      written.insert(access.buffer);
  const std::vector<const Access *> accesses = analyses::distinctAccesses(
      inspection, [&](const Access &access) { return written.contains(access.buffer); });
  for (const Access *write : accesses) {
    size_t partners = 0;
    for (const Access *other : accesses) {
      if (write->kind == AccessKind::Read || inspection.isOutOfWork())
        break;
      const std::optional<analyses::Collision> race =
          mayRace(*write, *other) && ++partners <= kMostPartners
              ? findRace(inspection, *write, *other)
              : std::nullopt;
      if (!race)
        continue;
      report(inspection, *write, *other, *race);
      // One missing ordering exposes every buffer that passes between the same threads.
      if (analyses::isFirm(race->doubts))
        return;
    }
  }
}

} // namespace indexlint::rules
