#include "checks/analyses/bounds/InferredExtents.h"

#include "checks/analyses/policy/Blame.h"
#include "checks/analyses/policy/LongerBuffers.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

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

/// An index that is no larger than in the first block was reduced in a way that is not seen
/// through.
bool comesRoundAgain(const Access &access, const StatedExtent &stated, prover::Witness witness) {
  constexpr Int kWideStride = 4096;
  for (const Expr size : symbolsOf(access.offset, Traits::sizes()))
    if (!witness.needs.contains(size) && witness[size] == 1)
      witness.values[size] = kWideStride;
  prover::Witness first = witness;
  for (const Expr block : symbolsOf(stated.position, Traits::of(SymbolKind::BlockIdx)))
    first.values[block] = 0;
  return first[stated.position] < witness[stated.position] && witness.valueOf(access.offset) &&
         first[access.offset] >= witness[access.offset];
}

/// A test of a ticket or a flag is the same whatever a thread's position is. The witness's run
/// shows whether the thread passes it.
bool isBlindToPosition(Expr test) {
  return test.has(SymbolKind::Opaque) &&
         !test.influences().hasAny(Traits::coordinates() | Traits::of(SymbolKind::Counter) |
                                   Traits::of(Opacity::Carried) | Traits::of(Opacity::Unmodelled) |
                                   Traits::of(Opacity::Exchanged));
}

} // namespace

std::optional<Overrun> InferredExtents::findOverrun(const Access &access,
                                                    const StatedExtent &stated) {
  prover::Prover &prover = inspection.prover;
  bool isLonger = isSaidToBeLonger(inspection, access, stated);
  if ((isLonger && !inspection.wantsNotes()) || !inspection.mayAsk(access.range))
    return std::nullopt;
  prover::Question question{stated.isBeyond, conjunctsOf(access.path)};
  llvm::erase_if(question.conditions, isBlindToPosition);
  question.sizes = prover::Sizes::Alike;
  std::vector<prover::FormulaId> key = prover.keyOf(question);
  const std::optional<prover::Witness> witness =
      fruitless.contains(key) ? std::nullopt : prover.ask(question).witness;
  if (!witness || passesGuardByWrapping(access, *witness) ||
      comesRoundAgain(access, stated, *witness)) {
    fruitless.insert(std::move(key));
    return std::nullopt;
  }
  if (isGuardedFurtherOn(inspection, access, stated, question, *witness))
    longer.insert(access.buffer);
  isLonger |= longer.contains(access.buffer);
  return Overrun{.access = &access,
                 .question = question,
                 .witness = *witness,
                 .doubts = doubtsAllowing(*witness, witness->needs.getArrayRef())
                               .with(Doubt::InferredExtent)
                               .with(isLonger ? Doubt::LikelyPadding : Doubts()),
                 .inferredExtent = stated.extent,
                 .guard = std::nullopt,
                 .statedAt = stated.place,
                 .statedAs = stated.statedAs,
                 .along = stated.position.traits() & Traits::coordinates()};
}

void InferredExtents::findOverruns(const Access &access, llvm::function_ref<bool(Overrun)> take) {
  if (!inspection.mayAsk(access.range))
    return;
  for (const StatedExtent &stated : extentsStatedFor(inspection, access))
    if (std::optional<Overrun> overrun = findOverrun(access, stated);
        overrun && take(std::move(*overrun)))
      return;
}

} // namespace indexlint::analyses
