#include "checks/analyses/bounds/Overflows.h"
#include "checks/analyses/policy/AcceptedSizes.h"
#include "checks/analyses/policy/Blame.h"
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
      analyses::mayObeyContract(*buffer.bytes))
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
  if (spot.cause != BoundsVerdict::CounterMayWrap || analyses::mayObeyContract(wraps) ||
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

/// A count that the source gives loses its upper half on its way into the kernel.
bool checkArgument(Inspection &inspection, const Argument &argument) {
  const Launch &launch = inspection.launch;
  const Expr passed = argument.contents.size() == 1
                          ? argument.contents.begin()->second.value.unnamed()
                          : launch.dynamicSharedBytes;
  if (argument.contents.size() != 1 || !passed.is(ExprKind::Cast) || !passed.type().isInteger() ||
      passed.type().bits != kInt32.bits || passed.operand(0).type().bits <= kInt32.bits ||
      !passed.operand(0).isConstant() ||
      !Interval{passed.type().range().hi + 1, inspection.gpuBytes()}.contains(
          passed.operand(0).value()) ||
      !analyses::namesCount(argument.name))
    return false;
  const std::optional<Witness> witness = inspection.prover.typicalRun();
  if (!witness)
    return false;
  Finding &finding =
      report(inspection, {analyses::doubtsOf(*witness),
                          passed.place().isValid() ? passed.place() : launch.range,
                          text("'{0}' is given {1}, which does not fit in 32 bits, and gets {2}",
                               argument.name, passed.operand(0).value(), (*witness)[passed]),
                          *witness,
                          {passed.operand(0)},
                          {}});
  inspection.help(finding, launch.kernel->range, text("make '{0}' an int64_t", argument.name));
  return true;
}

/// The launcher splits a 64-bit count into rows, and the kernel multiplies them out in 32 bits.
/// With narrow-index on, that rule speaks of this product as of all others.
bool checkRebuiltCount(Inspection &inspection, const Access &access, Expr product) {
  const std::optional<analyses::Overflow> overflow =
      !inspection.isSelected("narrow-index") && analyses::rebuildsWideCount(inspection, product)
          ? analyses::findOverflow(inspection, prover::SizeRange::Extreme, access, product)
          : std::nullopt;
  if (!overflow)
    return false;
  const Witness &witness = overflow->witness;
  Finding &finding = analyses::reportOverflow(
      inspection, access, product, *overflow,
      analyses::doubtsAllowing(witness, witness.needs.getArrayRef()).with(Doubt::ExtremeSize));
  inspection.note(finding, inspection.launch.gridRange,
                  "the launcher counts the elements in 64 bits, and so expects that many");
  return true;
}

bool checkIndex(Inspection &inspection, const Access &access, Expr operation) {
  if (analyses::mayObeyContract(access.offset))
    return checkRebuiltCount(inspection, access, operation);
  const std::optional<analyses::Overflow> overflow =
      analyses::findOverflow(inspection, prover::SizeRange::Ordinary, access, operation);
  if (!overflow || !isAllowedFor(inspection, overflow->witness))
    return false;
  analyses::reportOverflow(inspection, access, operation, *overflow,
                           analyses::doubtsOf(overflow->witness));
  inspection.hasOverflowed = true;
  inspection.explainAllBuffers();
  return true;
}

} // namespace

void checkIndexOverflow(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  if (llvm::any_of(launch.widestAccesses(),
                   [&](const auto &each) { return checkByteCount(inspection, each.first); }) ||
      llvm::any_of(launch.arguments,
                   [&](const Argument &each) { return checkArgument(inspection, each); }) ||
      llvm::any_of(launch.blindSpots,
                   [&](const BlindSpot &spot) { return checkCounter(inspection, spot); }))
    return;
  llvm::DenseSet<Expr> seen;
  for (const Access &access : inspection.launch.accesses) {
    if (launch.bufferOf(access).space != MemorySpace::Global || inspection.isOutOfWork())
      continue;
    for (const Expr operation : analyses::narrowOperationsIn(access.offset))
      if (seen.insert(operation).second && checkIndex(inspection, access, operation))
        return;
  }
}

} // namespace indexlint::rules
