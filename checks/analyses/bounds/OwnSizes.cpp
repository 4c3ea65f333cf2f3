#include "checks/analyses/bounds/OwnSizes.h"

#include "checks/analyses/bounds/Overshoot.h"
#include "checks/analyses/inspection/Triage.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

/// The parameters of a size, without those that it is divided by: a tile's side is no free count.
std::vector<Expr> countsIn(Expr size) {
  ExprSet counts = symbolsOf(size, Traits::contractual());
  walk(size, [&](Expr node) {
    if (node.is(Operator::Divide) || node.is(Operator::CeilDivide))
      counts.set_subtract(symbolsOf(node.operand(1)));
    return !node.is(ExprKind::Symbol);
  });
  return {counts.begin(), counts.end()};
}

ExprSet sizesDemandedBy(const Launch &launch, const Access &access) {
  std::vector<Expr> demand = access.path;
  llvm::append_values(demand, access.offset, launch.grid.volume(), launch.block.volume());
  for (const Subobject &subobject : access.subobjects)
    demand.push_back(subobject.position);
  return symbolsOf(demand, Traits::contractual());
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
  for (const Expr size : symbolsOf(bytes, Traits::contractual()))
    if (size.range().contains(kSide))
      question.conditions.push_back(equal(size, size == furtherAxes ? 1 : kSide));
  if (!prover.findWitness(question))
    return false;
  question.claim = access.offset * 2 >= bytes * 3;
  return prover.ask(question).isImpossible;
}

} // namespace

bool isUnrelated(const Launch &launch, const Access &access, Expr size) {
  ExprSet related = sizesDemandedBy(launch, access);
  related.insert_range(symbolsOf(launch.facts, Traits::contractual()));
  const ExprSet own = symbolsOf(size, Traits::contractual());
  return !own.empty() && llvm::none_of(own, [&](Expr each) { return related.contains(each); });
}

void gradeParameters(Inspection &inspection, Overrun &overrun, Expr extent) {
  const Launch &launch = inspection.launch;
  prover::Prover &prover = inspection.prover;
  const Access &access = *overrun.access;
  const bool ignoresSizes =
      extent.isConstant() && launch.block.volume().isConstant() &&
      symbolsOf(access.offset) == symbolsOf(access.offset, Traits::of(SymbolKind::ThreadIdx));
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
  if (ignoresSizes)
    own = {launch.grid.volume()};
  llvm::append_range(own, modesOf(launch, access, extent));

  prover::Question question = overrun.question;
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
  std::vector<prover::Question> attempts{question};
  attempts.back().sizes = prover::Sizes::Round;
  // A tensor's axes are free of each other, unless a check says otherwise.
  if (buffer.shape.size() > 1) {
    attempts.push_back(question);
    attempts.back().sizes = prover::Sizes::Unequal;
  }
  if (ignoresShape)
    attempts.push_back(question);
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    for (const Tiling &tiling : inspection.tilings(axis)) {
      if (const auto overshoot = overshootOf(launch, access, axis, tiling, prover.normalForm())) {
        attempts.push_back(question);
        attempts.back().sizes = prover::Sizes::Alike;
        attempts.back().conditions.push_back(overshoot->isBeyond);
      }
    }
  }
  for (const prover::Question &attempt : attempts) {
    const std::optional<prover::Witness> witness = prover.findWitness(attempt);
    if (witness && needsOnlyParametersOf(*witness, own)) {
      overrun.witness = *witness;
      overrun.doubts = doubtsOfFreeSizes(*witness).with(assumed);
      return;
    }
  }
}

} // namespace indexlint::analyses
