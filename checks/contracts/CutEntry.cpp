#include "checks/contracts/CutEntry.h"

#include "checks/analyses/alone/Cut.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::contracts {

Entry cutOut(Entry entry, bool isHostSame) {
  // No call of the other revision could be given the same value for one.
  const auto hasNamelessSize = [&](Expr value) {
    return llvm::any_of(symbolsOf(value, Traits::sizes()), [&](Expr size) {
      return size.name().empty() && !entry.routes.contains(size);
    });
  };
  analyses::Cutter cutter;
  for (Launch &launch : entry.launches) {
    Launch cut = cutter.cut(launch);
    // A count of blocks that is not followed may have changed with the kernel.
    const bool hasOwnGrid = llvm::all_of(symbolsOf(cut.grid.volume()), [&](Expr size) {
      return !cut.originals.contains(size) || analyses::isKnownToKernel(cut, size);
    });
    const Expr blocks = launch.grid.volume();
    if (!hasOwnGrid &&
        (blocks.has(SymbolKind::Opaque)
             ? !isHostSame
             : llvm::none_of(symbolsOf(blocks), [](Expr size) { return size.name().empty(); })))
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
  const auto dropNameless = [&](std::vector<Expr> &tests) {
    tests = conjunctsOf(tests);
    llvm::erase_if(tests, hasNamelessSize);
  };
  dropNameless(entry.returning);
  for (Launch &launch : entry.launches) {
    dropNameless(launch.facts);
    launch.siblings = entry.launches;
  }
  return entry;
}

Entry withOwnTests(Entry entry) {
  std::vector<Expr> used;
  for (const Launch &launch : entry.launches) {
    llvm::append_values(used, launch.grid.volume(), launch.block.volume(),
                        launch.dynamicSharedBytes);
    for (const Argument &argument : launch.arguments)
      for (const Scalar &scalar : llvm::make_second_range(argument.contents))
        used.push_back(scalar.value);
  }
  const ExprSet own = symbolsOf(used);
  const auto keepOwn = [&](std::vector<Expr> &tests) {
    tests = conjunctsOf(tests);
    llvm::erase_if(tests, [&](Expr test) { return !llvm::set_is_subset(symbolsOf(test), own); });
  };
  keepOwn(entry.returning);
  for (Launch &launch : entry.launches) {
    keepOwn(launch.facts);
    launch.siblings = entry.launches;
  }
  for (Launch &copy : entry.transfers)
    keepOwn(copy.facts);
  return entry;
}

} // namespace indexlint::contracts
