#include "checks/analyses/policy/LongerBuffers.h"

#include "checks/model/symbolic/Comparison.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

constexpr uint32_t kVectorBytes = 16;

/// "mask" for `mask->data` and `mask->rows`.
llvm::StringRef ownerOf(llvm::StringRef member) {
  const size_t end = member.find_last_of(".>");
  return end == llvm::StringRef::npos ? "" : member.take_front(end).rtrim('-');
}

/// Whether the host checks that a size of the buffer's own object reaches one made from the extent.
bool isCheckedByHost(const Launch &launch, const Buffer &buffer, Expr extent) {
  const llvm::StringRef owner = ownerOf(buffer.name);
  if (owner.empty())
    return false;
  const ExprSet sizes = symbolsOf(extent, Traits::sizes());
  bool isChecked = false;
  walk(launch.facts, [&](Expr node) {
    const std::optional<Comparison> test = comparisonOf(node);
    if (test && test->orders() && !test->low.core().is(ExprKind::Symbol))
      isChecked |= ownerOf(test->high.core().name()) == owner && !sizes.empty() &&
                   llvm::set_is_subset(sizes, symbolsOf(test->low));
    return node.type().isBool() && !node.is(ExprKind::Symbol);
  });
  return isChecked;
}

/// Whether the host's tests of a row's stride leave room for every thread of the last tile.
bool fitsCheckedStride(Inspection &inspection, const Access &access, const StatedExtent &stated) {
  constexpr Traits kOfHost = Traits::sizes() | Traits::of(Opacity::Unmodelled);
  const ExprSet tested = symbolsOf(inspection.launch.facts, kOfHost);
  const ExprSet own = symbolsOf({stated.extent, stated.position}, kOfHost);
  return llvm::any_of(symbolsOf(access.offset, kOfHost), [&](Expr stride) {
    return tested.contains(stride) && !own.contains(stride) &&
           inspection.prover.isImpossible({stated.position >= stride, access.path});
  });
}

/// What tells one tile from the next.
Traits tilesOf(const StatedExtent &stated) {
  const Traits blocks = stated.position.traits() & Traits::of(SymbolKind::BlockIdx);
  return blocks.isEmpty() ? stated.position.traits() & Traits::coordinates() : blocks;
}

/// Those may be tied to the extent out of sight.
bool isGuardedByOtherSizes(const Access &access, const StatedExtent &stated) {
  constexpr Traits kUnknown = Traits::sizes() | Traits::of(Opacity::Unmodelled);
  const ExprSet own = symbolsOf({stated.extent, stated.position}, kUnknown);
  bool isOther = false;
  for (const Expr condition : conjunctsOf(access.path))
    if (condition.has(tilesOf(stated)))
      walk(condition, [&](Expr part) {
        if (part.is(ExprKind::Not) || part.is(Operator::And) || part.is(Operator::Or))
          return true;
        // In `x >= width && y >= height`, the height says nothing of `x`.
        isOther |= (part.has(tilesOf(stated)) || !part.has(SymbolKind::BlockIdx)) &&
                   !llvm::set_is_subset(symbolsOf(part, kUnknown), own);
        return false;
      });
  return isOther;
}

/// The kernel knows the extent, and still gives each thread a slot: one that it reads back, that it
/// writes under the guard too, or that gets what the guard picks.
bool fillsPadding(const Launch &launch, const Access &access, const StatedExtent &stated) {
  const Traits tiles = tilesOf(stated);
  const ExprSet own = symbolsOf(stated.extent);
  const auto knowsExtent = [&](Expr test) {
    const std::optional<Comparison> limit = comparisonOf(test);
    const bool isPlain = limit && !limit->high.has(tiles);
    return test.has(tiles) && llvm::set_is_subset(own, symbolsOf(isPlain ? limit->high : test));
  };
  const auto isGuarded = [&](const Access &each) { return llvm::any_of(each.path, knowsExtent); };
  const auto picksValue = [&](const Access &write) {
    bool picks = false;
    walk(write.stored, [&](Expr node) {
      picks |= node.is(ExprKind::Select) && knowsExtent(node.operand(0));
      return !picks;
    });
    return picks || llvm::any_of(write.stored, [](Expr value) {
             return value.influences().hasAny(Traits::of(Opacity::Carried) |
                                              Traits::of(Opacity::Exchanged));
           });
  };
  const auto uses = llvm::make_filter_range(
      launch.accesses, [&](const Access &each) { return each.buffer == access.buffer; });
  const auto writesUnguarded = [&](const Access &each) {
    return each.kind != AccessKind::Read && !traitsOf(each.path).hasAny(tiles);
  };
  return !traitsOf(access.path).hasAny(tiles) && llvm::any_of(launch.accesses, isGuarded) &&
         llvm::any_of(uses, writesUnguarded) && llvm::any_of(uses, [&](const Access &each) {
           return each.kind == AccessKind::Read || isGuarded(each) || picksValue(each);
         });
}

/// Whether the index has rows of whole tiles.
bool stridesByRoundedExtent(Inspection &inspection, const Access &access,
                            const StatedExtent &stated) {
  Statements &said = inspection.statements();
  const ExprSet own = symbolsOf(stated.position);
  bool isFound = false;
  for (const Expr outer : symbolsOf(access.offset, Traits::of(SymbolKind::BlockIdx)))
    if (const std::optional<Expr> stride = said.strideOf(access.offset, outer);
        stride && !own.contains(outer) && !inspection.launch.extentOf(outer).isConstant(1))
      walk(access.offset, [&](Expr node) {
        if (!node.has(Traits::perThread()) && !node.isConstant() && node.type().isInteger())
          for (const Rounding &tiles : roundingsOf(node, inspection.prover.normalForm()))
            isFound |= tiles.roundsUp && said.areSame(tiles.extent, stated.extent) &&
                       said.polynomial(*stride).dividedBy(said.polynomial(node)).remainder.isZero();
        return !isFound && !node.is(ExprKind::Symbol);
      });
  return isFound;
}

} // namespace

bool isSaidToBeLonger(Inspection &inspection, const Access &access, const StatedExtent &stated) {
  if (stated.isOfRow)
    return false;
  const Launch &launch = inspection.launch;
  const std::vector<Guard> guards = guardsOf(access);
  const auto admitsExtent = [&](const Guard &guard) {
    return guard.admitsLimit && inspection.statements().areSame(guard.limit, stated.extent);
  };
  // Such a loop covers the extent with any grid, whichever threads the grid was counted in.
  const auto stridesUpToExtent = [&](const Guard &guard) {
    return guard.position.has(SymbolKind::Counter) && guard.position.has(SymbolKind::BlockIdx) &&
           access.width < kVectorBytes &&
           inspection.statements().areSame(guard.limit, stated.extent) &&
           !llvm::set_is_subset(symbolsOf(stated.position, Traits::coordinates()),
                                symbolsOf(guard.position));
  };
  // The extent counts warps or other groups, of which the grid has only made too few or too many.
  const auto countsGroups = [&](const Guard &guard) {
    return inspection.statements().areSame(guard.limit, stated.extent) &&
           llvm::any_of(symbolsOf(guard.position, Traits::of(SymbolKind::ThreadIdx)),
                        [&](Expr thread) {
                          return !inspection.statements().strideOf(guard.position, thread) &&
                                 growsWith(guard.position, thread.traits());
                        });
  };
  if (const auto inclusive = llvm::find_if(guards, admitsExtent); inclusive != guards.end()) {
    if (meansToAdmitLimit(inspection, *inclusive))
      return true;
  } else if (isGuardedByOtherSizes(access, stated) || llvm::any_of(guards, stridesUpToExtent) ||
             llvm::any_of(guards, countsGroups)) {
    return true;
  }
  return fillsPadding(launch, access, stated) || fitsCheckedStride(inspection, access, stated) ||
         stridesByRoundedExtent(inspection, access, stated) ||
         isCheckedByHost(launch, launch.bufferOf(access), stated.extent);
}

bool isGuardedFurtherOn(Inspection &inspection, const Access &access, const StatedExtent &stated,
                        const prover::Question &question, const prover::Witness &witness) {
  Statements &said = inspection.statements();
  // A guard that counts elements where the index counts vectors is wrong.
  const bool isOfVectors = access.width >= kVectorBytes && !access.offset.has(SymbolKind::Counter);
  if (!isOfVectors && llvm::any_of(guardsOf(access), [&](const Guard &guard) {
        return guard.position.has(tilesOf(stated)) && guard.position.has(SymbolKind::ThreadIdx) &&
               !guard.limit.isConstant() &&
               !said.polynomial(guard.limit - stated.extent).isConstant() &&
               witness[guard.limit - guard.position] > 1;
      }))
    return true;
  // A grid for `n - 1` pairs says less of a buffer than a guard that goes by `n` itself.
  if (llvm::any_of(guardsOf(access), [&](const Guard &guard) {
        const prover::Polynomial &margin = said.polynomial(guard.limit - stated.extent);
        return !guard.admitsLimit && guard.limit.core().is(ExprKind::Symbol) &&
               margin.isConstant() && margin.constantTerm() > 0 &&
               said.areSame(guard.position, stated.position) &&
               said.polynomial(said.atOrigin(access.offset)).isZero();
      }))
    return true;
  // A guard that stops a few places past the extent, not just one, knows of a border around it.
  prover::Question further = question;
  further.conditions.push_back(stated.position > stated.extent);
  const std::optional<prover::Witness> beyond = traitsOf(access.path).hasAny(tilesOf(stated))
                                                    ? inspection.prover.findWitness(further)
                                                    : std::nullopt;
  if (!beyond)
    return false;
  prover::Question last = question;
  llvm::append_range(last.conditions, beyond->pinnedSizes());
  for (const Expr thread : symbolsOf(stated.position, Traits::of(SymbolKind::ThreadIdx)))
    last.conditions.push_back(equal(thread, inspection.launch.extentOf(thread) - 1));
  return !inspection.prover.findWitness(last);
}

} // namespace indexlint::analyses
