#include "checks/analyses/policy/OwnBuffers.h"

#include "checks/analyses/policy/AcceptedSizes.h"
#include "checks/analyses/policy/Blame.h"
#include "checks/analyses/policy/Extents.h"
#include "checks/analyses/policy/Spread.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

ExprSet sizesDemandedBy(const Launch &launch, const Access &access) {
  std::vector<Expr> demand = access.path;
  llvm::append_values(demand, access.offset, launch.grid.volume(), launch.block.volume());
  for (const Subobject &subobject : access.subobjects)
    demand.push_back(subobject.position);
  return callersSizesIn(demand);
}

/// The sizes that only decide whether a block has work, where the index is the same in all blocks.
std::vector<Expr> amountsOfWorkFor(const Launch &launch, const Access &access, Expr extent) {
  if (access.offset.has(SymbolKind::BlockIdx))
    return {};
  std::vector<Expr> amounts{launch.grid.volume()};
  std::vector<Expr> deciding{access.offset, extent, launch.block.volume()};
  const ExprSet own = symbolsOf(access.offset, Traits::perThread());
  for (const Expr test : conjunctsOf(access.path)) {
    const ExprSet tested = symbolsOf(test, Traits::perThread());
    // What is left for the last block lets all threads of the others pass.
    const bool isOfRest =
        llvm::set_is_subset(callersSizesIn(test), callersSizesIn(launch.grid.volume()));
    const bool isOfBlock =
        test.has(SymbolKind::BlockIdx) &&
        (isOfRest || llvm::none_of(tested, [&](Expr each) { return own.contains(each); }));
    (isOfBlock ? amounts : deciding).push_back(test);
  }
  ExprSet sizes = callersSizesIn(amounts);
  sizes.set_subtract(callersSizesIn(deciding));
  return {sizes.begin(), sizes.end()};
}

/// The parameters that only choose between branches, by being equal to constants or not.
std::vector<Expr> modesOf(const Launch &launch, const Access &access, Expr extent) {
  ExprSet modes = symbolsOf(access.path, Traits::of(SymbolKind::Parameter));
  modes.set_subtract(
      symbolsOf({access.offset, extent, launch.grid.volume(), launch.block.volume()}));
  walk(access.path, [&](Expr node) {
    const bool picksMode = node.is(Operator::Equal) &&
                           node.operand(0).core().is(ExprKind::Symbol) &&
                           node.operand(1).isConstant();
    if (node.is(ExprKind::Symbol))
      modes.remove(node);
    return !picksMode && !node.is(ExprKind::Symbol);
  });
  return {modes.begin(), modes.end()};
}

/// `points[i][2]` and `points[i * length + 2]` say how long an axis must be. That is the caller's
/// to get right, unless the launcher or the kernel goes by that length as well.
bool holdsFixedComponents(Inspection &inspection, const Overrun &overrun, Expr length) {
  constexpr Int kLongEnough = 64;
  const Launch &launch = inspection.launch;
  std::vector<Expr> uses = overrun.access->path;
  llvm::append_values(uses, launch.grid.volume(), launch.block.volume());
  if (!length.symbol().isOfTensor || symbolsOf(uses).contains(length))
    return false;
  if (overrun.subobject && overrun.subobject->kind == SubobjectKind::Axis)
    return !overrun.subobject->position.has(Traits::coordinates() | Traits::sizes());
  const Expr component =
      substituting({{length, inspection.pool.constant(0, length.type())}})(overrun.access->offset);
  llvm::DenseMap<Expr, Expr> origin;
  for (const Expr coordinate : symbolsOf(component, Traits::coordinates()))
    origin[coordinate] = inspection.pool.constant(0, coordinate.type());
  prover::Question whenLong = overrun.question;
  whenLong.conditions.push_back(length >= kLongEnough);
  return inspection.prover.areEqual(component, substituting(std::move(origin))(component)) &&
         !inspection.prover.findWitness(whenLong);
}

// A further axis would at least double the tensor. So an access that stays well short of that,
// where the known axes are all alike, was written for a tensor that has none.
bool expectsNoFurtherAxes(prover::Prover &prover, const Access &access, Expr bytes,
                          Expr furtherAxes) {
  constexpr Int kSide = 64;
  prover::Question question{bytes.pool().boolean(true), access.path};
  for (const Expr size : callersSizesIn(bytes))
    if (size.range().contains(kSide))
      question.conditions.push_back(equal(size, size == furtherAxes ? 1 : kSide));
  if (!prover.findWitness(question))
    return false;
  question.claim = access.offset * 2 >= bytes * 3;
  return prover.ask(question).isImpossible;
}

/// An index that no size takes far out comes round with each chunk, so no limit on the size helps.
std::vector<Expr> sizesThatComeRound(Inspection &inspection, const Access &access, Expr extent) {
  if (inspection.launch.bufferOf(access).space != MemorySpace::Shared)
    return {};
  std::vector<Expr> sizes = sizesTakenInChunks(inspection);
  if (!sizes.empty() && !inspection.prover.isImpossible({access.offset >= extent * 2, access.path}))
    sizes.clear();
  return sizes;
}

} // namespace

bool isCallersToFit(Inspection &inspection, const Access &access, Expr position, Expr extent) {
  ExprSet foreign = callersSizesIn(position);
  foreign.set_subtract(callersSizesIn(extent));
  if (!foreign.empty())
    foreign.set_subtract(callersSizesIn(sizesThatComeRound(inspection, access, extent)));
  return !foreign.empty();
}

bool isUnrelated(const Launch &launch, const Access &access, Expr size) {
  ExprSet related = sizesDemandedBy(launch, access);
  related.insert_range(callersSizesIn(launch.facts));
  const ExprSet own = callersSizesIn(size);
  return !own.empty() && llvm::none_of(own, [&](Expr each) { return related.contains(each); });
}

void gradeParameters(Inspection &inspection, Overrun &overrun, Expr extent) {
  const Launch &launch = inspection.launch;
  prover::Prover &prover = inspection.prover;
  const Access &access = *overrun.access;
  const Buffer &buffer = launch.bufferOf(access);
  std::vector<Expr> own = countsIn(buffer.shape.empty() ? extent : buffer.bytes.value_or(extent));
  // A fixed number of blocks has nothing to do with how large the launcher made its tensor.
  const bool ignoresShape = !buffer.shape.empty() && !buffer.isGiven &&
                            launch.grid.volume().isConstant() &&
                            access.offset.has(SymbolKind::BlockIdx) &&
                            !traitsOf(access.path).hasAny(Traits::of(SymbolKind::BlockIdx));
  // A size that only the allocation mentions is the caller's to get right.
  const ExprSet demanding = sizesDemandedBy(launch, access);
  llvm::erase_if(own, [&](Expr count) { return !ignoresShape && !demanding.contains(count); });
  llvm::erase_if(own, [&](Expr count) {
    return !ignoresShape && holdsFixedComponents(inspection, overrun, count);
  });
  if (buffer.space != MemorySpace::Global || extent.isConstant())
    llvm::append_range(own, amountsOfWorkFor(launch, access, extent));
  llvm::append_range(own, sizesThatComeRound(inspection, access, extent));
  // Rows of threads that the launcher counts are each meant to have their room.
  for (const Expr row : llvm::drop_begin(launch.threadIdx.axes))
    if (buffer.isDynamicShared && launch.extentOf(row).core().is(ExprKind::Symbol) &&
        !launch.originals.contains(launch.extentOf(row).core()) &&
        symbolsOf(access.offset).contains(row) &&
        isMeantToSpan(inspection, row, access.offset.traits()))
      own.push_back(launch.extentOf(row));
  llvm::append_range(own, modesOf(launch, access, extent));

  // A guard's own size may be what keeps the index in bounds.
  const ExprSet allowed = callersSizesIn(own);
  if (llvm::any_of(guardsOf(access), [&](const Guard &guard) {
        const ExprSet sizes = callersSizesIn(guard.limit);
        return !sizes.empty() &&
               llvm::none_of(sizes, [&](Expr size) { return allowed.contains(size); }) &&
               inspection.statements().follows(access.offset, guard.position);
      }))
    return;
  prover::Question question = overrun.question;
  // The tests that a cut leaves behind may be those that keep a size from being tiny.
  if (launch.is(LaunchKind::Cut) && buffer.space == MemorySpace::Global)
    question.conditions.push_back(extent > access.width);
  // An empty tensor is for the hardening rules.
  if (!buffer.shape.empty())
    question.conditions.push_back(extent > 0);
  Doubts assumed;
  if (const std::optional<Expr> further = buffer.furtherAxes;
      further && !overrun.subobject && !own.empty() && !demanding.contains(*further) &&
      expectsNoFurtherAxes(prover, access, extent, *further)) {
    own.push_back(*further);
    question.conditions.push_back(equal(*further, 1));
    assumed = Doubt::NoFurtherAxes;
  }
  std::vector<prover::Sizes> plans{prover::Sizes::Round};
  // A tensor's axes are free of each other, unless a check says otherwise.
  if (buffer.shape.size() > 1)
    plans.push_back(prover::Sizes::Unequal);
  if (ignoresShape)
    plans.push_back(prover::Sizes::Awkward);
  std::optional<Judged> found = findOwnWitness(prover, question, plans, own);
  // No shape of the block excuses an access past what the code itself states.
  own.push_back(launch.block.volume());
  for (const StatedExtent &stated :
       found ? std::vector<StatedExtent>() : extentsStatedFor(inspection, access)) {
    prover::Question beyond = question;
    beyond.conditions.push_back(stated.isBeyond);
    if (!found)
      found = findOwnWitness(prover, beyond, prover::Sizes::Alike, own);
  }
  if (found) {
    overrun.witness = found->witness;
    overrun.doubts = found->doubts.with(assumed);
  }
}

} // namespace indexlint::analyses
