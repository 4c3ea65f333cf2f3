#include "checks/analyses/threads/Collisions.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

void report(Inspection &inspection, const Access &write, const Access &read,
            const analyses::Collision &collision) {
  const Launch &launch = inspection.launch;
  const Witness &witness = collision.witness;
  Finding &finding = inspection.report(
      {collision.doubts,
       write.range,
       text("'{0}' is written here and {1} by another thread with no barrier between",
            analyses::bufferName(launch, write),
            read.kind == AccessKind::Read ? "read" : "updated"),
       witness,
       write.path,
       {read.kind == AccessKind::Read ? Replay::Fault::Race : Replay::Fault::Overlap,
        {write.range, read.range},
        &write,
        std::nullopt}});
  Example &example = finding.witness;
  example.threads = {inspection.thread(witness), inspection.otherThread(witness)};
  inspection.note(finding, read.range,
                  text("{0}{1} {2}s {3} here while {4} writes it", analyses::withValues(example),
                       analyses::describe(example.threads[1], example), analyses::verbOf(read.kind),
                       analyses::elementName(launch, write, witness[write.offset]),
                       analyses::describe(example.threads[0], example)));
  inspection.noteCalls(finding, write);
  inspection.noteCalls(finding, read);
  inspection.help(finding, (&write < &read ? read : write).range,
                  "put __syncthreads() between the two, or __syncwarp() if one warp does both");
}

bool areInDifferentPhases(Inspection &inspection, const Access &a, const Access &b) {
  prover::NormalForm &form = inspection.prover.normalForm();
  const Expr first = a.phase[Scope::Block];
  const Expr second = b.phase[Scope::Block];
  if (intersect(form.range(first), form.range(second)).isEmpty())
    return true;
  return !first.has(Traits::perThread()) && !second.has(Traits::perThread()) &&
         form.rangeOf(form.polynomial(first) - form.polynomial(second)).isTrue();
}

/// Every thread stores the same value itself before it reads it.
bool isRepeatedByReader(Inspection &inspection, const Access &write, const Access &read) {
  const Expr path = inspection.pool.allOf(write.path);
  const prover::Question differs{analyses::mayStoreDifferently(inspection, write, write),
                                 {analyses::inSameBlock(inspection)}};
  return &write < &read && read.kind == AccessKind::Read &&
         !write.offset.has(SymbolKind::ThreadIdx) && !path.has(SymbolKind::ThreadIdx) &&
         inspection.prover.isImpossible(differs);
}

} // namespace

void checkSharedRace(Inspection &inspection) {
  // An atomic both reads and writes, and is safe only among atomics.
  const auto accessesBut = [&](AccessKind unwanted) {
    return analyses::distinctAccesses(inspection, [&](const Access &access) {
      return inspection.launch.bufferOf(access).space == MemorySpace::Shared &&
             access.kind != unwanted;
    });
  };
  const std::vector<const Access *> reads = accessesBut(AccessKind::Write);

  std::set<std::pair<SourceRange, uint32_t>> reported;
  for (const Access *write : accessesBut(AccessKind::Read)) {
    if (inspection.isOutOfWork())
      return;
    for (const Access *read : reads) {
      if (read->buffer != write->buffer || read->kind == write->kind ||
          areInDifferentPhases(inspection, *write, *read) ||
          reported.contains({write->range, read->range.line}))
        continue;
      const auto collision =
          analyses::findCollision(inspection, *write, *read, inspection.pool.boolean(true));
      if (!collision || isRepeatedByReader(inspection, *write, *read))
        continue;
      reported.emplace(write->range, read->range.line);
      // One missing barrier exposes every access on either side of it.
      Finding *earlier = inspection.findings.empty() ? nullptr : &inspection.findings.back();
      if (earlier == nullptr || earlier->rule != inspection.currentRule ||
          analyses::isFirmer(collision->doubts, earlier->doubts)) {
        report(inspection, *write, *read, *collision);
      } else if (analyses::isFirm(collision->doubts)) {
        inspection.note(*earlier, write->range, "this write races too");
        inspection.cover(*earlier, write->range,
                         text("a write to '{0}' races with another thread's read",
                              analyses::bufferName(inspection.launch, *write)));
        if (read->range.line != write->range.line)
          inspection.note(*earlier, read->range, "this read races too");
      }
    }
  }
}

} // namespace indexlint::rules
