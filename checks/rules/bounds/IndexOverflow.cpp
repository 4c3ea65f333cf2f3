#include "checks/analyses/bounds/Overflows.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {

namespace {

/// Whether the source gives or allows for every size that the witness needs.
bool isAllowedFor(Inspection &inspection, const Witness &witness) {
  return llvm::all_of(witness.needs, [&](Expr size) {
    return size.is(SymbolKind::Input) && inspection.prover.sizes().hasStatedLimit(size);
  });
}

Finding &report(Inspection &inspection, const analyses::Claim &claim) {
  inspection.hasOverflowed = true;
  inspection.explainAllBuffers();
  return inspection.report(claim);
}

bool checkByteCount(Inspection &inspection, BufferId id) {
  const Buffer &buffer = inspection.launch.buffers.at(id);
  if (!buffer.bytes || buffer.exists || buffer.space != MemorySpace::Global ||
      buffer.bytes->has(Traits::contractual()))
    return false;
  for (const Expr operation : analyses::narrowOperationsIn(*buffer.bytes)) {
    const auto overflow = operation.place().isValid()
                              ? analyses::findHostOverflow(inspection, operation)
                              : std::nullopt;
    if (!overflow || !isAllowedFor(inspection, overflow->witness))
      continue;
    Finding &finding = report(
        inspection, {analyses::doubtsOf(overflow->witness),
                     operation.place(),
                     text("the size of '{0}' reaches {1} here, which does not fit in 32 bits",
                          buffer.name, overflow->intended),
                     overflow->witness,
                     {operation},
                     {}});
    inspection.note(finding, buffer.origin,
                    analyses::withValues(finding.witness) + "the allocation gets the wrapped size");
    inspection.help(finding, operation.place(), "widen a factor to 64 bits before multiplying");
    return true;
  }
  return false;
}

bool checkCounter(Inspection &inspection, const BlindSpot &spot) {
  const Expr wraps = inspection.pool.allOf(spot.path);
  if (spot.cause != BoundsVerdict::CounterMayWrap || wraps.has(Traits::contractual()) ||
      !inspection.mayAsk(spot.range))
    return false;
  const std::optional<Witness> witness =
      inspection.prover.ask({spot.path.back(), spot.path}).witness;
  if (!witness || !isAllowedFor(inspection, *witness))
    return false;
  Finding &finding =
      report(inspection, {analyses::doubtsOf(*witness),
                          spot.range,
                          "the loop's counter wraps on its last step, and so passes the test again",
                          *witness,
                          {wraps},
                          {Replay::Fault::None, {spot.range}, nullptr, std::nullopt}});
  finding.witness.threads = {inspection.thread(*witness)};
  inspection.note(finding, spot.range,
                  text("{0}{1} comes back here with the wrapped counter",
                       analyses::withValues(finding.witness),
                       analyses::describe(finding.witness.threads.front(), finding.witness)));
  inspection.help(finding, spot.range, "keep the counter in 64 bits");
  return true;
}

} // namespace

void checkIndexOverflow(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  if (llvm::any_of(launch.widestAccesses(),
                   [&](const auto &each) { return checkByteCount(inspection, each.first); }) ||
      llvm::any_of(launch.blindSpots,
                   [&](const BlindSpot &spot) { return checkCounter(inspection, spot); }))
    return;
  llvm::DenseSet<Expr> seen;
  for (const Access &access : inspection.launch.accesses) {
    const Buffer &buffer = inspection.launch.bufferOf(access);
    if (buffer.space != MemorySpace::Global || access.offset.has(Traits::contractual()) ||
        inspection.isOutOfWork())
      continue;
    for (const Expr operation : analyses::narrowOperationsIn(access.offset)) {
      const std::optional<analyses::Overflow> overflow =
          seen.insert(operation).second
              ? analyses::findOverflow(inspection, prover::SizeRange::Ordinary, access, operation)
              : std::nullopt;
      if (!overflow || !isAllowedFor(inspection, overflow->witness))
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
