#include "checks/analyses/policy/Ragged.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/UnsetReads.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {
namespace {

/// Of the reads of one buffer, since a run may show that the first are dropped.
constexpr unsigned kMostCandidates = 2;

/// A benchmark or a sketch may well run on whatever is there, and drop what comes out.
bool isResultWanted(const Launch &launch, const Access &read) {
  const bool isAddedTo = launch.writes(read.buffer);
  return launch.precedesReadBack || llvm::any_of(launch.accesses, [&](const Access &access) {
           const Buffer &buffer = launch.bufferOf(access);
           if (buffer.space != MemorySpace::Global)
             return false;
           return access.kind == AccessKind::Read ? isAddedTo && !buffer.isBlank()
                                                  : !buffer.bytes || buffer.isGiven;
         });
}

void report(Inspection &inspection, const Access &read, const Witness &witness) {
  const Launch &launch = inspection.launch;
  const Buffer &buffer = launch.bufferOf(read);
  const bool isShared = buffer.space == MemorySpace::Shared;
  const std::string name = analyses::bufferName(launch, read);
  Finding &finding = inspection.report(
      {analyses::doubtsOfPartBlock(inspection, witness)
           .with(isShared || isResultWanted(launch, read) ? Doubts() : Doubt::ResultMatters),
       read.range,
       text("a thread {0}s '{1}' where nothing has written it", analyses::verbOf(read.kind), name),
       witness,
       read.path,
       {Replay::Fault::UnsetRead, {read.range}, &read, std::nullopt}});
  // One forgotten step leaves all of a kernel's inputs unset.
  finding.cause = text("{0} {1} {2} {3}", finding.rule, finding.place.file, finding.kernel,
                       isShared ? buffer.name : "");
  Example &example = finding.witness;
  example.threads = {inspection.thread(witness)};
  const std::optional<Int> offset = witness.valueOf(read.offset);
  inspection.note(finding, read.range,
                  text("{0}{1} {2}s {3}", analyses::withValues(example),
                       analyses::describe(example.threads[0], example), analyses::verbOf(read.kind),
                       offset ? analyses::elementName(launch, read, *offset) : "an element of it"));
  inspection.noteCalls(finding, read);
  if (!isShared)
    inspection.note(finding, buffer.origin, "the allocation leaves it unset");
  inspection.help(
      finding, isShared ? read.range : launch.range,
      isShared ? "store a neutral value where there is no data, or read only what was written"
               : "clear it with cudaMemset, or copy its data in, before the launch");
}

} // namespace

void checkUninitializedRead(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  if (!launch.seesAllAccesses() || launch.writesThroughUnknownPointer())
    return;
  std::map<BufferId, std::set<SourceRange>> candidates;
  for (const Access *read : analyses::distinctAccesses(inspection, [&](const Access &access) {
         const Buffer &buffer = launch.bufferOf(access);
         return !access.overwrites() &&
                (buffer.space == MemorySpace::Shared ||
                 (buffer.background == Background::Unset &&
                  (inspection.wantsNotes() || isResultWanted(launch, access))));
       })) {
    std::set<SourceRange> &known = candidates[read->buffer];
    if (inspection.isOutOfWork())
      return;
    if (known.size() == kMostCandidates || known.contains(read->range))
      continue;
    if (const std::optional<Witness> witness = analyses::findUnsetRead(inspection, *read)) {
      known.insert(read->range);
      report(inspection, *read, *witness);
    }
  }
}

} // namespace indexlint::rules
