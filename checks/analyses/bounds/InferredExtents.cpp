#include "checks/analyses/bounds/InferredExtents.h"

#include "checks/analyses/bounds/Overshoot.h"
#include "checks/model/symbolic/Comparison.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

constexpr uint32_t kVectorBytes = 16;

/// Whether the host's own divisions leave no remainder, as a contract may well ensure.
std::vector<Expr> evenDivisionsIn(Expr extent) {
  std::vector<Expr> conditions;
  walk(extent, [&](Expr node) {
    if (node.is(Operator::Divide) && !node.isConstant())
      conditions.push_back(equal(node.operand(0) % node.operand(1), 0));
    return !node.is(ExprKind::Symbol);
  });
  return conditions;
}

/// "mask" for `mask->data` and `mask->rows`.
llvm::StringRef ownerOf(llvm::StringRef member) {
  const size_t end = member.find_last_of(".>");
  return end == llvm::StringRef::npos ? "" : member.take_front(end).rtrim('-');
}

/// Whether the host checks that a size of the buffer's own object reaches one made from the extent.
bool isCheckedForPadding(const Launch &launch, const Buffer &buffer, Expr extent) {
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

/// A loop that strides up to the extent covers it with any grid, so the grid says nothing more.
bool stridesUpTo(prover::Prover &prover, const Access &access, Expr extent) {
  return llvm::any_of(conjunctsOf(access.path), [&](Expr condition) {
    const std::optional<Comparison> test = comparisonOf(condition);
    return test && test->kind == Comparison::Kind::Less && test->low.has(SymbolKind::Counter) &&
           test->low.has(SymbolKind::BlockIdx) && access.width < kVectorBytes &&
           prover.areEqual(test->high, extent);
  });
}

/// A guard that holds at any ordinary size lets threads through once their 32-bit position wraps.
bool passesGuardByWrapping(const Access &access, const prover::Witness &witness) {
  bool wraps = false;
  walk(access.path, [&](Expr node) {
    wraps |= node.is(Operator::Multiply) && node.has(SymbolKind::BlockIdx) &&
             node.type().bits <= kInt32.bits &&
             witness[node.operand(0)] * witness[node.operand(1)] > UINT32_MAX;
    return !node.is(ExprKind::Symbol);
  });
  return wraps;
}

bool isGuardedAlong(const Access &access, unsigned axis) {
  return traitsOf(access.path).hasAny(Traits::blockIdx(axis));
}

} // namespace

InferredExtents::InferredExtents(Inspection &inspection)
    : inspection(inspection), launch(inspection.launch), prover(inspection.prover) {}

// Those may be tied to the extent out of sight.
bool InferredExtents::isGuardedByOtherSizes(const Access &access, unsigned axis,
                                            const Rounding &rounding) const {
  constexpr Traits kUnknown = Traits::sizes() | Traits::of(Opacity::Unmodelled);
  const ExprSet own = symbolsOf({rounding.extent, rounding.perBlock}, kUnknown);
  return llvm::any_of(conjunctsOf(access.path), [&](Expr condition) {
    return condition.has(Traits::blockIdx(axis)) &&
           !llvm::set_is_subset(symbolsOf(condition, kUnknown), own);
  });
}

// The grid may be sized for two elements a thread, and the guard for all of them. But a guard that
// counts elements where the index counts vectors is wrong.
bool InferredExtents::isGuardedByLargerCount(const Access &access, unsigned axis,
                                             const Rounding &rounding,
                                             const prover::Witness &witness) const {
  if (access.width >= kVectorBytes && !access.offset.has(SymbolKind::Counter))
    return false;
  return llvm::any_of(conjunctsOf(access.path), [&](Expr condition) {
    const std::optional<Comparison> test = comparisonOf(condition);
    return test && test->orders() && test->low.has(Traits::blockIdx(axis)) &&
           !test->high.has(Traits::coordinates()) && !test->high.isConstant() &&
           !prover.normalForm().polynomial(test->high - rounding.extent).isConstant() &&
           witness[test->high - test->low] > 1;
  });
}

// A kernel that guards its reads and not a write is filling padding, or a slot for each thread.
bool InferredExtents::isLikelyPadding(const Access &access, unsigned axis, Expr extent) const {
  const ExprSet own = symbolsOf(extent);
  const auto knowsExtent = [&](Expr test) {
    const std::optional<Comparison> limit = comparisonOf(test);
    const bool isPlain = limit && !limit->high.has(Traits::blockIdx(axis));
    return test.has(Traits::blockIdx(axis)) &&
           llvm::set_is_subset(own, symbolsOf(isPlain ? limit->high : test));
  };
  const auto isGuarded = [&](const Access &each) { return llvm::any_of(each.path, knowsExtent); };
  const auto writesUnguarded = [&](const Access &each) {
    return each.buffer == access.buffer && each.kind != AccessKind::Read &&
           !isGuardedAlong(each, axis);
  };
  return !isGuardedAlong(access, axis) && llvm::any_of(launch.accesses, isGuarded) &&
         llvm::any_of(launch.accesses, writesUnguarded);
}

// A guard that stops a few places past the extent, not just one, knows of a border around it.
bool InferredExtents::admitsHalo(const Access &access, unsigned axis,
                                 const prover::Question &overshoots, Expr isFurther) {
  if (!isGuardedAlong(access, axis))
    return false;
  prover::Question further = overshoots;
  further.conditions.push_back(isFurther);
  const std::optional<prover::Witness> witness = prover.findWitness(further);
  if (!witness)
    return false;
  prover::Question last = overshoots;
  llvm::append_range(last.conditions, witness->pinnedSizes());
  last.conditions.push_back(equal(launch.threadIdx[axis], launch.block[axis] - 1));
  return !prover.findWitness(last);
}

std::optional<Overrun> InferredExtents::findOverrun(const Access &access, unsigned axis,
                                                    const Tiling &tiling) {
  const Rounding &rounding = tiling.rounding;
  if (!inspection.mayAsk(access.range))
    return std::nullopt;
  const std::optional<Overshoot> overshoot =
      overshootOf(launch, access, axis, tiling, prover.normalForm());
  if (!overshoot)
    return std::nullopt;
  bool isDoubtful = isGuardedByOtherSizes(access, axis, rounding) ||
                    (stridesUpTo(prover, access, rounding.extent) &&
                     overshoot->position.has(Traits::threadIdx((axis + 1) % kAxes))) ||
                    isLikelyPadding(access, axis, rounding.extent) ||
                    isCheckedForPadding(launch, launch.bufferOf(access), rounding.extent);
  if (isDoubtful && !inspection.wantsNotes())
    return std::nullopt;
  prover::Question question{overshoot->isBeyond, access.path};
  question.sizes = prover::Sizes::Alike;
  question.conditions.push_back(rounding.condition);
  llvm::append_range(question.conditions, evenDivisionsIn(rounding.extent));
  question = inspection.choosingUnreadSizes(std::move(question));
  std::vector<prover::FormulaId> key = prover.keyOf(question);
  const std::optional<prover::Witness> witness =
      fruitless.contains(key) ? std::nullopt : prover.ask(question).witness;
  if (!witness || passesGuardByWrapping(access, *witness)) {
    fruitless.insert(std::move(key));
    return std::nullopt;
  }
  if (admitsHalo(access, axis, question, overshoot->position > rounding.extent))
    bordered.insert(access.buffer);
  isDoubtful |=
      bordered.contains(access.buffer) || isGuardedByLargerCount(access, axis, rounding, *witness);
  Doubts doubts = Doubts(Doubt::InferredExtent).with(isDoubtful ? Doubt::LikelyPadding : Doubts());
  if (!witness->basis.isEmpty())
    doubts |= doubtsOfFreeSizes(*witness);
  return Overrun{.access = &access,
                 .question = question,
                 .witness = *witness,
                 .doubts = doubts,
                 .inferredExtent = rounding.extent,
                 .guard = std::nullopt};
}

void InferredExtents::findOverruns(const Access &access, llvm::function_ref<bool(Overrun)> take) {
  for (unsigned axis = 0; axis < kAxes && !launch.bufferOf(access).isIndirect; ++axis) {
    for (const Tiling &tiling : inspection.tilings(axis)) {
      if (std::optional<Overrun> overrun = findOverrun(access, axis, tiling);
          overrun && take(std::move(*overrun)))
        return;
    }
  }
}

} // namespace indexlint::analyses
