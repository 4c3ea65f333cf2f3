#include "checks/analyses/bounds/Alignment.h"
#include "checks/analyses/policy/Blame.h"
#include "checks/analyses/policy/Ragged.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {
namespace {

/// Where no allocation is in sight, a caller may have moved the pointer to make up for the offset.
bool mayBeMadeUpFor(Inspection &inspection, const Access &access, const Witness &witness) {
  if (inspection.launch.bufferOf(access).bytes)
    return false;
  prover::Question differs{
      !equal(access.offset % access.alignment, witness[access.offset % access.alignment]),
      access.path};
  llvm::append_range(differs.conditions, witness.pinnedSizes());
  return !inspection.prover.findWitness(differs);
}

/// A caller's size in a stride that is odd in the witness.
std::optional<Expr> oddSizeIn(Inspection &inspection, const Access &access,
                              const Witness &witness) {
  prover::NormalForm &form = inspection.prover.normalForm();
  for (const auto &[sizes, multiple] :
       analyses::alignedStridesOf(form, form.polynomial(access.offset), access.alignment))
    if (const std::optional<Expr> stride = form.expressionOf(sizes, access.offset.pool());
        stride && analyses::mayObeyContract(*stride) && witness[*stride] % multiple != 0)
      return analyses::callersSizesIn(*stride).front();
  return std::nullopt;
}

} // namespace

void checkMisalignedAccess(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  const std::vector<Expr> ragged = analyses::sizesWithTail(inspection);
  for (const Access *access : analyses::distinctAccesses(inspection, [&](const Access &each) {
         return each.alignment > 1 && !each.offset.has(SymbolKind::Opaque) &&
                (inspection.wantsNotes() || !analyses::mayObeyContract(each.offset) ||
                 launch.bufferOf(each).bytes || !ragged.empty()) &&
                !analyses::isPlainlyAligned(inspection.prover.normalForm(), each);
       })) {
    if (!inspection.mayAsk(access->range, launch.range))
      continue;
    const prover::Question question{!equal(access->offset % access->alignment, 0), access->path};
    const std::optional<Witness> witness =
        inspection.prover
            .ask(ragged.empty() ? analyses::sparingCallers(inspection, question) : question)
            .witness;
    if (!witness)
      continue;
    std::vector<Expr> allowed = ragged;
    allowed.push_back(launch.grid.volume());
    const std::string name = analyses::bufferName(launch, *access);
    // A run demands only what every GPU does.
    const Replay::Fault fault = (*witness)[access->offset] % kWidestCommonAccess != 0
                                    ? Replay::Fault::Misaligned
                                    : Replay::Fault::None;
    Finding &finding = inspection.report(
        {analyses::doubtsAllowing(*witness, ragged.empty() ? ragged : allowed)
             .with(mayBeMadeUpFor(inspection, *access, *witness) ? Doubt::UnseenCaller : Doubts()),
         access->range,
         text("this {0} of '{1}' must be aligned to {2} bytes, and is not",
              analyses::verbOf(access->kind), name, access->alignment),
         *witness,
         {access->offset},
         {fault, {access->range}, access, std::nullopt}});
    Example &example = finding.witness;
    example.threads = {inspection.thread(*witness)};
    inspection.note(
        finding, access->range,
        text("{0}{1} {2}s {3} bytes at byte {4} of the buffer", analyses::withValues(example),
             analyses::describe(example.threads[0], example), analyses::verbOf(access->kind),
             access->width, (*witness)[access->offset]));
    inspection.noteCalls(finding, *access);
    inspection.help(finding, access->range,
                    text("round each row or slice up to {0} bytes, or test the address and fall "
                         "back to narrow accesses",
                         access->alignment));
    if (const std::optional<Expr> size = oddSizeIn(inspection, *access, *witness);
        size && !analyses::isFirm(finding.doubts))
      inspection.brokenContracts.insert_or_assign(&finding, *size);
    // One odd size misaligns every buffer that is laid out by it.
    return;
  }
}

} // namespace indexlint::rules
