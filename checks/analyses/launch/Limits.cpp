#include "checks/analyses/launch/Limits.h"

#include "checks/analyses/alone/Roles.h"
#include "checks/analyses/policy/AcceptedSizes.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

constexpr Traits kInput = Traits::of(SymbolKind::Input);

/// The inputs that are read straight into a variable named like a number of threads or blocks.
ExprSet namedAsShape(Expr value) {
  ExprSet inputs;
  walk(value, [&](Expr node) {
    if (node.is(ExprKind::Named) && node.has(kInput)) {
      bool isFirst = true;
      walk(node.operand(0), [&](Expr inner) {
        isFirst &= !inner.is(ExprKind::Named) || !inner.has(kInput);
        return isFirst && !inner.is(ExprKind::Symbol);
      });
      if (isFirst && roleOf(node.name()) != Role::Unknown)
        inputs.insert_range(symbolsOf(node, kInput));
    }
    return !node.is(ExprKind::Symbol);
  });
  return inputs;
}

/// Whether the witness chooses only inputs that tune the launch: those that size the block, and
/// that are named so or that the grid divides the work by.
bool needsOnlyRequestedBlock(const Launch &launch, const prover::Witness &witness) {
  ExprSet tuning = namedAsShape(launch.block.volume());
  walk(launch.grid.volume(), [&](Expr node) {
    if (node.is(Operator::Divide) || node.is(Operator::CeilDivide))
      tuning.insert_range(symbolsOf(node.operand(1), kInput));
    return !node.is(ExprKind::Symbol);
  });
  const ExprSet sides = symbolsOf(launch.block.volume(), kInput);
  return witness.basis.hasAny(kInput) && llvm::all_of(witness.needs, [&](Expr needed) {
           return !needed.is(SymbolKind::Input) ||
                  (tuning.contains(needed) && sides.contains(needed));
         });
}

} // namespace

void reportBrokenLimit(Inspection &inspection, llvm::ArrayRef<Limit> limits) {
  const Limit *broken = nullptr;
  prover::Witness worst;
  Doubts doubts;
  for (const Limit &limit : limits) {
    const std::vector<Expr> accepted = sizesAcceptedDespite(inspection, limit);
    // A limit that only some parameters break makes a note at most.
    if (!inspection.wantsNotes() && accepted.empty() && mayObeyContract(limit.isBroken) &&
        !limit.isBroken.has(SymbolKind::Input) && !limit.isBroken.has(SymbolKind::ArgumentCount) &&
        inspection.prover.normalForm().formula(limit.isBroken) != prover::NormalForm::kTrue)
      continue;
    // The cheap ones are always asked, since a refused launch makes nonsense of the other rules.
    if (!inspection.mayAsk(inspection.launch.kernel->range, inspection.launch.range) &&
        !limit.isBroken.isConstant())
      continue;
    prover::Question question{limit.isBroken, {}};
    question.assumesValidLaunch = false;
    const std::optional<prover::Witness> witness = inspection.prover.ask(question).witness;
    if (!witness)
      continue;
    Doubts own = accepted.empty() ? doubtsOf(*witness) : doubtsAllowing(*witness, accepted);
    if (needsOnlyRequestedBlock(inspection.launch, *witness))
      own |= Doubt::RequestedBlock;
    if (broken == nullptr || isFirmer(own, doubts)) {
      doubts = own;
      broken = &limit;
      worst = *witness;
    }
  }
  if (broken == nullptr)
    return;
  const SourceRange range = broken->range.isValid() ? broken->range : inspection.launch.range;
  Finding &finding = inspection.report({doubts,
                                        range,
                                        broken->messageFor(worst[broken->value]),
                                        worst,
                                        {broken->value},
                                        {Replay::Fault::RefusedLaunch, {}, nullptr, std::nullopt}});
  inspection.noteOrigin(finding, broken->value.is(Operator::Multiply) ? inspection.launch.block[0]
                                                                      : broken->value);
  inspection.note(finding, range,
                  withValues(finding.witness) + "the launch is refused and the kernel never runs");
  inspection.help(finding, range, broken->help.str());
  if (worst[broken->value] == 0)
    inspection.remedyByRoundingUp(finding);
  // The other rounds of a loop may still run.
  inspection.isLaunchWrong = finding.doubts.isEmpty() && !broken->isBroken.has(SymbolKind::Counter);
}

} // namespace indexlint::analyses
