#include "checks/rules/Collisions.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

constexpr size_t kMostPartners = 16;

void report(Inspection &inspection, const Access &first, const Access &second,
            const Collision &collision) {
  const Launch &launch = inspection.launch;
  const Witness &witness = collision.witness;
  const bool updates = isUpdate(inspection, first) || isUpdate(inspection, second);
  Finding &finding = inspection.report(
      {collision.severity,
       second.range,
       text("two threads {0} the same element of '{1}' with nothing ordering them",
            updates ? "update" : "write", bufferName(launch, second)),
       witness,
       first.path,
       {Replay::Fault::Overlap, {first.range, second.range}, &first, std::nullopt}});
  Example &example = finding.witness;
  example.threads = {inspection.thread(witness), inspection.otherThread(witness)};
  inspection.note(finding, first.range,
                  text("{0}{1} and {2} both write {3}", withValues(example),
                       describe(example.threads[0], example), describe(example.threads[1], example),
                       elementName(launch, first, witness[first.offset])));
  inspection.noteCalls(finding, first);
  inspection.noteCalls(finding, second);
  inspection.help(finding, second.range,
                  updates ? "use an atomic, or give each thread an element of its own"
                          : "give each thread an element of its own, or let only one write");
}

} // namespace

void checkOverlappingWrites(Inspection &inspection) {
  const std::vector<const Access *> writes = distinctAccesses(
      inspection, [](const Access &access) { return access.kind == AccessKind::Write; });
  std::set<BufferId> reported;
  const auto check = [&](const Access &first, const Access &second) {
    if (reported.contains(first.buffer) || inspection.isOutOfWork())
      return;
    const std::optional<Collision> collision =
        findCollision(inspection, first, second, mayStoreDifferently(inspection, first, second));
    if (!collision)
      return;
    // Several arrays written through one wrong index are one finding.
    const auto earlier = llvm::find_if(inspection.findings, [&](const Finding &finding) {
      return finding.rule == inspection.currentRule && finding.severity >= collision->severity &&
             finding.witness.threads.back().threadIdx ==
                 inspection.otherThread(collision->witness).threadIdx;
    });
    if (earlier == inspection.findings.end()) {
      report(inspection, first, second, *collision);
    } else {
      const std::string name = bufferName(inspection.launch, second);
      inspection.note(*earlier, second.range, text("writes to '{0}' overlap too", name));
      if (collision->severity != Severity::Note)
        inspection.cover(*earlier, second.range,
                         text("two threads write the same element of '{0}'", name));
    }
    if (collision->severity != Severity::Note) {
      reported.insert(first.buffer);
      inspection.explained.insert(first.buffer);
    }
  };
  for (const Access *write : writes)
    check(*write, *write);
  for (const auto [position, first] : llvm::enumerate(writes)) {
    size_t partners = 0;
    for (const Access *second : llvm::drop_begin(writes, position + 1)) {
      if (second->buffer == first->buffer && ++partners <= kMostPartners)
        check(*first, *second);
    }
  }
}

} // namespace indexlint
