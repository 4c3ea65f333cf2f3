#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/ReportRace.h"
#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

bool areInDifferentPhases(Inspection &inspection, const Access &a, const Access &b) {
  prover::NormalForm &form = inspection.prover.normalForm();
  const Expr first = a.phase[Scope::Block];
  const Expr second = b.phase[Scope::Block];
  if (intersect(form.range(first), form.range(second)).isEmpty())
    return true;
  return !first.has(Traits::perThread()) && !second.has(Traits::perThread()) &&
         form.rangeOf(form.polynomial(first) - form.polynomial(second)).isTrue();
}

/// Only where it is known which tests part the block's threads, so that the barrier can avoid them.
void offerBarrier(const Inspection &inspection, Finding &finding, const Access &first,
                  const Access &second) {
  std::vector<SourceRange> partings;
  std::vector<Expr> tests = first.path;
  llvm::append_range(tests, second.path);
  for (const Expr test : conjunctsOf(tests)) {
    if (!test.has(Traits::of(SymbolKind::ThreadIdx) | Traits::of(SymbolKind::Opaque)))
      continue;
    const std::optional<Comparison> comparison = comparisonOf(test);
    if (!comparison || !comparison->place.isValid())
      return;
    partings.push_back(comparison->place);
  }
  if (first.calls.empty() && second.calls.empty())
    inspection.remedy(finding, Remedy::Kind::InsertBarrier, {first.range, second.range}, {},
                      partings);
}

} // namespace

void checkSharedRace(Inspection &inspection) {
  // An atomic both reads and writes, and is safe only among atomics.
  const auto accessesBut = [&](AccessKind unwanted) {
    return analyses::distinctAccesses(inspection, [&](const Access &access) {
      return inspection.launch.bufferOf(access).space == MemorySpace::Shared &&
             access.kind != unwanted && !access.polls();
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
      if (!collision || analyses::isRepeatedByReader(inspection, *write, *read))
        continue;
      reported.emplace(write->range, read->range.line);
      if (analyses::isFirm(collision->doubts))
        inspection.explained.insert(write->buffer);
      // One missing barrier exposes every access on either side of it.
      Finding *earlier = inspection.findings.empty() ? nullptr : &inspection.findings.back();
      if (earlier == nullptr || earlier->rule != inspection.currentRule ||
          analyses::isFirmer(collision->doubts, earlier->doubts)) {
        Finding &finding =
            analyses::reportRace(inspection, *write, *read, *collision, "no barrier between");
        const auto [first, second] = std::minmax(write, read);
        inspection.help(
            finding, second->range,
            "put __syncthreads() between the two, or __syncwarp() if one warp does both");
        offerBarrier(inspection, finding, *first, *second);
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
