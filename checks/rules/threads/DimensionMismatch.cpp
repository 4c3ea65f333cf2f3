#include "checks/analyses/bounds/Advice.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/Gaps.h"
#include "checks/analyses/threads/MixedPositions.h"
#include "checks/analyses/threads/Shortfalls.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

/// One of the six: threadIdx.x, ..., blockIdx.z.
struct Axis {
  Expr coordinate;
  Expr extent;

  bool isOfBlock() const { return coordinate.is(SymbolKind::ThreadIdx); }
  unsigned index() const { return coordinate.symbol().axis; }
  Traits trait() const { return coordinate.traits() & Traits::coordinates(); }
  std::string name() const {
    return text("{0}.{1}", isOfBlock() ? "threadIdx" : "blockIdx", kAxisNames[index()]);
  }
  std::string extentName() const {
    return text("{0}.{1}", isOfBlock() ? "block" : "grid", kAxisNames[index()]);
  }
};

/// Threads that draw tickets find their work without their coordinates.
bool drawsTickets(const Launch &launch) {
  return llvm::any_of(launch.accesses, [&](const Access &access) {
    const auto isTicket = [](Expr value) {
      return value.influences().hasAny(Traits::of(Opacity::Polled));
    };
    return launch.bufferOf(access).space == MemorySpace::Shared
               ? llvm::any_of(access.stored, isTicket)
               : isTicket(access.offset);
  });
}

Traits coordinatesOf(const Access &access) {
  Traits own = access.offset.influences();
  for (const Expr test : access.path)
    own |= test.influences();
  return own & Traits::coordinates();
}

/// Whether threads that differ only along the axis all have this effect at one place.
bool ignores(Inspection &inspection, const Access &effect, const Axis &axis, Traits used) {
  const Launch &launch = inspection.launch;
  // What the race rules say of memory, this says of a surface.
  const bool isSurface =
      llvm::any_of(launch.surfaceWrites, [&](const Access &each) { return &each == &effect; });
  if ((isSurface ? coordinatesOf(effect) | launch.unseenCoordinates : used).hasAny(axis.trait()))
    return false;
  // Under a lock, an update is as deliberate as an atomic.
  if (effect.phase[Scope::Grid].has(SymbolKind::Opaque) && analyses::isUpdate(inspection, effect))
    return false;
  if (analyses::readsOtherAxisInstead(inspection, axis.coordinate, used))
    return !coordinatesOf(effect).isEmpty();
  // Counting threads, or blocks, with an atomic is deliberate.
  return effect.offset.influences().hasAny(Traits::coordinates()) &&
         (effect.kind != AccessKind::Atomic || axis.index() != 0 ||
          !inspection.roundings(0).empty());
}

bool checkIgnored(Inspection &inspection, const Axis &axis, Traits used, const Access &write) {
  const Launch &launch = inspection.launch;
  if (!ignores(inspection, write, axis, used) || !inspection.mayAsk(write.range, launch.range))
    return false;
  prover::Question spans{axis.extent > 1, conjunctsOf(write.path)};
  llvm::erase_if(spans.conditions, [](Expr test) {
    return test.has(SymbolKind::Opaque) && !test.influences().hasAny(Traits::of(Opacity::Polled));
  });
  const std::optional<Witness> witness = inspection.prover.ask(spans).witness;
  if (!witness)
    return false;
  // Any size will do for the guard.
  const Doubts doubts =
      analyses::isMeantToSpan(inspection, axis.coordinate, used)
          ? analyses::doubtsAllowing(*witness, {inspection.pool.allOf(write.path),
                                                launch.grid.volume(), launch.block.volume()})
          : analyses::doubtsOf(*witness);
  const bool reachesAll =
      axis.index() == 0 ||
      llvm::none_of(std::array{launch.blockIdx[0], launch.threadIdx[0]}, [&](Expr coordinate) {
        return analyses::findGap(inspection, write, coordinate).has_value();
      });
  const bool collides = write.kind == AccessKind::Write && analyses::isUpdate(inspection, write);
  Finding &finding = inspection.report(
      {doubts,
       launch.range,
       text("{0} is {1}, but the kernel ignores {2}, so threads {3}", axis.extentName(),
            (*witness)[axis.extent], axis.name(),
            collides ? "update the same elements at once" : "repeat each other's work"),
       *witness,
       {axis.extent},
       launch.bufferOf(write).isIndirect
           ? analyses::Expectation{}
           : analyses::Expectation{collides ? Replay::Fault::Overlap : Replay::Fault::RepeatedWork,
                                   {write.range},
                                   &write,
                                   std::nullopt}});
  Example &example = finding.witness;
  example.threads.assign(2, inspection.thread(*witness));
  (axis.isOfBlock() ? example.threads[1].threadIdx : example.threads[1].blockIdx)[axis.index()] = 1;
  const std::optional<Int> offset = witness->valueOf(write.offset);
  inspection.note(finding, write.range,
                  text("{0}{1} and {2} both {3} {4}", analyses::withValues(example),
                       analyses::describe(example.threads[0], example),
                       analyses::describe(example.threads[1], example),
                       analyses::verbOf(write.kind),
                       offset && !launch.bufferOf(write).isIndirect
                           ? analyses::elementName(launch, write, *offset)
                           : "the same element"));
  inspection.noteCalls(finding, write);
  inspection.noteOrigin(finding, axis.extent);
  inspection.help(finding, axis.isOfBlock() ? launch.blockRange : launch.gridRange,
                  reachesAll
                      ? text("use {0} in the index, or make {1} 1", axis.name(), axis.extentName())
                      : text("fold {0} into the index, or launch all the threads along x; with {1} "
                             "merely 1, too few are left",
                             axis.name(), axis.extentName()));
  if (!analyses::isFirm(doubts))
    return false;
  inspection.explainAllBuffers();
  return true;
}

/// Whether the coordinate's stride comes from the data, and not from the launch's own shape.
bool hasStrideOfItsOwn(const Access &write) {
  bool readsShape = false;
  walk(write.offset, [&](Expr node) {
    if (node.is(Operator::Multiply) && node.has(Traits::threadIdx(1) | Traits::blockIdx(1) |
                                                Traits::threadIdx(2) | Traits::blockIdx(2))) {
      walk(node, [&](Expr inner) {
        readsShape |=
            (inner.is(ExprKind::BlockDim) || inner.is(ExprKind::GridDim)) && inner.index() == 0;
        return !inner.is(ExprKind::Symbol);
      });
    }
    return !node.is(ExprKind::Symbol);
  });
  return !readsShape;
}

bool checkUnspanned(Inspection &inspection, const Axis &axis, const Access &write) {
  const Launch &launch = inspection.launch;
  const bool isOnlyLaunch = launch.siblings.size() == 1 && launch.bufferOf(write).bytes;
  if (!analyses::isGuardedOn(write, axis.coordinate) &&
      !(isOnlyLaunch && hasStrideOfItsOwn(write) && axis.extent.core().is(ExprKind::Constant)))
    return false;
  const std::optional<analyses::Gap> gap = analyses::findGap(inspection, write, axis.coordinate);
  if (!gap)
    return false;
  Finding &finding = analyses::reportGap(
      inspection, write, *gap,
      text("the kernel relies on {0}, but {1} is 1, so part of '{2}' is never written", axis.name(),
           axis.extentName(), analyses::bufferName(launch, write)));
  inspection.noteOrigin(finding, axis.extent);
  inspection.help(finding, axis.isOfBlock() ? launch.blockRange : launch.gridRange,
                  text("launch with dim3(x, y{0}) so that {1} spans the data",
                       axis.index() == 2 ? ", z" : "", axis.extentName()));
  return analyses::isFirm(gap->doubts);
}

bool checkLeftOut(Inspection &inspection) {
  const std::optional<analyses::Shortfall> shortfall = analyses::findShortfall(
      inspection, [](auto cause) { return cause == analyses::Promise::Cause::LeftOut; });
  if (!shortfall)
    return false;
  const Launch &launch = inspection.launch;
  const Axis axis{shortfall->promise.coordinate, launch.extentOf(shortfall->promise.coordinate)};
  Finding &finding = analyses::reportShortfall(
      inspection, *shortfall,
      text("the kernel relies on {0}, but {1} is 1", axis.name(), axis.extentName()));
  const std::optional<Expr> share =
      inspection.statements().strideOf(shortfall->guard.position, axis.coordinate);
  inspection.help(finding, launch.gridRange,
                  analyses::adviceOnGrid(launch, axis.index(), shortfall->guard.limit,
                                         share.value_or(launch.block[axis.index()])));
  return true;
}

bool checkMixed(Inspection &inspection) {
  const std::optional<analyses::MixedPosition> mixed = analyses::findMixedPosition(inspection);
  if (!mixed)
    return false;
  const Witness &witness = mixed->witness;
  const Axis inner{mixed->inner, inspection.launch.extentOf(mixed->inner)};
  const Axis outer{mixed->outer, inspection.launch.extentOf(mixed->outer)};
  Finding &finding = inspection.report(
      {mixed->doubts,
       mixed->place,
       text("this position moves by {0}.{1}, which is {2}, from {5}, but {3} takes {4}",
            mixed->stride.is(ExprKind::BlockDim) ? "blockDim" : "gridDim",
            kAxisNames[mixed->stride.index()], witness[mixed->stride], inner.name(),
            analyses::counted(witness[inner.extent], "value"),
            outer.isOfBlock() ? "row to row" : "block to block"),
       witness,
       {mixed->stride, inner.extent},
       {}});
  if (mixed->skipped) {
    inspection.note(finding, mixed->access->range,
                    text("so no thread comes here with position {0}", *mixed->skipped));
  } else {
    Example &example = finding.witness;
    example.threads = {inspection.thread(witness), inspection.otherThread(witness)};
    inspection.note(finding, mixed->access->range,
                    text("so {0} and {1} come here with one position",
                         analyses::describe(example.threads[0], example),
                         analyses::describe(example.threads[1], example)));
  }
  // The odd one of the three axes is likely the slip.
  const unsigned meant =
      outer.isOfBlock() == inner.isOfBlock() || mixed->stride.index() != outer.index()
          ? inner.index()
          : outer.index();
  inspection.help(finding, mixed->place,
                  text(inner.isOfBlock() ? "write '{0} * blockDim.{1} + threadIdx.{1}'"
                                         : "write '{0} * gridDim.{1} + blockIdx.{1}'",
                       outer.name(), kAxisNames[meant]));
  inspection.explainAllBuffers();
  return true;
}

} // namespace

// The launch spreads over an axis that the kernel ignores, or the kernel over one that the launch
// leaves out, or a position is put together from different axes.
void checkDimensionMismatch(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  if (launch.isTruncated)
    return;
  const Traits used = analyses::coordinatesUsedBy(launch) | launch.unseenCoordinates;
  std::vector<const Access *> writes;
  llvm::copy_if(
      inspection.statements().effects(), std::back_inserter(writes),
      [&](const Access *effect) { return !inspection.explained.contains(effect->buffer); });
  // A lost update is worse news than a repeated store.
  std::ranges::stable_partition(
      writes, [&](const Access *write) { return analyses::isUpdate(inspection, *write); });
  std::vector<Axis> axes;
  for (const unsigned index : {1U, 2U, 0U})
    llvm::append_values(axes, Axis{launch.threadIdx[index], launch.block[index]},
                        Axis{launch.blockIdx[index], launch.grid[index]});
  for (const Axis &axis : axes) {
    if (!axis.extent.isConstant(1) && !drawsTickets(launch) &&
        llvm::any_of(writes, [&](const Access *write) {
          return checkIgnored(inspection, axis, used, *write);
        }))
      return;
  }
  for (const Axis &axis : axes) {
    // A computed count that comes out as 1 is too small, but it is not a missing axis.
    const bool isUnspanned = axis.index() != 0 && axis.extent.isConstant(1) &&
                             (axis.isOfBlock() || inspection.roundings(axis.index()).empty());
    if (isUnspanned && llvm::any_of(writes, [&](const Access *write) {
          return checkUnspanned(inspection, axis, *write);
        }))
      return;
  }
  // For a write, that is overlapping-writes' to say.
  if (!writes.empty() && !checkLeftOut(inspection) && !checkMixed(inspection))
    analyses::reportShortStride(
        inspection, [](const Access &access) { return access.kind != AccessKind::Write; });
}

} // namespace indexlint::rules
