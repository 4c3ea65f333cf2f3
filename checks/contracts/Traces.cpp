#include "checks/contracts/Traces.h"

#include "checks/analyses/alone/Cut.h"
#include "checks/analyses/inspection/Wording.h"
#include "checks/contracts/CallRun.h"
#include "checks/contracts/Handles.h"
#include "checks/contracts/ReportNarrowing.h"
#include "checks/execute/search/SampleSizes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace indexlint::contracts {
namespace {

using analyses::text;
using execute::SizePlan;

constexpr int64_t kStepsPerEntry = 40'000'000;
constexpr size_t kMostLaunchesTraced = 32;
constexpr Int kUsualSize = 3;
/// Times an index from memory, it passes 32 bits.
constexpr Int kHugeSize = Int{1} << 26;

constexpr Ramp kShortRows{6, 63};
constexpr Ramp kEqualNeighbours{1, 63};
constexpr Ramp kUnbounded{6, INT16_MAX};
constexpr std::pair<SizePlan, Ramp> kCalls[] = {{SizePlan::Small, kShortRows},
                                                {SizePlan::Ragged, kEqualNeighbours},
                                                {SizePlan::Round, kEqualNeighbours},
                                                {SizePlan::ManyBlocks, kShortRows}};

int64_t bytesIn(llvm::ArrayRef<ByteRange> ranges) {
  int64_t bytes = 0;
  for (const ByteRange range : ranges)
    bytes += range.end - range.begin;
  return bytes;
}

/// Whether it is a product of some of the call's sizes, as a whole array's length is. Any other
/// count may hold an overrun, which a fix is right to end.
bool isTidy(int64_t count, llvm::ArrayRef<int64_t> sizes) {
  return !sizes.empty() && count > 1 &&
         (count == sizes[0] || isTidy(count, sizes.drop_front()) ||
          (sizes[0] > 1 && count % sizes[0] == 0 && isTidy(count / sizes[0], sizes.drop_front())));
}

/// The sizes that an index from memory is multiplied by.
ExprSet stridesOfData(const Launch &launch) {
  ExprSet strides;
  for (const Access &access : launch.accesses)
    walk(access.offset, [&](Expr node) {
      for (unsigned side = 0; side < 2 && node.is(Operator::Multiply); ++side)
        if (node.operand(side).has(Traits::of(Opacity::Loaded)))
          strides.insert_range(symbolsOf(node.operand(1 - side), Traits::sizes()));
      return node.has(Traits::of(Opacity::Loaded)) && !node.is(ExprKind::Symbol);
    });
  return strides;
}

ByteRange extentOf(const Touches &touches) {
  std::vector<ByteRange> all = touches.read;
  llvm::append_range(all, touches.written);
  normalise(all);
  return all.empty() ? ByteRange()
                     : ByteRange{std::min<int64_t>(all.front().begin, 0), all.back().end};
}

class TraceComparison {
public:
  TraceComparison(const Entry &entry, const Trace &old, const prover::Witness &sizes,
                  const CallRun &now, llvm::ArrayRef<std::string> files, prover::Solver &solver)
      : entry(entry), old(old), sizes(sizes), now(now), files(files), solver(solver) {}

  std::optional<Finding> compare() const {
    for (const auto &[launch, fault] : now.faults)
      if (old.faults.empty() && (llvm::is_contained(old.ended, launch->kernel->name) ||
                                 old.ended.size() == now.trace.shapes.size() / 2))
        return reportFault(*launch, fault);
    if (now.wrap && !old.hasWrapped && old.furthest > INT32_MAX)
      return reportWrap(*now.wrap);
    if (!old.faults.empty())
      return std::nullopt;
    const auto handles = llvm::map_to_vector(old.touches, std::mem_fn(&Touches::buffer));
    for (const auto [touches, landmarks] : llvm::zip_equal(now.trace.touches, now.landmarks))
      if (const std::optional<uint32_t> position = contracts::find(handles, touches.buffer);
          position && !old.touches[*position].isOpen &&
          old.touches[*position].elementBytes == touches.elementBytes)
        if (std::optional<Finding> finding = compare(old.touches[*position], touches, landmarks))
          return finding;
    return std::nullopt;
  }

private:
  std::optional<Finding> compare(const Touches &before, const Touches &touches,
                                 const CallRun::Landmarks &landmarks) const {
    const bool isSameHost = old.isWhole || old.shapes == now.trace.shapes;
    if (const ByteRange needed = extentOf(before);
        !before.ownBytes && !touches.ownBytes && isSameHost && needed.end != 0)
      for (const CallRun::Event &event : {landmarks.highest, landmarks.lowest})
        if (!touches.isOpen && (event.isSure || !lacksSizes(*event.launch)) &&
            isBeyond(event, needed))
          return reportReach(event, needed);
    if (!old.isWhole || !now.trace.isWhole || touches.isOpen || before.ownBytes != touches.ownBytes)
      return std::nullopt;
    const auto isWholeArray = [&](llvm::ArrayRef<ByteRange> ranges, const Touches &of) {
      return of.ownBytes ? bytesIn(ranges) == of.ownBytes
                         : isTidy(bytesIn(ranges) / of.elementBytes, old.values);
    };
    if (const std::optional<int64_t> lost = firstMissing(before.surelyWritten, touches.written);
        lost && landmarks.write && isWholeArray(before.surelyWritten, before))
      return reportLoss(*landmarks.write, *lost);
    // To need less of an input is no fault, unless only a ragged part of it has gone.
    if (const std::optional<int64_t> lost = firstMissing(before.surelyRead, touches.read);
        lost && landmarks.read && !landmarks.write && isWholeArray(before.surelyRead, before) &&
        !isWholeArray(touches.read, touches) &&
        2 * bytesIn(touches.read) > bytesIn(before.surelyRead))
      return reportLoss(*landmarks.read, *lost);
    return std::nullopt;
  }

  /// A size that has no counterpart in the old code is unknown, and lets threads past its tests.
  bool lacksSizes(const Launch &launch) const {
    return llvm::any_of(symbolsOf(analyses::scalarsGivenTo(launch), Traits::sizes()),
                        [&](Expr size) { return !sizes.values.contains(size); });
  }

  /// A tensor holds its own sizes, whatever was needed of it.
  bool isBeyond(const CallRun::Event &event, ByteRange needed) const {
    const std::optional<Expr> bytes = event.launch->buffers.at(event.buffer).bytes;
    const Int excess =
        std::max<Int>(needed.begin - event.bytes.begin,
                      event.bytes.end - std::max<Int>(needed.end, bytes ? sizes[*bytes] : 0));
    // An index from memory may have a new meaning, but none that lands just outside.
    return excess > 0 && (!event.isByData || excess <= event.bytes.end - event.bytes.begin);
  }

  static const Access *accessOf(const CallRun::Event &event) {
    const auto found = llvm::find_if(event.launch->accesses, [&](const Access &access) {
      return access.range == event.site && access.buffer == event.buffer;
    });
    return found != event.launch->accesses.end() ? &*found : nullptr;
  }

  static std::string nameOf(const CallRun::Event &event) {
    const Access *access = accessOf(event);
    return access != nullptr ? analyses::bufferName(*event.launch, *access)
                             : event.launch->buffers.at(event.buffer).name;
  }

  Finding reportFault(const Launch &launch, Finding fault) const {
    const Finding framed = reportNarrowing({entry, launch, sizes, files, solver}, launch.range, "",
                                           "the call went well before", {});
    fault.rule = framed.rule;
    fault.doubts |= framed.doubts;
    fault.severity = framed.severity;
    fault.message = "after this change, " + fault.message;
    fault.cause = framed.cause;
    fault.related.push_back(framed.related.back());
    return fault;
  }

  Finding reportReach(const CallRun::Event &event, ByteRange needed) const {
    const Launch &launch = *event.launch;
    const std::string name = nameOf(event);
    const int64_t width = event.bytes.end - event.bytes.begin;
    const Example shape{
        analyses::valuesOf(launch.grid, sizes), analyses::valuesOf(launch.block, sizes), {}, {}};
    const llvm::StringRef verb = analyses::verbOf(event.kind);
    Finding finding = reportNarrowing(
        {entry, launch, sizes, files, solver}, event.site,
        text("{0}s {1} what '{2}' needed of '{3}'", verb, event.bytes.begin < 0 ? "before" : "past",
             entry.function->name, name),
        text("on the same data it needed {0}[{1}, {2}) before; now {3} {4}s {0}[{5}]", name,
             needed.begin / width, needed.end / width, analyses::describe(event.thread, shape),
             verb, floorDivide(event.bytes.begin, width)),
        {Replay::Fault::OutOfBounds, {event.site}, accessOf(event), event.bytes.begin});
    finding.witness.threads = {event.thread};
    now.addData(launch, finding.replay);
    if (finding.replay.buffer) {
      finding.replay.buffers[*finding.replay.buffer].bytes = needed.end;
      finding.replay.buffers[*finding.replay.buffer].sizing = Replay::Sizing::Allocated;
    }
    return finding;
  }

  Finding reportWrap(const CallRun::Event &event) const {
    Finding finding = reportNarrowing(
        {entry, *event.launch, sizes, files, solver}, event.site,
        text("makes an index of '{0}' overflow", entry.function->name),
        "on the same data it fitted its type before, and now it does not",
        {Replay::Fault::OutOfBounds, {event.site}, accessOf(event), event.bytes.begin});
    now.addData(*event.launch, finding.replay);
    return finding;
  }

  Finding reportLoss(const CallRun::Event &event, int64_t offset) const {
    const std::string name = nameOf(event);
    const bool isRead = event.kind == AccessKind::Read;
    Finding finding = reportNarrowing({entry, *event.launch, sizes, files, solver}, event.site,
                                      text("leaves part of '{0}' {1} that '{2}' {3}", name,
                                           isRead ? "unread" : "unwritten", entry.function->name,
                                           isRead ? "read" : "wrote"),
                                      text("{0}[{1}] was {2} before; now no thread {3}s it", name,
                                           offset / (event.bytes.end - event.bytes.begin),
                                           isRead ? "read" : "written", isRead ? "read" : "write"),
                                      {isRead ? Replay::Fault::None : Replay::Fault::Unwritten,
                                       {event.site},
                                       accessOf(event),
                                       offset});
    now.addData(*event.launch, finding.replay);
    return finding;
  }

  const Entry &entry;
  const Trace &old;
  const prover::Witness &sizes;
  const CallRun &now;
  llvm::ArrayRef<std::string> files;
  prover::Solver &solver;
};

} // namespace

void takeTraces(const Entry &entry, execute::CodeTable &table, EntrySamples &taken) {
  const ExprSet all = sizesOf(entry);
  for (const Expr size : all)
    taken.tracedSizes.push_back(handleOf(entry, size));
  int64_t stepsLeft = kStepsPerEntry;
  const auto call = [&](prover::Witness sizes, Ramp ramp, const std::string &onlyKernel = {}) {
    std::vector<int64_t> values;
    for (const Expr size : all)
      values.push_back(static_cast<int64_t>(
          sizes.values.try_emplace(size, std::clamp(kUsualSize, size.range().lo, size.range().hi))
              .first->second));
    if (llvm::any_of(taken.traces, [&](const Trace &each) {
          return each.values == values && each.onlyKernel == onlyKernel;
        }))
      return false;
    Trace trace =
        CallRun(entry, sizes, {std::move(values), ramp, onlyKernel}, table, stepsLeft).trace;
    const bool isOpen =
        !trace.isWhole || llvm::any_of(trace.touches, std::mem_fn(&Touches::isOpen));
    if (!trace.ended.empty() || trace.furthest > INT32_MAX)
      taken.traces.push_back(std::move(trace));
    return isOpen;
  };
  std::vector<std::pair<const Launch *, execute::SampleSizes>> pickers;
  std::set<SourceRange> seen;
  for (const Launch &launch : entry.launches)
    if (seen.size() < kMostLaunchesTraced && seen.insert(launch.chevrons).second)
      pickers.emplace_back(&launch, execute::SampleSizes(launch, entry.returning));
  std::vector<prover::Witness> huge;
  // Each launch gets its smallest call before any gets a second.
  for (const auto &[plan, ramp] : kCalls)
    for (const auto &[launch, picker] : pickers) {
      const std::optional<prover::Witness> sizes = picker.pick(plan, plan != SizePlan::Round);
      if (sizes && plan == SizePlan::Round)
        llvm::append_range(huge, picker.withOneOf(*sizes, stridesOfData(*launch), kHugeSize));
      // What the rest of the call leaves open need not keep one kernel from being compared.
      if (sizes && stepsLeft > 0 && call(*sizes, ramp) && plan <= SizePlan::Ragged)
        call(*sizes, ramp, launch->kernel->name);
    }
  stepsLeft = kStepsPerEntry;
  for (const prover::Witness &sizes : huge)
    call(sizes, kUnbounded);
}

EntryVerdict compareTraces(const Entry &entry, const EntrySamples &before, bool isHostSame,
                           execute::CodeTable &table, prover::Solver &solver) {
  EntryVerdict verdict;
  std::vector<std::pair<Expr, uint32_t>> positions;
  std::set<uint32_t> taken;
  const ExprSet all = sizesOf(entry);
  const auto handles = llvm::map_to_vector(all, [&](Expr size) { return handleOf(entry, size); });
  const bool isSameList = llvm::equal(handles, before.tracedSizes);
  for (const auto [size, handle] : llvm::zip_equal(all, handles)) {
    // A cut may give several sizes one name, or none. They are then told apart by their order.
    std::optional<uint32_t> position = find(before.tracedSizes, handle);
    for (uint32_t at = 0; !position && at < before.tracedSizes.size(); ++at)
      if ((isSameList || !handle.name.empty()) && before.tracedSizes[at].name == handle.name &&
          taken.insert(at).second)
        position = at;
    if (position)
      positions.emplace_back(size, *position);
  }
  int64_t stepsLeft = 3 * kStepsPerEntry;
  for (const Trace &old : before.traces) {
    if (!old.onlyKernel.empty() && !isHostSame)
      continue;
    prover::Witness sizes;
    for (const auto &[size, position] : positions)
      if (size.range().contains(old.values[position]))
        sizes.values[size] = old.values[position];
    const CallRun now(entry, sizes, {old.values, old.ramp, old.onlyKernel}, table, stepsLeft);
    verdict.compared.insert(now.launches.begin(), now.launches.end());
    verdict.narrowing =
        TraceComparison(entry, old, sizes, now, table.linker.files(), solver).compare();
    if (verdict.narrowing)
      break;
  }
  return verdict;
}

} // namespace indexlint::contracts
