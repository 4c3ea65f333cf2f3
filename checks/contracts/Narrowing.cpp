#include "checks/contracts/Narrowing.h"

#include "checks/analyses/inspection/Inspection.h"
#include "checks/analyses/inspection/Wording.h"
#include "checks/contracts/Handles.h"
#include "checks/contracts/Outputs.h"
#include "checks/contracts/ReportNarrowing.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

using analyses::text;
using Fault = Replay::Fault;

/// One of the old calls, made again.
class Retrial {
public:
  Retrial(const Entry &entry, const EntrySamples &before, const Sample &sample,
          prover::Witness sizes, llvm::ArrayRef<std::string> files, prover::Solver &solver,
          int64_t &workLeft)
      : entry(entry), before(before), sizes(std::move(sizes)), files(files), solver(solver),
        workLeft(workLeft), outputs(entry, before, sample) {}

  std::optional<Finding> run() {
    if (sizes.meets(entry.returning) == false)
      return std::nullopt;
    for (const Launch &launch : entry.launches) {
      const std::optional<bool> isMade = sizes.meets(launch.facts);
      if (isMade == false)
        continue;
      SampleRun trial(launch, sizes, workLeft);
      outputs.hasUnseenWrites |= !isMade || !trial.isKnown() || !launch.seesAllAccesses();
      if (!isMade || !trial.isKnown())
        continue;
      compared.insert(launch.chevrons);
      if (std::optional<Finding> finding = check(launch, trial))
        return finding;
    }
    for (const Launch &copy : entry.transfers)
      if (std::optional<Finding> finding = checkTransfer(copy))
        return finding;
    // Where it launches nothing, it has refused the call.
    if (workLeft <= 0 || (compared.empty() && !entry.launches.empty()))
      return std::nullopt;
    const std::optional<Outputs::Loss> loss = outputs.findLoss();
    return loss ? std::optional(reportLoss(*loss)) : std::nullopt;
  }

  std::optional<std::set<SourceRange>> &inDoubt() { return outputs.inDoubt; }

  /// The launches that the call is known to make.
  std::set<SourceRange> compared;

private:
  Finding report(const Launch &launch, SourceRange range, const std::string &change,
                 const std::string &event, const analyses::Expectation &expectation) {
    return reportNarrowing({entry, launch, sizes, files, solver}, range, change, event,
                           expectation);
  }

  Finding reportReach(const Launch &launch, const Access &access, const Footprint &old,
                      const std::pair<sweep::Touch, Int> &touch) {
    const auto &[place, data] = touch;
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      sizes.values[launch.threadIdx[axis]] = place.thread.threadIdx[axis];
      sizes.values[launch.blockIdx[axis]] = place.thread.blockIdx[axis];
    }
    const std::string name = analyses::bufferName(launch, access);
    const Example shape{
        analyses::valuesOf(launch.grid, sizes), analyses::valuesOf(launch.block, sizes), {}, {}};
    const llvm::StringRef verb = analyses::verbOf(access.kind);
    Finding finding = report(
        launch, access.range,
        text("{0}s {1} what '{2}' needed of '{3}'", verb, place.offset < 0 ? "before" : "past",
             entry.function->name, name),
        text("{0}it needed {1}[{2}, {3}) before; now {4} {5}s {1}[{6}]",
             access.offset.has(SymbolKind::Opaque) ? text("and {0} for an index in memory, ", data)
                                                   : "",
             name, old.reach.begin / access.width, old.reach.end / access.width,
             analyses::describe(place.thread, shape), verb,
             floorDivide(place.offset, access.width)),
        {Fault::OutOfBounds, {access.range}, &access, place.offset});
    finding.witness.threads = {place.thread};
    if (finding.replay.buffer) {
      Replay::Buffer &buffer = finding.replay.buffers[*finding.replay.buffer];
      buffer.bytes = old.reach.end;
      buffer.sizing = Replay::Sizing::Allocated;
    }
    return finding;
  }

  std::optional<Finding> check(const Launch &launch, SampleRun &trial) {
    if (const std::string refusal = trial.refusal(); !refusal.empty())
      return report(launch, launch.range,
                    text("makes a launch of '{0}' fail", entry.function->name),
                    text("the call went well before; now {0}", refusal),
                    {Fault::RefusedLaunch, {}, nullptr, std::nullopt});
    for (const Access &access : launch.accesses) {
      outputs.add(launch, trial, access);
      const Footprint *old = outputs.footprintOf(launch, access.buffer);
      if (old == nullptr || workLeft <= 0)
        continue;
      const SampleRun::Extent extent = trial.extentOf(access);
      if (extent.overflows && old->reach.end != INT64_MAX)
        return report(launch, access.range,
                      text("makes an index of '{0}' overflow", entry.function->name),
                      "it fitted its type before, and now it does not",
                      {Fault::OutOfBounds, {access.range}, &access, std::nullopt});
      if (extent.highest &&
          extent.highest->first.offset + access.width > endOf(launch.bufferOf(access), *old))
        return reportReach(launch, access, *old, *extent.highest);
      if (extent.lowest && extent.lowest->first.offset < old->reach.begin)
        return reportReach(launch, access, *old, *extent.lowest);
    }
    return std::nullopt;
  }

  /// A tensor holds its own sizes, whatever was needed of it.
  Int endOf(const Buffer &buffer, const Footprint &old) const {
    return std::max<Int>(old.reach.end, buffer.bytes ? sizes[*buffer.bytes] : 0);
  }

  std::optional<Finding> checkTransfer(const Launch &copy) {
    const std::optional<bool> isMade = sizes.meets(copy.facts);
    if (isMade == false)
      return std::nullopt;
    const std::optional<ByteRange> bytes = isMade ? bytesOf(copy, sizes) : std::nullopt;
    outputs.add(copy, bytes);
    const Buffer &buffer = copy.buffers.at(copy.transfer.buffer);
    const Footprint *old = outputs.footprintOf(copy, copy.transfer.buffer);
    if (old == nullptr || !bytes || bytes->begin == bytes->end ||
        (bytes->begin >= old->reach.begin && bytes->end <= endOf(buffer, *old)))
      return std::nullopt;
    const llvm::StringRef verb = copy.transfer.isWrite ? "writes" : "reads";
    Finding finding = report(copy, copy.range,
                             text("{0} {1} what '{2}' needed of '{3}'", verb,
                                  bytes->begin < old->reach.begin ? "before" : "past",
                                  entry.function->name, buffer.name),
                             text("it needed bytes [{0}, {1}) before; now this call {2} [{3}, {4})",
                                  old->reach.begin, old->reach.end, verb, bytes->begin, bytes->end),
                             {Fault::CopyOverrun, {}, nullptr, std::nullopt});
    if (finding.replay.buffer)
      finding.replay.buffers[*finding.replay.buffer].bytes = old->reach.end;
    return finding;
  }

  Finding reportLoss(const Outputs::Loss &loss) {
    const std::string &function = entry.function->name;
    if (loss.write != nullptr && !loss.wasSet) {
      const std::string name = analyses::bufferName(*loss.launch, *loss.write);
      return report(*loss.launch, loss.write->range,
                    text("leaves part of '{0}' unwritten that '{1}' wrote", name, function),
                    text("{0}[{1}] was written before; now no thread writes it", name,
                         loss.offset / loss.write->width),
                    {Fault::Unwritten, {loss.write->range}, loss.write, loss.offset});
    }
    // What is missing has no place, and there may be no launch to speak of.
    const std::string name = nameOf(entry, before.buffers[loss.old->buffer]);
    Finding finding;
    finding.rule = "narrowed-contract";
    analyses::addDoubts(finding, Doubt::OldCall);
    finding.message = text(loss.wasSet ? "this change leaves '{0}' unset where '{1}' set it"
                                       : "this change leaves '{0}' unwritten where '{1}' wrote it",
                           name, function);
    finding.kernel = function;
    finding.place = finding.replay.launch = placeOf(entry.function->range, files);
    finding.witness.values = analyses::namedValuesIn(sizesOf(entry).getArrayRef(), sizes);
    finding.related.push_back(
        {finding.place,
         text("{0}{1}[{2}] was {3} before, and now it is not",
              analyses::withValues(finding.witness), name, loss.offset / loss.old->elementBytes,
              loss.wasSet ? "set by a memset or a copy" : "written")});
    addNarrowingHelp(finding, entry, files);
    return finding;
  }

  const Entry &entry;
  const EntrySamples &before;
  prover::Witness sizes;
  llvm::ArrayRef<std::string> files;
  prover::Solver &solver;
  int64_t &workLeft;
  Outputs outputs;
};

} // namespace

EntryVerdict compare(const Entry &entry, const EntrySamples &before,
                     llvm::ArrayRef<std::string> files, prover::Solver &solver, int64_t &workLeft) {
  if (!takesSameCalls(*entry.function, before))
    return {std::nullopt, "has other parameters now"};
  std::vector<std::pair<Expr, uint32_t>> positions;
  for (const Expr size : sizesOf(entry))
    if (const std::optional<uint32_t> position = find(before.sizes, handleOf(entry, size)))
      positions.emplace_back(size, *position);
  std::set<SourceRange> compared;
  std::optional<std::set<SourceRange>> inDoubt;
  for (const Sample &sample : before.samples) {
    prover::Witness sizes;
    for (const auto &[size, position] : positions)
      if (size.range().contains(sample.values[position]))
        sizes.values[size] = sample.values[position];
    if (workLeft <= 0)
      break;
    Retrial retrial(entry, before, sample, std::move(sizes), files, solver, workLeft);
    if (std::optional<Finding> finding = retrial.run()) {
      finding->launchesBefore = sample.launches;
      return {std::move(finding), ""};
    }
    compared.merge(retrial.compared);
    if (std::optional<std::set<SourceRange>> &more = retrial.inDoubt())
      (inDoubt ? *inDoubt : inDoubt.emplace()).merge(*more);
  }
  if (workLeft <= 0)
    return {std::nullopt, "exceeds the limit on work"};
  if (!entry.isWhole)
    return {std::nullopt, "has launches that were not analysed", compared};
  if (inDoubt)
    return {std::nullopt, "writes in ways that are not followed, and may leave out what it wrote",
            compared, inDoubt};
  if (compared.empty() && !entry.launches.empty())
    return {std::nullopt, "has no launch that is known to have gone well"};
  const bool isAllCompared = llvm::all_of(
      entry.launches, [&](const Launch &launch) { return compared.contains(launch.chevrons); });
  return {std::nullopt, isAllCompared ? "" : "has launches that none of the old calls makes",
          compared};
}

} // namespace indexlint::contracts
