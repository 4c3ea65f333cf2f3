#include "checks/analyses/bounds/ReportOverruns.h"

#include "checks/analyses/bounds/Bounds.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

std::string whereTo(const Launch &launch, const Overrun &overrun) {
  return text("{0} of '{1}'", overrun.isBeforeStart ? "before the start" : "past the end",
              bufferName(launch, *overrun.access));
}

std::string headline(Inspection &inspection, const Overrun &overrun) {
  const llvm::StringRef verb = verbOf(overrun.access->kind);
  const std::optional<Int> count =
      inspection.launch.isAssumed
          ? std::nullopt
          : inspection.prover.countThreads(overrun.question, overrun.witness);
  if (count && *count > 1)
    return text("{0} threads {1} {2}", *count, verb, whereTo(inspection.launch, overrun));
  return text("{0} thread {1}s {2}", count == 1 ? "1" : "a", verb,
              whereTo(inspection.launch, overrun));
}

void noteSize(Inspection &inspection, Finding &finding, const Overrun &overrun) {
  const Access &access = *overrun.access;
  const Buffer &buffer = inspection.launch.bufferOf(access);
  const std::string name = bufferName(inspection.launch, access);
  if (overrun.inferredExtent) {
    inspection.note(finding, inspection.launch.gridRange,
                    text("no allocation of '{0}' is in sight; its extent is inferred from the {1} "
                         "that the grid is rounded up from",
                         name, overrun.witness[*overrun.inferredExtent]));
    return;
  }
  const std::optional<Int> bytes =
      buffer.bytes ? overrun.witness.valueOf(*buffer.bytes) : std::nullopt;
  if (!bytes)
    return;
  const std::string size =
      *bytes % access.width == 0 && access.width > 1
          ? text("{0} of {1} bytes", counted(*bytes / access.width, "element"), access.width)
          : counted(*bytes, "byte");
  inspection.note(finding, buffer.origin,
                  buffer.isDynamicShared
                      ? text("the launch gives '{0}' {1} of dynamic shared memory", name,
                             counted(*bytes, "byte"))
                      : text("'{0}' holds {1}", name, size));
}

} // namespace

void reportOverruns(Inspection &inspection, OverrunCause cause,
                    llvm::function_ref<void(Finding &, const Overrun &)> advise) {
  const Launch &launch = inspection.launch;
  for (const std::vector<Overrun> &group : boundsOf(inspection).causes) {
    const Overrun &first = group.front();
    const Access &access = *first.access;
    if (first.cause != cause || inspection.hasOverflowed)
      continue;
    Expectation expectation{Replay::Fault::OutOfBounds, {}, &access, std::nullopt};
    for (const Overrun &each : group) {
      expectation.sites.push_back(each.access->range);
      if (isFirm(first.doubts))
        inspection.explained.insert(each.access->buffer);
    }
    const Expr limit =
        first.inferredExtent.value_or(launch.bufferOf(access).bytes.value_or(access.offset));
    Finding &finding = inspection.report({first.doubts,
                                          access.range,
                                          headline(inspection, first),
                                          first.witness,
                                          {limit, first.question.claim},
                                          expectation});
    finding.witness.threads = {inspection.thread(first.witness)};
    // The guard belongs in the kernel, whichever helpers its instantiations hand the index to.
    if (first.inferredExtent && !access.calls.empty())
      finding.cause = text("{0} {1} {2}", finding.rule, finding.kernel, access.calls.front().line);
    noteSize(inspection, finding, first);
    const std::optional<Int> offset = first.witness.valueOf(access.offset);
    inspection.note(finding, access.range,
                    text("{0}{1} {2}s {3}", withValues(finding.witness),
                         describe(finding.witness.threads.front(), finding.witness),
                         verbOf(access.kind),
                         offset ? elementName(launch, access, *offset) : "beyond that extent"));
    inspection.noteCalls(finding, access);
    for (const Overrun &other : llvm::drop_begin(group)) {
      inspection.note(finding, other.access->range,
                      text("also {0}s {1}", verbOf(other.access->kind), whereTo(launch, other)));
      inspection.noteCalls(finding, *other.access);
      inspection.cover(
          finding, other.access->range,
          text("a thread {0}s {1}", verbOf(other.access->kind), whereTo(launch, other)));
    }
    advise(finding, first);
  }
}

} // namespace indexlint::analyses
