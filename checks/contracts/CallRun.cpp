#include "checks/contracts/CallRun.h"

#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/contracts/Handles.h"
#include "checks/execute/Capture.h"
#include "checks/execute/search/ReportFault.h"
#include "checks/execute/search/SampleSizes.h"
#include "checks/model/symbolic/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

using execute::Word;

constexpr int64_t kStepsOfLaunch = 2'000'000;

void add(std::vector<ByteRange> &ranges, ByteRange bytes) {
  if (!ranges.empty() && bytes.begin >= ranges.back().begin && bytes.begin <= ranges.back().end)
    ranges.back().end = std::max(ranges.back().end, bytes.end);
  else
    ranges.push_back(bytes);
}

/// The old code had the same data, but only a race does not follow from what those mean.
bool isOwn(const execute::ProgramRun::Seen &seen) {
  const execute::Fault &fault = seen.fault;
  if (fault.isRace())
    return !fault.isOnlyStale;
  return ((fault.marks | seen.ways) & execute::kMadeUp) == 0 &&
         (fault.kind != Replay::Fault::UnsetRead || fault.allocation.space == MemorySpace::Shared);
}

} // namespace

CallRun::CallRun(const Entry &entry, const prover::Witness &sizes, Trace call,
                 execute::CodeTable &table, int64_t &stepsLeft)
    : trace(std::move(call)), entry(entry), sizes(sizes), table(table) {
  const bool isWholeCall = trace.onlyKernel.empty();
  trace.isWhole =
      !isWholeCall || (entry.isWhole && unseenWritersOf(entry) == 0 && entry.storedByHost.empty());
  if (sizes.meets(entry.returning) == false)
    return;
  // Of the instantiations that unknown tests pick from, one stands for all.
  std::vector<const Launch *> made;
  for (const Launch &launch : entry.launches) {
    if ((!isWholeCall && launch.kernel->name != trace.onlyKernel) ||
        sizes.meets(launch.facts) == false)
      continue;
    const auto same = llvm::find_if(made, [&](const Launch *each) {
      return each->range == launch.range && each->kernel->range == launch.kernel->range &&
             (each->kernel != launch.kernel || each->calls == launch.calls);
    });
    if (same == made.end())
      made.push_back(&launch);
    else if (execute::isPlainer(*launch.kernel, *(*same)->kernel))
      *same = &launch;
  }
  for (const Launch *launch : made)
    if (sizes.meets(launch->facts) && stepsLeft > 0 &&
        sizes.valueOf(launch->grid.volume() * launch->block.volume()) && !launch->kernel->block &&
        !refusalOf(*launch, [&](Expr value) { return sizes.valueOf(value); }))
      run(*launch, stepsLeft);
    else
      leaveOpen(*launch);
  for (const Launch &copy :
       isWholeCall ? llvm::ArrayRef(entry.transfers) : llvm::ArrayRef<Launch>())
    trace.touches[positionOf({&copy, copy.transfer.buffer, copy.range, {}, {}})].isOpen = true;
  for (Touches &touches : trace.touches)
    for (auto *ranges :
         {&touches.read, &touches.written, &touches.surelyRead, &touches.surelyWritten})
      touches.isOpen ? ranges->clear() : normalise(*ranges);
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

void CallRun::leaveOpen(const Launch &launch) {
  trace.isWhole &= launch.seesAllAccesses();
  for (const Access &access : launch.accesses)
    if (launch.bufferOf(access).space == MemorySpace::Global)
      trace.touches[positionOf({&launch, access.buffer, access.range, {}, {0, access.width}})]
          .isOpen = true;
}

void CallRun::note(const Event &event, size_t position) {
  Touches &touches = trace.touches[position];
  const bool isRead = event.kind == AccessKind::Read;
  add(isRead ? touches.read : touches.written, event.bytes);
  if (event.isSure)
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
  const Ramp ramp = trace.ramp;
  const execute::Start start{
      .routine = {launch.kernel, launch.kernelUnitIndex},
      .steps = std::min(stepsLeft, kStepsOfLaunch),
      .choices = execute::Choices{.data =
                                      [ramp](const execute::Choices::Element &element) {
                                        return element.type.isFloat()
                                                   ? execute::kUnknownWord
                                                   : execute::risingData(element, ramp.slope,
                                                                         ramp.most);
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
                      (address.marks & execute::kMadeUp) != 0,
                      !thread.isInDoubt()};
    const size_t position = positionOf(event);
    if (address.isKnown() && (address.marks & execute::kWrapped) != 0 &&
        !std::exchange(trace.hasWrapped, true))
      wrap = event;
    if (address.isKnown())
      trace.furthest = std::max(trace.furthest, offset / static_cast<int64_t>(bytes));
    // Which thread draws which ticket is open.
    if (address.isKnown() && ((address.marks | thread.way) & execute::kPolled) == 0)
      note(event, position);
    else
      trace.touches[position].isOpen = true;
  };
  run.run();
  stepsLeft -= run.steps();
  data[&launch] = {std::move(run.machine.chosenElements), run.buffers};
  const execute::ProgramRun::Tally &tally = run.tallies.begin()->second;
  llvm::append_values(trace.shapes, start.launch->replay.grid, start.launch->replay.block);
  if (tally.isSampled)
    leaveOpen(launch);
  trace.isWhole &= launch.seesAllAccesses() && !launch.doubts.has(Doubt::HostBranch);
  if (tally.endedRuns != 0) {
    launches.insert(launch.chevrons);
    trace.ended.push_back(launch.kernel->name);
  }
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
