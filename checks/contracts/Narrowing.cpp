#include "checks/contracts/Narrowing.h"

#include "checks/analyses/inspection/Inspection.h"
#include "checks/analyses/inspection/Wording.h"
#include "checks/contracts/FixedSizes.h"
#include "checks/contracts/Handles.h"
#include "checks/contracts/Trial.h"
#include "checks/rules/RuleTable.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

using analyses::text;
using Fault = Replay::Fault;

/// The first byte of `wanted` that `present` lacks. Both are normalised.
std::optional<int64_t> firstMissing(llvm::ArrayRef<ByteRange> wanted,
                                    llvm::ArrayRef<ByteRange> present) {
  for (const ByteRange range : wanted) {
    present = present.drop_while([&](ByteRange each) { return each.end <= range.begin; });
    if (present.empty() || present[0].begin > range.begin)
      return range.begin;
    if (present[0].end < range.end)
      return present[0].end;
  }
  return std::nullopt;
}

/// One of the old calls, made again.
class Retrial {
public:
  Retrial(const Entry &entry, const EntrySamples &before, const Sample &sample,
          prover::Witness sizes, llvm::ArrayRef<std::string> files, prover::Solver &solver,
          int64_t &workLeft)
      : entry(entry), before(before), sample(sample), sizes(std::move(sizes)), files(files),
        solver(solver), workLeft(workLeft) {}

  std::optional<Finding> run() {
    if (holdsAt(entry.returning, sizes) == false)
      return std::nullopt;
    // A memset, or a library, may have taken over part of the work.
    seesAllWrites = entry.isWhole && entry.otherEffects <= before.otherEffects;
    for (const Launch &launch : entry.launches) {
      const std::optional<bool> isMade = holdsAt(launch.facts, sizes);
      if (isMade == false)
        continue;
      Trial trial(launch, sizes, workLeft);
      seesAllWrites = seesAllWrites && isMade && trial.isKnown() && launch.seesAllAccesses();
      if (!isMade || !trial.isKnown())
        continue;
      hasLaunched = true;
      if (std::optional<Finding> finding = check(launch, trial))
        return finding;
      if (std::optional<Finding> finding = checkRules(launch))
        return finding;
    }
    return seesAllWrites && workLeft > 0 ? checkWritten() : std::nullopt;
  }

  bool hasLaunched = false;

private:
  struct Written {
    std::vector<ByteRange> ranges;
    bool isListed = true;
    const Launch *launch = nullptr;
    const Access *write = nullptr;
  };

  Finding report(const Launch &launch, SourceRange range, const std::string &change,
                 const std::string &event, const analyses::Expectation &expectation) {
    analyses::Budget budget;
    const analyses::CheckOptions options;
    analyses::Inspection inspection(launch, files, solver, budget, options);
    inspection.begin(*rules::findRule("narrowed-contract"));
    std::vector<Expr> subjects{launch.grid.volume() * launch.block.volume()};
    if (expectation.access != nullptr) {
      subjects.push_back(expectation.access->offset);
      llvm::append_range(subjects, expectation.access->path);
    }
    sizes.needs = symbolsOf(subjects, Traits::sizes());
    Finding &finding =
        inspection.report({Doubt::OldCall, range, "this change " + change, sizes, {}, expectation});
    finding.cause = text("{0} {1} {2}", finding.rule, finding.place.file, finding.kernel);
    inspection.note(finding, range, analyses::withValues(finding.witness) + event);
    if (expectation.access != nullptr)
      inspection.noteCalls(finding, *expectation.access);
    inspection.help(finding, entry.function->range,
                    "handle that call as before or refuse it with a check; if no caller makes it, "
                    "add NOLINT(narrowed-contract)");
    return std::move(finding);
  }

  Finding reportReach(const Launch &launch, const Access &access, const Footprint &old,
                      const std::pair<picture::Touch, Int> &touch) {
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

  std::optional<Finding> check(const Launch &launch, Trial &trial) {
    if (const std::string refusal = trial.refusal(); !refusal.empty())
      return report(launch, launch.range,
                    text("makes a launch of '{0}' fail", entry.function->name),
                    text("the call went well before; now {0}", refusal),
                    {Fault::RefusedLaunch, {}, nullptr, std::nullopt});
    for (const Access &access : launch.accesses) {
      const Buffer &buffer = launch.bufferOf(access);
      const std::optional<uint32_t> position =
          isOfCaller(buffer) ? find(before.buffers, handleOf(entry, launch, access.buffer))
                             : std::nullopt;
      const auto old = llvm::find_if(
          sample.footprints, [&](const Footprint &each) { return each.buffer == position; });
      if (old == sample.footprints.end() || workLeft <= 0)
        continue;
      const Trial::Extent extent = trial.extentOf(access);
      if (extent.overflows && old->reach.end != INT64_MAX)
        return report(launch, access.range,
                      text("makes an index of '{0}' overflow", entry.function->name),
                      "it fitted its type before, and now it does not",
                      {Fault::OutOfBounds, {access.range}, &access, std::nullopt});
      // A tensor holds its own sizes, whatever was needed of it.
      const Int end = std::max<Int>(old->reach.end, buffer.bytes ? sizes[*buffer.bytes] : 0);
      if (extent.highest && extent.highest->first.offset + access.width > end)
        return reportReach(launch, access, *old, *extent.highest);
      if (extent.lowest && extent.lowest->first.offset < old->reach.begin)
        return reportReach(launch, access, *old, *extent.lowest);
      if (access.kind == AccessKind::Read || old->written.empty())
        continue;
      Written &now = written[old->buffer];
      now.isListed = now.isListed && trial.addWritten(access, true, now.ranges);
      now.launch = &launch;
      now.write = &access;
    }
    return std::nullopt;
  }

  std::optional<Finding> checkRules(const Launch &launch) {
    if (!sample.passesRules || workLeft <= 0)
      return std::nullopt;
    std::vector<Finding> faults = faultsAt(launch, sizes, files, workLeft);
    if (faults.empty())
      return std::nullopt;
    Finding &fault = faults.front();
    // For the sizes' names, which the rule saw only as numbers.
    const Finding framed = report(launch, launch.range, "", "the call went well before", {});
    fault.rule = framed.rule;
    fault.doubts |= framed.doubts;
    fault.severity = framed.severity;
    fault.message = "after this change, " + fault.message;
    fault.cause = framed.cause;
    fault.related.push_back(framed.related.back());
    fault.remedies.clear();
    return std::move(fault);
  }

  std::optional<Finding> checkWritten() {
    for (const Footprint &old : sample.footprints) {
      Written &now = written[old.buffer];
      normalise(now.ranges);
      if (const std::optional<int64_t> missing = now.isListed && now.write != nullptr
                                                     ? firstMissing(old.written, now.ranges)
                                                     : std::nullopt) {
        const std::string name = analyses::bufferName(*now.launch, *now.write);
        return report(
            *now.launch, now.write->range,
            text("leaves part of '{0}' unwritten that '{1}' wrote", name, entry.function->name),
            text("{0}[{1}] was written before; now no thread writes it", name,
                 *missing / now.write->width),
            {Fault::Unwritten, {now.write->range}, now.write, *missing});
      }
    }
    return std::nullopt;
  }

  const Entry &entry;
  const EntrySamples &before;
  const Sample &sample;
  prover::Witness sizes;
  llvm::ArrayRef<std::string> files;
  prover::Solver &solver;
  int64_t &workLeft;
  std::map<uint32_t, Written> written;
  bool seesAllWrites = false;
};

} // namespace

Comparison compare(const Entry &entry, const EntrySamples &before,
                   llvm::ArrayRef<std::string> files, prover::Solver &solver, int64_t &workLeft) {
  const std::vector<std::string> parameters = parameterNamesOf(*entry.function);
  const bool isReordered =
      parameters != before.parameters && std::ranges::is_permutation(parameters, before.parameters);
  if (signatureOf(*entry.function) != before.signature || isReordered)
    return {std::nullopt, "has other parameters now"};
  std::vector<std::pair<Expr, uint32_t>> positions;
  for (const Expr size : sizesOf(entry))
    if (const std::optional<uint32_t> position = find(before.sizes, handleOf(entry, size)))
      positions.emplace_back(size, *position);
  bool hasLaunched = false;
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
    hasLaunched |= retrial.hasLaunched;
  }
  if (workLeft <= 0)
    return {std::nullopt, "exceeds the limit on work"};
  return {std::nullopt, hasLaunched ? "" : "has no launch that is known to have gone well"};
}

} // namespace indexlint::contracts
