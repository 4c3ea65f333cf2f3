#include "checks/analyses/threads/UnsetReads.h"

#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/Gaps.h"
#include "checks/model/symbolic/ExprPool.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

constexpr size_t kMostWrites = 8;

class UnsetReadFinder {
public:
  UnsetReadFinder(Inspection &inspection, const Access &read)
      : inspection(inspection), launch(inspection.launch), prover(inspection.prover),
        pool(inspection.pool), read(read), path(apartFromData(read.path)) {
    for (const Access &write : llvm::make_range(launch.accesses.data(), &read))
      if (write.buffer == read.buffer && write.overwrites() && writes.size() <= kMostWrites &&
          !isUpdate(inspection, write))
        writes.push_back(&write);
    // What a loop writes further down is there from its second round on.
    const ExprSet own = symbolsOf(read.path, Traits::of(SymbolKind::Counter));
    ExprSet shared;
    for (const Access &later :
         llvm::make_range(&read, launch.accesses.data() + launch.accesses.size()))
      if (!own.empty() && later.buffer == read.buffer && later.overwrites())
        shared.insert_range(symbolsOf(later.path, Traits::of(SymbolKind::Counter)));
    for (const Expr counter : own)
      if (shared.contains(counter))
        path.push_back(equal(counter, 0));
  }

  std::optional<prover::Witness> find() {
    if (writes.empty())
      return inspection.mayAsk(read.range) ? prover.ask({pool.boolean(true), path}).witness
                                           : std::nullopt;
    if (writes.size() > kMostWrites || read.offset.has(SymbolKind::Opaque) ||
        llvm::any_of(writes, [&](const Access *write) {
          return write->offset.has(SymbolKind::Opaque) || isWrittenByReader(*write);
        }))
      return std::nullopt;
    if (std::optional<prover::Witness> witness = unwrittenWhere(isBeyondAllWrites()))
      return witness;
    for (const Access *write : writes)
      if (std::optional<prover::Witness> witness = unwrittenWhere(isSkippedAtEdge(*write)))
        return witness;
    return std::nullopt;
  }

private:
  bool isWrittenByReader(const Access &write) {
    return prover.areEqual(write.offset, read.offset) &&
           llvm::all_of(write.path, [&](Expr test) { return llvm::is_contained(read.path, test); });
  }

  Expr isBeyondAllWrites() const {
    Expr isBeyond = pool.boolean(true);
    for (const Access *write : writes)
      isBeyond = isBeyond && (write->offset.has(SymbolKind::Counter)
                                  ? pool.boolean(false)
                                  : read.offset >= lastOffset(launch, *write) + write->width);
    return isBeyond;
  }

  /// The other thread would have written the element, but a guard against the end of the data stops
  /// it.
  Expr isSkippedAtEdge(const Access &write) const {
    Expr isInside = pool.boolean(true);
    Expr isItsTurn = pool.boolean(true);
    for (const Expr test : conjunctsOf(write.path)) {
      const bool isLoopTest = test.has(SymbolKind::Counter) && !test.has(SymbolKind::ThreadIdx);
      Expr &part = !isLoopTest && test.has(SymbolKind::ThreadIdx) &&
                           test.has(Traits::of(SymbolKind::BlockIdx) | Traits::sizes())
                       ? isInside
                       : isItsTurn;
      part = part && test;
    }
    Expr isSkipped = isItsTurn && !isInside;
    for (const Access *other : writes)
      if (other != &write)
        isSkipped = isSkipped && !(pool.allOf(other->path) && equal(other->offset, write.offset));
    return prover.inOtherThread(isSkipped) &&
           equal(read.offset, prover.inOtherThread(write.offset)) && inSameBlock(inspection);
  }

  std::optional<prover::Witness> unwrittenWhere(Expr claim) {
    std::optional<prover::Witness> witness = !claim.isFalse() && inspection.mayAsk(read.range)
                                                 ? prover.ask({claim, path}).witness
                                                 : std::nullopt;
    const std::optional<Int> offset = witness ? witness->valueOf(read.offset) : std::nullopt;
    if (!witness || !offset)
      return std::nullopt;
    std::vector<Expr> there = witness->pinnedSizes();
    if (launch.bufferOf(read).space == MemorySpace::Shared)
      for (const Expr coordinate : launch.blockIdx.axes)
        there.push_back(equal(coordinate, (*witness)[coordinate]));
    return isNeverWrittenBy(inspection, writes, *offset, there) ? witness : std::nullopt;
  }

  Inspection &inspection;
  const Launch &launch;
  prover::Prover &prover;
  ExprPool &pool;
  const Access &read;
  std::vector<Expr> path;
  std::vector<const Access *> writes;
};

} // namespace

std::optional<prover::Witness> findUnsetRead(Inspection &inspection, const Access &read) {
  return UnsetReadFinder(inspection, read).find();
}

} // namespace indexlint::analyses
