#include "checks/analyses/bounds/Advice.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/Gaps.h"
#include "checks/analyses/threads/Shortfalls.h"
#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

bool mentions(llvm::ArrayRef<Expr> values, Expr part) {
  bool isFound = false;
  walk(values, [&](Expr node) {
    isFound |= node == part;
    return !node.is(ExprKind::Symbol);
  });
  return isFound;
}

/// The grid is properly rounded up from a count that the kernel's guards know nothing of.
bool isDeliberateSubset(Inspection &inspection, const Access &write, unsigned axis) {
  return llvm::any_of(inspection.roundings(axis), [&](const analyses::Rounding &rounding) {
    return rounding.roundsUp &&
           inspection.prover.areEqual(rounding.perBlock, inspection.launch.block[axis]) &&
           analyses::outermostNamed(rounding.extent) &&
           !mentions(write.path, rounding.extent.core());
  });
}

/// A guard of `at <= count` on a grid rounded up from `count` is too generous; the grid is right.
bool isGuardInclusive(Inspection &inspection, const Access &write, unsigned axis) {
  return llvm::any_of(conjunctsOf(write.path), [&](Expr condition) {
    const std::optional<Comparison> test = comparisonOf(condition);
    return test && test->kind == Comparison::Kind::LessEqual &&
           llvm::any_of(inspection.roundings(axis), [&](const analyses::Rounding &rounding) {
             return rounding.roundsUp && inspection.prover.areEqual(rounding.extent, test->high);
           });
  });
}

/// Each guard tests a flat position, in which the thread past the end of this axis is the first of
/// the next row or block. Such a guard promises nothing about the axis itself.
bool isGuardFlat(Inspection &inspection, const Access &write, Expr coordinate) {
  const Launch &launch = inspection.launch;
  const Traits own = coordinate.traits() & Traits::coordinates();
  const Expr zero = inspection.pool.constant(0, coordinate.type());
  return llvm::all_of(conjunctsOf(write.path), [&](Expr condition) {
    const std::optional<Comparison> test = comparisonOf(condition);
    if (!test || !test->orders() || !test->low.has(own))
      return true;
    const Expr beyond = substituting({{coordinate, launch.extentOf(coordinate)}})(test->low);
    return llvm::any_of(symbolsOf(test->low, Traits::coordinates()), [&](Expr outer) {
      return outer != coordinate &&
             inspection.prover.areEqual(
                 beyond, substituting({{coordinate, zero}, {outer, outer + 1}})(test->low));
    });
  });
}

std::string adviceOnAxis(Inspection &inspection, const Access &access, Expr block) {
  for (const analyses::Guard &guard : analyses::guardsOf(access))
    if (const std::optional<Expr> share = inspection.statements().strideOf(guard.position, block);
        share && guard.position.has(block.traits() & Traits::coordinates()))
      return analyses::adviceOnGrid(inspection.launch, block.symbol().axis,
                                    guard.admitsLimit ? guard.limit + 1 : guard.limit, *share);
  return "divide this axis's own extent by the block's side, rounding up";
}

void checkCutShort(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  for (const analyses::Guard &guard : inspection.statements().guards()) {
    const std::optional<Expr> extent = !inspection.explained.contains(guard.access->buffer) &&
                                               launch.seesAllAccesses() &&
                                               inspection.mayAsk(guard.place, launch.range)
                                           ? analyses::extentCutShortBy(inspection, guard)
                                           : std::nullopt;
    const std::optional<analyses::Judged> found =
        extent ? analyses::findOwnWitness(inspection.prover, {guard.limit < *extent, {}},
                                          {prover::Sizes::Round, prover::Sizes::Alike},
                                          {*extent, launch.grid.volume(), launch.block.volume()})
               : std::nullopt;
    if (!found)
      continue;
    const Witness &witness = found->witness;
    Finding &finding = inspection.report(
        {found->doubts.with(Doubt::GuessedIntent),
         guard.place,
         text("the grid is made for {0} positions, but this guard lets only {1} through",
              witness[*extent], witness[guard.limit]),
         witness,
         {*extent, guard.limit},
         {}});
    inspection.note(finding, guard.access->range,
                    text("{0}this {1} is not made for position {2}",
                         analyses::withValues(finding.witness),
                         analyses::verbOf(guard.access->kind), witness[guard.limit]));
    inspection.help(finding, guard.place, "test the size that the grid is rounded up from");
    return inspection.explainAllBuffers();
  }
}

void checkGuards(Inspection &inspection) {
  using enum analyses::Promise::Cause;
  const std::optional<analyses::Shortfall> shortfall =
      analyses::findShortfall(inspection, [](auto cause) { return cause != LeftOut; });
  if (!shortfall)
    return checkCutShort(inspection);
  const Launch &launch = inspection.launch;
  const Expr coordinate = shortfall->promise.coordinate;
  const std::string name = analyses::bufferName(launch, *shortfall->guard.access);
  if (shortfall->promise.cause == LongStride)
    return inspection.help(
        analyses::reportShortfall(
            inspection, *shortfall,
            text("a loop steps by more than its number of threads, and skips part of '{0}'", name)),
        shortfall->guard.place, analyses::adviceOnStep(coordinate));
  Finding &finding = analyses::reportShortfall(
      inspection, *shortfall,
      text("grid.{0} of {1} does not reach all of '{2}' that the kernel's guard admits",
           kAxisNames[coordinate.symbol().axis], shortfall->witness[launch.extentOf(coordinate)],
           name));
  inspection.help(finding, launch.gridRange,
                  adviceOnAxis(inspection, *shortfall->guard.access, coordinate));
  if (shortfall->promise.cause == RoundedDown)
    inspection.remedyByRoundingUp(finding);
}

bool checkAxis(Inspection &inspection, const Access &write, Expr coordinate) {
  const Launch &launch = inspection.launch;
  const unsigned axis = coordinate.symbol().axis;
  const bool isOfBlock = coordinate.is(SymbolKind::ThreadIdx);
  if (!analyses::isGuardedOn(write, coordinate) || isDeliberateSubset(inspection, write, axis) ||
      isGuardInclusive(inspection, write, axis) ||
      (isOfBlock && isGuardFlat(inspection, write, coordinate)))
    return false;
  const std::optional<analyses::Gap> gap = analyses::findGap(inspection, write, coordinate);
  if (!gap)
    return false;
  Finding &finding = analyses::reportGap(
      inspection, write, *gap,
      text("{0}.{1} of {2} does not reach all of '{3}' that the kernel's guard admits",
           isOfBlock ? "block" : "grid", kAxisNames[axis],
           gap->witness[launch.extentOf(coordinate)], analyses::bufferName(launch, write)));
  inspection.noteOrigin(finding, launch.extentOf(coordinate));
  if (!isOfBlock && launch.grid[axis].core().is(Operator::Min)) {
    inspection.help(finding, write.range,
                    "the grid is capped, so loop over the rest with a stride of the whole grid");
    return analyses::isFirm(gap->doubts);
  }
  inspection.help(finding, isOfBlock ? launch.blockRange : launch.gridRange,
                  isOfBlock ? "launch the threads that the index counts on, or loop over the rest"
                            : adviceOnAxis(inspection, write, coordinate));
  if (!isOfBlock)
    inspection.remedyByRoundingUp(finding);
  return analyses::isFirm(gap->doubts);
}

} // namespace

void checkUncoveredElements(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  for (const Access *write : analyses::distinctAccesses(
           inspection, [](const Access &access) { return access.kind != AccessKind::Read; })) {
    for (const Expr coordinate :
         llvm::concat<const Expr>(launch.blockIdx.axes, launch.threadIdx.axes)) {
      if (checkAxis(inspection, *write, coordinate))
        return;
    }
    if (const std::optional<analyses::Gap> gap = analyses::findUnwrittenEnd(inspection, *write)) {
      Finding &finding = analyses::reportGap(
          inspection, *write, *gap,
          text("the launch leaves the end of '{0}' unwritten, and the host copies all of it",
               analyses::bufferName(launch, *write)));
      inspection.note(finding, launch.bufferOf(*write).readBack, "copied here");
      inspection.help(finding, launch.gridRange,
                      "round the count up and guard the index, or handle the remainder on its own");
      return;
    }
  }
  checkGuards(inspection);
}

} // namespace indexlint::rules
