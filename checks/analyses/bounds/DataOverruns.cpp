#include "checks/analyses/bounds/DataOverruns.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/analyses/policy/AdmittedValues.h"
#include "checks/analyses/policy/Blame.h"
#include "checks/analyses/policy/OwnBuffers.h"
#include "checks/model/symbolic/ExprPool.h"

namespace indexlint::analyses {
namespace {

/// Gives what is opaque in the part a value at which the part has its own.
bool pin(Admitted admitted, prover::Witness &witness, std::vector<Int> &hints) {
  const Int wanted = witness[admitted.value];
  for (const Int value : {wanted, wanted * powerOfTwo(kInt32.bits)}) {
    for (const Expr source : symbolsOf(admitted.part, Traits::of(SymbolKind::Opaque)))
      witness.values[source] = convert(Interval::point(value), source.type()).lo;
    if (witness[equal(admitted.part, admitted.value)] != 0) {
      hints = {value};
      return true;
    }
  }
  return false;
}

} // namespace

std::optional<Overrun> findDataOverrun(Inspection &inspection, DataInputs &inputs,
                                       Overrun candidate, Expr extent) {
  const Access &access = *candidate.access;
  const prover::Question asked = candidate.question;
  const std::vector<Expr> path = conjunctsOf(asked.conditions);
  std::vector<std::optional<Admitted>> choices{std::nullopt};
  if (asked.claim.has(SymbolKind::Opaque)) {
    const std::vector<Admitted> admitted =
        admittedValues(inspection.launch, inputs, access, extent / access.width);
    choices.assign(admitted.begin(), admitted.end());
  }
  for (const std::optional<Admitted> &choice : choices) {
    prover::Question &question = candidate.question;
    question = {asked.claim, path};
    if (choice) {
      Rewriter pinned = assuming(*choice);
      question = {pinned(asked.claim), pinned(path)};
    }
    // Other data may well be what keeps a thread from the edge, as a mask or a list's length does.
    // So only tests of floats are taken to be free, and with a chosen index not even those.
    const size_t tests = std::erase_if(question.conditions, [&](Expr test) {
      return choice ? test.is(ExprKind::EveryEarlier) && test.has(SymbolKind::Opaque)
                    : inputs.isData(test) &&
                          !test.has(Traits::coordinates() | Traits::of(SymbolKind::Counter)) &&
                          !test.has(Traits::of(Opacity::Loaded));
    });
    if (question.claim.has(SymbolKind::Opaque) || (!choice && tests == 0))
      continue;
    const std::optional<prover::Witness> witness = inspection.prover.ask(question).witness;
    if (!witness)
      continue;
    candidate.witness = *witness;
    candidate.doubts = doubtsOf(*witness);
    if (restsOnCaller(*witness))
      gradeParameters(inspection, candidate, extent);
    DataQuery query;
    if (!isFirm(candidate.doubts) || (choice && !pin(*choice, candidate.witness, query.hints)))
      continue;
    query.arrivals = {{inspection.thread(candidate.witness), access.range,
                       candidate.witness.valueOf(access.offset)}};
    if (inspection.findData(candidate.witness, query, path)) {
      candidate.doubts |= Doubt::ChosenData;
      return candidate;
    }
  }
  return std::nullopt;
}

} // namespace indexlint::analyses
