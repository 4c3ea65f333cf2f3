#include "checks/analyses/threads/ReportRace.h"

#include "checks/analyses/inspection/Wording.h"

namespace indexlint::analyses {

Finding &reportRace(Inspection &inspection, const Access &write, const Access &read,
                    const Collision &collision, llvm::StringRef lack) {
  const Launch &launch = inspection.launch;
  const prover::Witness &witness = collision.witness;
  Finding &finding = inspection.report(
      {collision.doubts,
       write.range,
       text("'{0}' is written here and {1} by another thread with {2}", bufferName(launch, write),
            read.kind == AccessKind::Read ? "read" : "updated", lack),
       witness,
       write.path,
       {read.kind == AccessKind::Read ? Replay::Fault::Race : Replay::Fault::Overlap,
        {write.range, read.range},
        &write,
        std::nullopt}});
  Example &example = finding.witness;
  example.threads = {inspection.thread(witness), inspection.otherThread(witness)};
  inspection.note(finding, read.range,
                  text("{0}{1} {2}s {3} here while {4} writes it", withValues(example),
                       describe(example.threads[1], example), verbOf(read.kind),
                       elementName(launch, write, witness[write.offset]),
                       describe(example.threads[0], example)));
  inspection.noteCalls(finding, write);
  inspection.noteCalls(finding, read);
  return finding;
}

} // namespace indexlint::analyses
