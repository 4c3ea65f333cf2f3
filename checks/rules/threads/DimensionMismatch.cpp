#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/Gaps.h"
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

/// An extent that is simply passed in, as part of a `dim3` or as the only one, may be 1 by
/// contract.
bool isMeantToSpan(const Inspection &inspection, const Axis &axis, Traits used) {
  if (axis.extent.isConstant() || axis.isOfBlock())
    return axis.extent.isConstant();
  const bool usesNextAxis = axis.index() == 1 && used.hasAny(Traits::blockIdx(2));
  const auto isPlainSize = [](Expr size) {
    return !size.name().empty() && !size.name().ends_with(".y") && !size.name().ends_with(".z");
  };
  return !inspection.roundings(axis.index()).empty() || usesNextAxis ||
         (axis.index() != 0 && llvm::all_of(symbolsOf(axis.extent), isPlainSize));
}

bool checkIgnored(Inspection &inspection, const Axis &axis, Traits used, const Access &write) {
  const Launch &launch = inspection.launch;
  // Counting threads, or blocks, with an atomic is deliberate.
  if (!write.offset.influences().hasAny(Traits::coordinates()) ||
      (write.kind == AccessKind::Atomic && axis.index() == 0) ||
      !inspection.mayAsk(write.range, launch.range))
    return false;
  const prover::Question spans =
      inspection.choosingUnreadSizes({axis.extent > 1, analyses::apartFromData(write.path)});
  const std::optional<Witness> witness = inspection.prover.ask(spans).witness;
  if (!witness)
    return false;
  Doubts doubts = analyses::doubtsOf(*witness);
  // Any size will do for the guard.
  if (!analyses::isFirm(doubts) && isMeantToSpan(inspection, axis, used) &&
      (spans.mayChooseOpaque ||
       analyses::needsOnlyParametersOf(*witness,
                                       {inspection.pool.allOf(write.path), launch.grid.volume()})))
    doubts = analyses::doubtsOfFreeSizes(*witness);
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
       {collides ? Replay::Fault::Overlap : Replay::Fault::RepeatedWork,
        {write.range},
        &write,
        std::nullopt}});
  Example &example = finding.witness;
  example.threads.assign(2, inspection.thread(*witness));
  (axis.isOfBlock() ? example.threads[1].threadIdx : example.threads[1].blockIdx)[axis.index()] = 1;
  const std::optional<Int> offset = witness->valueOf(write.offset);
  inspection.note(
      finding, write.range,
      text("{0}{1} and {2} both {3} {4}", analyses::withValues(example),
           analyses::describe(example.threads[0], example),
           analyses::describe(example.threads[1], example), analyses::verbOf(write.kind),
           offset ? analyses::elementName(launch, write, *offset) : "the same element"));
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

} // namespace

void checkDimensionMismatch(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  if (launch.isTruncated)
    return;
  const Traits used = analyses::coordinatesUsedBy(launch) | launch.unseenCoordinates;
  std::vector<const Access *> writes =
      analyses::distinctAccesses(inspection, [&](const Access &access) {
        return access.kind != AccessKind::Read &&
               launch.bufferOf(access).space == MemorySpace::Global;
      });
  // A lost update is worse news than a repeated store.
  std::ranges::stable_partition(
      writes, [&](const Access *write) { return analyses::isUpdate(inspection, *write); });
  std::vector<Axis> axes;
  for (const unsigned index : {1U, 2U, 0U})
    llvm::append_values(axes, Axis{launch.threadIdx[index], launch.block[index]},
                        Axis{launch.blockIdx[index], launch.grid[index]});
  for (const Axis &axis : axes) {
    if (!used.hasAny(axis.trait()) && !axis.extent.isConstant(1) &&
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
}

} // namespace indexlint::rules
