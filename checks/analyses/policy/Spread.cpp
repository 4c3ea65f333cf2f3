#include "checks/analyses/policy/Spread.h"

#include "checks/analyses/alone/Cut.h"
#include "checks/analyses/policy/Extents.h"
#include "checks/analyses/policy/Ragged.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

using Cause = Promise::Cause;

ExprSet spannedIn(Inspection &inspection, Expr position, Traits kind) {
  ExprSet coordinates = symbolsOf(position, kind);
  coordinates.remove_if([&](Expr each) { return inspection.launch.extentOf(each).isConstant(1); });
  return coordinates;
}

/// Another launch may span the axis, and this one then has a limit of 1 by contract.
bool isLeftOutEverywhere(Inspection &inspection, Expr coordinate) {
  const Launch &launch = inspection.launch;
  return coordinate.symbol().axis != 0 && inspection.statements().isLeftOut(coordinate) &&
         !launch.hasOtherLaunchers && llvm::all_of(launch.siblings, [&](const Launch &sibling) {
           return sibling.kernel->range != launch.kernel->range ||
                  sibling.extentOf(coordinate).isConstant(1);
         });
}

/// The limit is the size of another axis, or this axis is made from another's size. No guard holds
/// it to its own.
bool testsOtherSize(Inspection &inspection, const Guard &guard, Expr block) {
  const Launch &launch = inspection.launch;
  const auto sizesOf = [](Expr value) { return symbolsOf(value, Traits::sizes()); };
  const ExprSet tested = sizesOf(guard.limit);
  const ExprSet own = sizesOf(launch.extentOf(block));
  const auto isOfOtherAxis = [&](Expr other) {
    return other != block && llvm::set_is_subset(tested, sizesOf(launch.extentOf(other)));
  };
  const auto holdsToOwn = [&](const Guard &other) {
    return symbolsOf(other.position).contains(block) &&
           llvm::any_of(sizesOf(other.limit), [&](Expr size) { return own.contains(size); });
  };
  const auto isMadeAlike = [&](Expr other) {
    return other != block && own.size() == 1 && sizesOf(launch.extentOf(other)) == own;
  };
  return !tested.empty() &&
         (llvm::any_of(launch.blockIdx.axes, isOfOtherAxis) ||
          llvm::any_of(launch.blockIdx.axes, isMadeAlike)) &&
         isKnownToKernel(launch, launch.extentOf(block)) &&
         (llvm::set_is_subset(tested, own)
              ? own.size() > tested.size()
              : llvm::none_of(inspection.statements().guards(), holdsToOwn));
}

bool isProductOfSizes(Inspection &inspection, Expr value) {
  const prover::Polynomial &product = inspection.statements().polynomial(value);
  return !product.isConstant() && product.terms().size() == 1 &&
         llvm::all_of(product.atoms(), [&](prover::AtomId id) {
           const prover::Atom &factor = inspection.prover.normalForm().atom(id);
           return factor.kind == prover::Atom::Kind::Symbol ||
                  (factor.kind == prover::Atom::Kind::Quotient && factor.first.asAtom());
         });
}

bool isArgument(Inspection &inspection, Expr value) {
  return llvm::any_of(scalarsGivenTo(inspection.launch), [&](Expr given) {
    return given.type().isInteger() && inspection.statements().areSame(given, value);
  });
}

/// The extent that the grid gives each thread one position of, where the kernel knows it and yet
/// holds no such position to it.
std::optional<Expr> untestedExtentOf(Inspection &inspection, const Guard &guard, Expr block) {
  Statements &said = inspection.statements();
  const std::optional<Expr> share = said.strideOf(guard.position, block);
  const llvm::ArrayRef<Rounding> roundings = inspection.roundings(block.symbol().axis);
  if (!share || llvm::none_of(roundings, std::mem_fn(&Rounding::roundsUp)))
    return std::nullopt;
  const Expr extent = roundings[0].extent;
  if (!isKnownToKernel(inspection.launch, extent) ||
      !llvm::all_of(roundings, [&](const Rounding &each) {
        return said.areSame(each.extent, extent) && said.areSame(each.perBlock, *share);
      }))
    return std::nullopt;
  const bool isTested = llvm::any_of(said.guards(), [&](const Guard &other) {
    const prover::Polynomial &margin = said.polynomial(other.limit - extent);
    return symbolsOf(other.position).contains(block) &&
           (extent.isConstant() ? margin.isZero() : margin.isConstant());
  });
  return isTested ? std::nullopt : std::optional(extent);
}

bool isUsedByKernel(const Launch &launch, Expr size) {
  std::vector<Expr> uses;
  for (const Access &access : llvm::concat<const Access>(launch.accesses, launch.surfaceWrites))
    llvm::append_range(
        uses, llvm::concat<const Expr>(access.path, access.stored, llvm::ArrayRef(access.offset)));
  bool isUsed = false;
  walk(uses, [&](Expr node) {
    isUsed |= node == size;
    return !isUsed && !node.is(ExprKind::GridDim);
  });
  return isUsed;
}

/// The limit and the grid's extent are products that differ in a factor, or the kernel is given
/// that extent and makes no use of it.
bool testsRivalSize(Inspection &inspection, const Guard &guard, Expr block) {
  const std::optional<Expr> extent = untestedExtentOf(inspection, guard, block);
  if (!extent || !isProductOfSizes(inspection, *extent) ||
      !isProductOfSizes(inspection, guard.limit))
    return false;
  const ExprSet own = symbolsOf(*extent);
  const ExprSet tested = symbolsOf(guard.limit);
  return !llvm::set_is_subset(tested, own) &&
         (llvm::any_of(tested, [&](Expr size) { return own.contains(size); }) ||
          (isArgument(inspection, *extent) && !isUsedByKernel(inspection.launch, own.front())));
}

/// Whether an index takes the position apart by one of the sizes.
bool dividesBy(Inspection &inspection, Expr position, llvm::function_ref<bool(Expr)> isWanted) {
  bool divides = false;
  for (const Access &access : inspection.launch.accesses)
    walk(access.offset, [&](Expr node) {
      divides |= (node.is(Operator::Divide) || node.is(Operator::Remainder)) &&
                 isWanted(node.operand(1)) &&
                 inspection.statements().follows(node.operand(0), position);
      return !divides && node.has(SymbolKind::BlockIdx);
    });
  return divides;
}

std::optional<Promise> promiseOnGrid(Inspection &inspection, const Guard &guard, Expr block) {
  const Launch &launch = inspection.launch;
  Statements &said = inspection.statements();
  const unsigned axis = block.symbol().axis;
  const std::optional<Expr> share = said.strideOf(guard.position, block);
  // A share that is not fixed may have been picked to fit, unless it is the block's size and the
  // limit is open.
  if (!share || hasLaunchForTail(launch, guard.limit) ||
      (!said.polynomial(*share).isConstant() &&
       (guard.limit.isConstant() ||
        !llvm::set_is_subset(symbolsOf(*share), symbolsOf(launch.block.volume())))))
    return std::nullopt;
  for (const Rounding &rounding : inspection.roundings(axis))
    if (rounding.roundsUp == guard.admitsLimit && guard.position.has(SymbolKind::ThreadIdx) &&
        said.areSame(rounding.extent, guard.limit) && said.areSame(rounding.perBlock, *share))
      return Promise{Cause::RoundedDown, block,
                     guard.admitsLimit ? prover::Sizes::Round : prover::Sizes::Alike,
                     rounding.condition};
  for (const Rounding &rounding : inspection.roundings(axis))
    if (const prover::Polynomial &excess = said.polynomial(rounding.perBlock - *share);
        excess.isConstant() && excess.constantTerm() > 0 &&
        guard.position.has(SymbolKind::ThreadIdx) && said.areSame(rounding.extent, guard.limit))
      return Promise{Cause::OtherSide, block, prover::Sizes::Round, rounding.condition};
  if (testsOtherSize(inspection, guard, block) || testsRivalSize(inspection, guard, block))
    return Promise{Cause::OtherSize, block, prover::Sizes::Unequal};
  return std::nullopt;
}

bool readsExtent(Expr value) {
  bool isRead = false;
  walk(value, [&](Expr node) {
    isRead |= node.is(ExprKind::BlockDim) || node.is(ExprKind::GridDim);
    return !isRead && !node.is(ExprKind::Symbol);
  });
  return isRead;
}

} // namespace

std::optional<StrideLoop> strideLoopOf(Inspection &inspection, const Guard &guard) {
  Statements &said = inspection.statements();
  const ExprSet rounds = roundsIn(guard.position);
  std::optional<Expr> step;
  walk(guard.position, [&](Expr node) {
    if (node.is(Operator::Multiply) && rounds.size() == 1 && node.operand(0) == rounds[0] &&
        readsExtent(node.operand(1)))
      step = said.strideOf(guard.position, rounds[0]);
    return node.has(SymbolKind::Counter) && !node.is(ExprKind::Symbol);
  });
  // In a rank, each coordinate but the outermost ends where another one's first step leads.
  std::vector<std::pair<Expr, Expr>> strides;
  for (const Expr coordinate : spannedIn(inspection, guard.position, Traits::coordinates())) {
    const std::optional<Expr> stride = step ? said.strideOf(guard.position, coordinate) : step;
    if (!stride)
      return std::nullopt;
    strides.emplace_back(coordinate, *stride);
  }
  std::vector<StrideLoop> ends;
  for (const auto &[coordinate, stride] : strides)
    if (const Expr span = stride * inspection.launch.extentOf(coordinate);
        llvm::none_of(strides, [&](const auto &next) { return said.areSame(next.second, span); }))
      ends.push_back({*step, span, coordinate});
  return ends.size() == 1 && !said.areSame(ends[0].step, ends[0].span) ? std::optional(ends[0])
                                                                       : std::nullopt;
}

std::optional<Promise> promiseOf(Inspection &inspection, const Guard &guard) {
  Statements &said = inspection.statements();
  // But for `<= n - 1`, a `<=` is too generous unless it is meant, and the grid is right.
  if (!guard.position.has(Traits::coordinates()) ||
      (guard.admitsLimit && said.polynomial(guard.limit).constantTerm() >= 0 &&
       !meansToAdmitLimit(inspection, guard)) ||
      !said.polynomial(said.atOrigin(guard.position)).isConstant())
    return std::nullopt;
  if (guard.position.has(SymbolKind::Counter)) {
    const std::optional<StrideLoop> loop = strideLoopOf(inspection, guard);
    return loop ? std::optional(Promise{Cause::LongStride, loop->outermost, prover::Sizes::Round})
                : std::nullopt;
  }
  // A thread that passes an early return may go on to stride up to the same limit.
  if (llvm::any_of(guardsOf(*guard.access), [&](const Guard &loop) {
        return !roundsIn(loop.position).empty() && said.areSame(loop.limit, guard.limit) &&
               said.follows(loop.position, guard.position);
      }))
    return std::nullopt;
  const ExprSet blocks = spannedIn(inspection, guard.position, Traits::of(SymbolKind::BlockIdx));
  if (!blocks.empty())
    return blocks.size() == 1 ? promiseOnGrid(inspection, guard, blocks[0]) : std::nullopt;
  // A helper that flattens all axes says nothing of any one.
  const ExprSet read = symbolsOf(guard.position, Traits::of(SymbolKind::BlockIdx));
  if (read.size() == 1 && isLeftOutEverywhere(inspection, read[0]))
    return Promise{Cause::LeftOut, read[0], prover::Sizes::Round};
  return std::nullopt;
}

std::optional<Expr> extentCutShortBy(Inspection &inspection, const Guard &guard) {
  Statements &said = inspection.statements();
  const ExprSet blocks = spannedIn(inspection, guard.position, Traits::of(SymbolKind::BlockIdx));
  if (blocks.size() != 1 || guard.admitsLimit || guard.position.has(SymbolKind::Counter) ||
      !said.polynomial(said.atOrigin(guard.position)).isZero())
    return std::nullopt;
  const std::optional<Expr> extent = untestedExtentOf(inspection, guard, blocks[0]);
  const auto isUnderGuard = [&](const Access *effect) {
    return llvm::is_contained(llvm::map_range(guardsOf(*effect), std::mem_fn(&Guard::place)),
                              guard.place);
  };
  if (!extent || !llvm::all_of(said.effects(), isUnderGuard))
    return std::nullopt;
  if (extent->isConstant()) {
    const auto isOfAxis = [&](unsigned axis) {
      return llvm::any_of(inspection.roundings(axis), [&](const Rounding &rounding) {
        return said.areSame(rounding.extent, guard.limit);
      });
    };
    return isArgument(inspection, *extent) && llvm::any_of(llvm::seq(kAxes), isOfAxis)
               ? extent
               : std::nullopt;
  }
  // One thread for each component, which the kernel divides by their number to get the element.
  if (!guard.limit.isConstant() && dividesBy(inspection, guard.position, [&](Expr divisor) {
        return divisor.isConstant() && divisor.value() > 1 &&
               said.areSame(divisor * guard.limit, *extent);
      }))
    return extent;
  const ExprSet tested = symbolsOf(guard.limit);
  const auto isOfOtherFactor = [&](Expr divisor) {
    return said.areSame(divisor, guard.limit) || llvm::any_of(symbolsOf(divisor), [&](Expr size) {
             return !tested.contains(size) && symbolsOf(*extent).contains(size);
           });
  };
  return isProductOfSizes(inspection, *extent) && isProductOfSizes(inspection, guard.limit) &&
                 said.polynomial(*extent)
                     .dividedBy(said.polynomial(guard.limit))
                     .remainder.isZero() &&
                 tested.size() < symbolsOf(*extent).size() &&
                 dividesBy(inspection, guard.position, isOfOtherFactor)
             ? extent
             : std::nullopt;
}

bool readsOtherAxisInstead(Inspection &inspection, Expr coordinate, Traits used) {
  const Launch &launch = inspection.launch;
  return llvm::any_of(
      (coordinate.is(SymbolKind::ThreadIdx) ? launch.threadIdx : launch.blockIdx).axes,
      [&](Expr other) {
        return used.hasAny(other.traits() & Traits::coordinates()) &&
               inspection.statements().isLeftOut(other);
      });
}

bool isMeantToSpan(Inspection &inspection, Expr coordinate, Traits used) {
  const Expr extent = inspection.launch.extentOf(coordinate);
  const unsigned axis = coordinate.symbol().axis;
  const bool usesNextAxis =
      coordinate.is(SymbolKind::BlockIdx) && axis == 1 && used.hasAny(Traits::blockIdx(2));
  const auto isPassedIn = [](Expr size) {
    return size.name().empty() || roleOf(size.name()) != Role::Unknown ||
           llvm::is_contained({".x", ".y", ".z"}, size.name().take_back(2));
  };
  return usesNextAxis || readsOtherAxisInstead(inspection, coordinate, used) ||
         (coordinate.is(SymbolKind::BlockIdx) && !inspection.roundings(axis).empty()) ||
         llvm::none_of(symbolsOf(extent, Traits::sizes()), isPassedIn);
}

} // namespace indexlint::analyses
