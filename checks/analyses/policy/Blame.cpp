#include "checks/analyses/policy/Blame.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {

bool mayObeyContract(Expr value) { return value.has(Traits::contractual()); }

ExprSet callersSizesIn(llvm::ArrayRef<Expr> values) {
  return symbolsOf(values, Traits::contractual());
}

std::vector<Expr> countsIn(Expr size) {
  ExprSet counts = callersSizesIn(size);
  walk(size, [&](Expr node) {
    if (node.is(Operator::Divide) || node.is(Operator::CeilDivide))
      // A side that is picked to suit the count does not make that a side.
      if (const Expr side = node.operand(1).core();
          !side.is(Operator::Min) && !side.is(ExprKind::Select))
        counts.set_subtract(symbolsOf(side));
    return !node.is(ExprKind::Symbol);
  });
  return {counts.begin(), counts.end()};
}

bool restsOnCaller(const prover::Witness &witness) {
  return witness.basis.hasAny(Traits::contractual());
}

Doubts doubtsAllowing(const prover::Witness &witness, llvm::ArrayRef<Expr> own) {
  const ExprSet allowed = callersSizesIn(own);
  // A flag or an optional pointer may be either way; that breaks no contract.
  const bool isOwn = llvm::all_of(witness.needs, [&](Expr needed) {
    return !mayObeyContract(needed) || needed.type().isBool() || allowed.contains(needed);
  });
  const Doubts doubts = doubtsOf(witness);
  return isOwn && restsOnCaller(witness)
             ? doubts.without(Doubt::UnseenCaller).with(Doubt::ChosenParameter)
             : doubts;
}

std::optional<Judged> findOwnWitness(prover::Prover &prover, prover::Question question,
                                     llvm::ArrayRef<prover::Sizes> plans,
                                     llvm::ArrayRef<Expr> own) {
  for (const prover::Sizes plan : plans) {
    question.sizes = plan;
    if (const std::optional<prover::Witness> witness = prover.findWitness(question))
      if (const Doubts doubts = doubtsAllowing(*witness, own); isFirm(doubts))
        return Judged{*witness, doubts};
  }
  return std::nullopt;
}

prover::Question sparingCallers(const Inspection &inspection, prover::Question question) {
  const Expr whole = question.claim && inspection.pool.allOf(question.conditions);
  if (!inspection.wantsNotes() && mayObeyContract(whole) && !whole.has(SymbolKind::Input))
    question.sizes = prover::Sizes::Round;
  return question;
}

bool isOfTensors(const ExprSet &sizes) {
  return !sizes.empty() && llvm::all_of(sizes, [](Expr size) { return size.symbol().isOfTensor; });
}

} // namespace indexlint::analyses
