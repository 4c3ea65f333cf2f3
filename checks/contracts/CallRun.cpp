#include "checks/contracts/CallRun.h"

#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/contracts/Handles.h"
#include "checks/execute/Capture.h"
#include "checks/execute/search/ReportFault.h"
#include "checks/model/symbolic/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

using execute::Word;

constexpr int64_t kStepsOfLaunch = 2'000'000;
constexpr int64_t kLargestDatum = 63;

void add(std::vector<ByteRange> &ranges, ByteRange bytes) {
  if (!ranges.empty() && bytes.begin >= ranges.back().begin && bytes.begin <= ranges.back().end)
    ranges.back().end = std::max(ranges.back().end, bytes.end);
  else
    ranges.push_back(bytes);
}

/// The old code had the same data, but only a race does not follow from what those mean.
bool isOwn(const execute::ProgramRun::Seen &seen) {
  const execute::Fault &fault = seen.fault;
  if (fault.kind == Replay::Fault::Race || fault.kind == Replay::Fault::Overlap)
    return !fault.isOnlyStale;
  return ((fault.marks | seen.ways) & execute::kMadeUp) == 0 &&
         (fault.kind != Replay::Fault::UnsetRead || fault.allocation.space == MemorySpace::Shared);
}

} // namespace

CallRun::CallRun(const Entry &entry, const prover::Witness &sizes, int64_t slope,
                 execute::CodeTable &table, int64_t &stepsLeft)
    : entry(entry), sizes(sizes), table(table) {
  trace.slope = slope;
  trace.isWhole = entry.isWhole && unseenWritersOf(entry) == 0 && entry.storedByHost.empty();
  if (sizes.meets(entry.returning) == false)
    return;
  std::set<std::pair<SourceRange, std::vector<SourceRange>>> taken;
  for (const Launch &launch : entry.launches) {
    const std::optional<bool> isMade = sizes.meets(launch.facts);
    // Of those that unknown tests pick from, one stands for all.
    if (isMade == false || !taken.emplace(launch.chevrons, launch.calls).second)
      continue;
    if (isMade && stepsLeft > 0 && sizes.valueOf(launch.grid.volume() * launch.block.volume()) &&
        !launch.kernel->block &&
        !refusalOf(launch, [&](Expr value) { return sizes.valueOf(value); }))
      run(launch, stepsLeft);
    else
      trace.hasEnded = trace.hasAllBlocks = false;
  }
  for (const Launch &copy : entry.transfers)
    trace.touches[positionOf({&copy, copy.transfer.buffer, copy.range, {}, {}})].isOpen = true;
  for (Touches &touches : trace.touches)
    for (auto *ranges :
         {&touches.read, &touches.written, &touches.surelyRead, &touches.surelyWritten})
      normalise(*ranges);
}

void CallRun::addData(const Launch &launch, Replay &replay) const {
  const auto &[chosen, regions] = data.at(&launch);
  execute::addChosenData(chosen, regions, replay);
}

size_t CallRun::positionOf(const Event &first) {
  const auto [known, isNew] = positions.try_emplace(first.buffer, trace.touches.size());
  if (isNew) {
    const Buffer &buffer = first.launch->buffers.at(first.buffer);
    Touches &touches = trace.touches.emplace_back(handleOf(entry, *first.launch, first.buffer));
    touches.elementBytes = static_cast<int64_t>(
        buffer.elementBytes.value_or(std::max<int64_t>(first.bytes.end - first.bytes.begin, 1)));
    if (buffer.bytes && !buffer.isGiven)
      touches.ownBytes = static_cast<int64_t>(sizes[*buffer.bytes]);
    landmarks.push_back({first, first});
  }
  return known->second;
}

void CallRun::note(const Event &event, size_t position, bool isSure) {
  Touches &touches = trace.touches[position];
  const bool isRead = event.kind == AccessKind::Read;
  add(isRead ? touches.read : touches.written, event.bytes);
  if (isSure)
    add(isRead ? touches.surelyRead : touches.surelyWritten, event.bytes);
  Landmarks &marks = landmarks[position];
  (isRead ? marks.read : marks.write) = event;
  if (event.bytes.begin < marks.lowest.bytes.begin)
    marks.lowest = event;
  if (event.bytes.end > marks.highest.bytes.end)
    marks.highest = event;
}

void CallRun::run(const Launch &launch, int64_t &stepsLeft) {
  const llvm::ArrayRef<std::string> files = table.linker.files();
  const int64_t slope = trace.slope;
  const execute::Start start{
      .routine = {launch.kernel, launch.kernelUnitIndex},
      .steps = std::min(stepsLeft, kStepsOfLaunch),
      .choices = execute::Choices{.data =
                                      [slope](const execute::Choices::Element &element) {
                                        return element.type.isFloat()
                                                   ? execute::kUnknownWord
                                                   : execute::risingData(element, slope,
                                                                         kLargestDatum);
                                      }},
      .launch = execute::FixedLaunch(launch, files, sizes)};
  const std::map<execute::LaunchSite, std::set<Triple>> noBlocks;
  execute::ProgramRun run(table, start, kUsualGpuBytes, noBlocks);
  const std::vector<BufferId> buffers = analyses::replayedBuffersOf(launch);
  run.machine.tracer = [&](const execute::Thread &thread, const Node &site, Word address,
                           uint64_t bytes, AccessKind kind) {
    const auto region = llvm::find(run.buffers, execute::regionOf(address.bits));
    trace.isWhole &= (address.marks & execute::kUnknown) == 0;
    if (region == run.buffers.end() || (address.marks & execute::kUnknown) != 0)
      return;
    const int64_t offset = execute::offsetOf(address.bits);
    const Event event{&launch,
                      buffers[region - run.buffers.begin()],
                      site.range,
                      thread.id(),
                      {offset, offset + static_cast<int64_t>(bytes)},
                      kind,
                      (address.marks & execute::kMadeUp) != 0};
    const size_t position = positionOf(event);
    // Which thread draws which ticket is open.
    if (address.isKnown() && ((address.marks | thread.way) & execute::kPolled) == 0)
      note(event, position, !thread.isInDoubt());
    else
      trace.touches[position].isOpen = true;
  };
  run.run();
  stepsLeft -= run.steps();
  data[&launch] = {std::move(run.machine.chosenElements), run.buffers};
  const execute::ProgramRun::Tally &tally = run.tallies.begin()->second;
  llvm::append_values(trace.shapes, start.launch->replay.grid, start.launch->replay.block);
  trace.hasEnded &= tally.endedRuns != 0;
  trace.hasAllBlocks &= !tally.isSampled;
  trace.isWhole &= launch.seesAllAccesses() && !launch.doubts.has(Doubt::HostBranch);
  if (tally.endedRuns != 0)
    launches.insert(launch.chevrons);
  for (const execute::ProgramRun::Seen &seen : run.seen) {
    trace.faults.push_back(execute::ruleOf(seen).str());
    if (!isOwn(seen))
      continue;
    Finding &finding = faults.emplace_back(&launch, execute::reportFault(seen, files)).second;
    finding.replay = start.launch->replay;
    addData(launch, finding.replay);
    execute::aimAt(seen.fault, run.buffers, files, finding.replay);
  }
}

} // namespace indexlint::contracts
