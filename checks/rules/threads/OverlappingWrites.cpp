#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/Shortfalls.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

constexpr size_t kMostPartners = 16;

void report(Inspection &inspection, const Access &first, const Access &second,
            const analyses::Collision &collision) {
  const Launch &launch = inspection.launch;
  const Witness &witness = collision.witness;
  const bool updates =
      analyses::isUpdate(inspection, first) || analyses::isUpdate(inspection, second);
  Finding &finding = inspection.report(
      {collision.doubts,
       second.range,
       text("two threads {0} the same element of '{1}' with nothing ordering them",
            updates ? "update" : "write", analyses::bufferName(launch, second)),
       witness,
       first.path,
       {Replay::Fault::Overlap, {first.range, second.range}, &first, std::nullopt}});
  Example &example = finding.witness;
  example.threads = {inspection.thread(witness), inspection.otherThread(witness)};
  inspection.note(finding, first.range,
                  text("{0}{1} and {2} both write {3}", analyses::withValues(example),
                       analyses::describe(example.threads[0], example),
                       analyses::describe(example.threads[1], example),
                       witness.valueOf(first.offset)
                           ? analyses::elementName(launch, first, witness[first.offset])
                           : "one element"));
  inspection.noteCalls(finding, first);
  inspection.noteCalls(finding, second);
  inspection.help(finding, second.range,
                  updates ? "use an atomic, or give each thread an element of its own"
                          : "give each thread an element of its own, or let only one write");
}

} // namespace

void checkOverlappingWrites(Inspection &inspection) {
  const std::vector<const Access *> writes = analyses::distinctAccesses(
      inspection, [](const Access &access) { return access.kind == AccessKind::Write; });
  std::set<BufferId> reported;
  const auto check = [&](const Access &first, const Access &second) {
    if (reported.contains(first.buffer) || inspection.isOutOfWork())
      return;
    std::optional<analyses::Collision> collision = analyses::findCollision(
        inspection, first, second, analyses::mayStoreDifferently(inspection, first, second));
    if (!collision && &first == &second)
      collision = analyses::findCrowding(inspection, first);
    if (!collision)
      return;
    // Several arrays written through one wrong index are one finding.
    const auto earlier = llvm::find_if(inspection.findings, [&](const Finding &finding) {
      return finding.rule == inspection.currentRule &&
             !analyses::isFirmer(collision->doubts, finding.doubts) &&
             finding.witness.threads.back().threadIdx ==
                 inspection.otherThread(collision->witness).threadIdx;
    });
    if (earlier == inspection.findings.end()) {
      report(inspection, first, second, *collision);
    } else {
      const std::string name = analyses::bufferName(inspection.launch, second);
      inspection.note(*earlier, second.range, text("writes to '{0}' overlap too", name));
      if (analyses::isFirm(collision->doubts))
        inspection.cover(*earlier, second.range,
                         text("two threads write the same element of '{0}'", name));
    }
    if (analyses::isFirm(collision->doubts)) {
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
  inspection.settle();
  if (reported.empty() && !inspection.launch.is(LaunchKind::Assumed))
    analyses::reportShortStride(
        inspection, [](const Access &access) { return access.kind == AccessKind::Write; });
}

} // namespace indexlint::rules
