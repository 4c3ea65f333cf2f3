#include "checks/analyses/policy/DataInputs.h"

#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::analyses {

bool isLoad(Expr value) {
  return value.is(SymbolKind::Opaque) && value.symbol().opacity == Opacity::Loaded;
}

// What the kernel writes there itself must be data again, as where it stages a tile. Anything else
// may obey a rule that the tests rely on.
bool DataInputs::holdsInput(BufferId buffer) {
  const auto [entry, isNew] = inputs.try_emplace(buffer, true);
  if (!isNew)
    return entry->second;
  const auto known = launch.buffers.find(buffer);
  bool isStaged = false;
  const auto keepsData = [&](const Access &access) {
    if (access.buffer != buffer || access.kind == AccessKind::Read)
      return true;
    const bool copiesData = llvm::any_of(access.stored, [](Expr value) {
      return value.influences().hasAny(Traits::of(Opacity::Loaded));
    });
    isStaged |= copiesData;
    return copiesData || llvm::all_of(access.stored, [](Expr value) {
             return !value.influences().hasAny(Traits::perThread());
           });
  };
  return inputs[buffer] = known != launch.buffers.end() && !known->second.isComputed &&
                          llvm::all_of(launch.accesses, keepsData) &&
                          (known->second.space == MemorySpace::Shared
                               ? isStaged
                               : !known->second.isBlank() || !launch.writes(buffer));
}

bool DataInputs::restsOn(Expr value, bool admitsTickets) {
  bool hasData = false;
  bool hasOther = false;
  walk(value, [&](Expr node) {
    if (!node.is(SymbolKind::Opaque))
      return node.influences().hasAny(Traits::of(SymbolKind::Opaque));
    const Symbol &symbol = node.symbol();
    if (symbol.opacity == Opacity::Computed)
      return true;
    // Data can be chosen only where it keeps the loop from running.
    if (symbol.opacity == Opacity::Carried && symbol.isPerThread)
      return false;
    const auto source = launch.buffers.find(symbol.buffer);
    const bool isPassedOn = isLoad(node) && source != launch.buffers.end() &&
                            source->second.space == MemorySpace::Shared &&
                            llvm::any_of(launch.accesses, [&](const Access &access) {
                              return access.buffer == symbol.buffer &&
                                     traitsOf(access.stored).hasAny(Traits::of(Opacity::Polled));
                            });
    if ((isLoad(node) && holdsInput(symbol.buffer)) ||
        (admitsTickets && (isPassedOn || symbol.opacity == Opacity::Polled)))
      hasData = true;
    // A float that the host passes is a threshold.
    else if (symbol.isPerThread || !node.type().isFloat())
      hasOther = true;
    return false;
  });
  return hasData && !hasOther;
}

} // namespace indexlint::analyses
