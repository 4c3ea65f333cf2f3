#include "checks/analyses/policy/AcceptedSizes.h"

#include "checks/model/symbolic/Comparison.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {

namespace {

/// Whether the launcher picks among sides, or caps one, with a number that is too large.
bool offersTooMany(Expr side) {
  side = side.core();
  if (side.isConstant())
    return side.value() > kMaxThreadsPerBlock && side.value() < kMaxGridExtent[1];
  return (side.is(ExprKind::Select) || side.is(Operator::Min)) &&
         llvm::any_of(side.operands().take_back(2), offersTooMany);
}

} // namespace

std::vector<Expr> sizesAcceptedDespite(Inspection &inspection, const Limit &limit) {
  const Launch &launch = inspection.launch;
  ExprSet sizes = callersSizesIn(limit.isBroken);
  if (!limit.isWithinEverydaySizes || limit.value.has(SymbolKind::Opaque))
    return {};
  const auto isPackedIntoBlock = [&](unsigned axis) {
    return !launch.block[axis].isConstant() &&
           inspection.statements().isLeftOut(launch.blockIdx[axis]) &&
           llvm::any_of(inspection.statements().guards(), [&](const Guard &guard) {
             return guard.position.has(Traits::blockIdx(axis)) &&
                    inspection.statements().areSame(guard.limit, launch.block[axis]);
           });
  };
  const bool isAccepted = sizes.size() == 1
                              ? isOfTensors(sizes)
                              : llvm::count_if(llvm::seq(kAxes), isPackedIntoBlock) > 1;
  return isAccepted || llvm::any_of(launch.block.axes, offersTooMany)
             ? std::vector(sizes.begin(), sizes.end())
             : std::vector<Expr>();
}

bool expectsLargeGrid(Inspection &inspection, unsigned axis) {
  const Launch &launch = inspection.launch;
  const Expr other = launch.grid[kAxes - axis];
  const auto isLimit = [&](Expr value) {
    return value.isConstant(kMaxGridExtent[axis]) || value.isConstant(kMaxGridExtent[axis] + 1);
  };
  return !other.isConstant() && llvm::any_of(conjunctsOf(launch.facts), [&](Expr fact) {
    const std::optional<Comparison> test = comparisonOf(fact);
    return test && test->orders() && isLimit(test->high) &&
           inspection.statements().areSame(test->low, other);
  });
}

bool rebuildsWideCount(Inspection &inspection, Expr product) {
  const Launch &launch = inspection.launch;
  return product.is(Operator::Multiply) && llvm::any_of(product.operands(), [&](Expr factor) {
           if (!factor.core().is(SymbolKind::BlockIdx))
             return false;
           const Expr rows = launch.extentOf(factor.core()).core();
           return rows.is(Operator::Divide) && rows.type().bits > kInt32.bits &&
                  !rows.operand(1).isConstant() && isOfTensors(symbolsOf(rows, Traits::sizes()));
         });
}

std::vector<Expr> sizesTakenInChunks(Inspection &inspection) {
  std::vector<Expr> sizes;
  ExprSet tests;
  for (const Access &access : inspection.launch.accesses)
    tests.insert_range(conjunctsOf(access.path));
  for (const Expr each : tests)
    if (const std::optional<Comparison> test = comparisonOf(each);
        test && test->orders() && test->low.has(SymbolKind::Counter) &&
        !test->low.has(Traits::coordinates()))
      for (const Rounding &chunks : roundingsOf(test->high, inspection.prover.normalForm()))
        if (chunks.roundsUp)
          sizes.push_back(chunks.extent);
  return sizes;
}

Doubts doubtsOfNullUse(Inspection &inspection, const InvalidUse &use,
                       const prover::Witness &witness) {
  const ExprSet choices = symbolsOf(use.path.back());
  const auto testsPointer = [&](Expr test) {
    return !choices.empty() && llvm::set_is_subset(symbolsOf(test), choices);
  };
  // A flag may say in other words that the pointer is there.
  const auto isOfHost = [&](Expr test) {
    return !test.has(Traits::perThread()) &&
           llvm::all_of(symbolsOf(test), [](Expr each) { return each.type().isBool(); }) &&
           !testsPointer(test);
  };
  const bool isTested = llvm::any_of(inspection.launch.accesses, [&](const Access &access) {
    return access.range != use.range && !access.path.empty() &&
           llvm::any_of(conjunctsOf(llvm::ArrayRef(access.path).drop_back()), testsPointer);
  });
  return isTested && llvm::none_of(conjunctsOf(use.path), isOfHost)
             ? doubtsAllowing(witness, sizesTakenInChunks(inspection))
             : doubtsOf(witness);
}

bool expectsEmptyInput(const Launch &launch) {
  std::vector<Expr> tests;
  for (const Launch &sibling : launch.siblings)
    llvm::append_range(tests, sibling.facts);
  bool isExpected = false;
  walk(tests, [&](Expr node) {
    isExpected |= node.is(ExprKind::Binary) && isComparison(node.op()) && node.place().isValid() &&
                  !node.is(Operator::LessEqual) &&
                  llvm::any_of(node.operands(), [](Expr side) { return side.isConstant(0); }) &&
                  llvm::any_of(node.operands(), [](Expr side) {
                    return !side.core().is(Operator::Remainder) && !side.core().type().isBool() &&
                           side.range().hi > kMaxGridExtent[1] &&
                           isOfTensors(symbolsOf(side, Traits::sizes()));
                  });
    return node.type().isBool() && !node.is(ExprKind::Symbol);
  });
  return isExpected;
}

} // namespace indexlint::analyses
