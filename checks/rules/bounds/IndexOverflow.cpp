#include "checks/analyses/bounds/Overflows.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {

void checkIndexOverflow(Inspection &inspection) {
  const prover::Domains &sizes = inspection.prover.sizes();
  const auto isAllowedFor = [&](Expr size) {
    return size.is(SymbolKind::Input) && sizes.hasStatedLimit(size);
  };
  llvm::DenseSet<Expr> seen;
  for (const Access &access : inspection.launch.accesses) {
    const Buffer &buffer = inspection.launch.bufferOf(access);
    if (buffer.space != MemorySpace::Global || access.offset.has(Traits::contractual()) ||
        inspection.isOutOfWork())
      continue;
    for (const Expr operation : analyses::narrowOperationsIn(access.offset)) {
      const std::optional<analyses::Overflow> overflow =
          seen.insert(operation).second
              ? analyses::findOverflow(inspection, inspection.prover, access, operation)
              : std::nullopt;
      if (!overflow || !llvm::all_of(overflow->witness.needs, isAllowedFor))
        continue;
      analyses::reportOverflow(inspection, access, operation, *overflow,
                               analyses::doubtsOf(overflow->witness));
      inspection.hasOverflowed = true;
      inspection.explainAllBuffers();
      return;
    }
  }
}

} // namespace indexlint::rules
