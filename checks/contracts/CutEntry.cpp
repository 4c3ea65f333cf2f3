#include "checks/contracts/CutEntry.h"

#include "checks/analyses/alone/Cut.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {

Entry cutOut(Entry entry, bool isHostSame) {
  analyses::Cutter cutter;
  for (Launch &launch : entry.launches) {
    Launch cut = cutter.cut(launch);
    // A count of blocks that is not followed may have changed with the kernel.
    const bool hasOwnGrid = llvm::all_of(symbolsOf(cut.grid.volume()), [&](Expr size) {
      return !cut.originals.contains(size) || analyses::isKnownToKernel(cut, size);
    });
    if (!hasOwnGrid && !isHostSame)
      continue;
    // The tests that pick among the launches stay; those of the host's loops only repeat one.
    llvm::copy_if(conjunctsOf(launch.facts), std::back_inserter(cut.facts), [](Expr fact) {
      return !fact.has(SymbolKind::Counter) && !fact.has(SymbolKind::Opaque);
    });
    cut.kind = launch.kind;
    if (traitsOf(launch.facts).hasAny(Traits::of(SymbolKind::Counter)))
      cut.doubts |= Doubt::HostBranch;
    launch = std::move(cut);
  }
  for (Launch &launch : entry.launches)
    launch.siblings = entry.launches;
  return entry;
}

} // namespace indexlint::contracts
