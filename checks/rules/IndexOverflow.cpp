#include "checks/rules/Overflows.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint {

void checkIndexOverflow(Inspection &inspection) {
  const Domains &sizes = inspection.prover.sizes();
  const auto isAllowedFor = [&](Expr size) {
    return size.is(SymbolKind::Input) && sizes.hasStatedLimit(size);
  };
  llvm::DenseSet<Expr> seen;
  for (const Access &access : inspection.launch.accesses) {
    const Buffer &buffer = inspection.launch.bufferOf(access);
    if (buffer.space != MemorySpace::Global || access.offset.has(Traits::contractual()) ||
        inspection.isOutOfWork())
      continue;
    for (const Expr operation : narrowOperationsIn(access.offset)) {
      const std::optional<Overflow> overflow =
          seen.insert(operation).second
              ? findOverflow(inspection, inspection.prover, access, operation)
              : std::nullopt;
      if (!overflow || !llvm::all_of(overflow->witness.needs, isAllowedFor))
        continue;
      reportOverflow(inspection, access, operation, *overflow, severityOf(overflow->witness));
      inspection.hasOverflowed = true;
      inspection.explainAllBuffers();
      return;
    }
  }
}

} // namespace indexlint
