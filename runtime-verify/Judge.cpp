#include "runtime-verify/Judge.h"

#include "checks/support/files/Paths.h"
#include "runtime-verify/Narrator.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace indexlint::runtime {
namespace {

using llvm::formatv;
using monitor::Action;
using monitor::Event;
using Fault = Replay::Fault;

constexpr const char *kInvented = "values that the run had to invent";
constexpr const char *kOtherBuffer =
    "its pointer is never used within that buffer, and may be meant for another";

Verification withVerdict(Verdict verdict, std::string message,
                         std::optional<Observation> observed = std::nullopt) {
  Verification verification;
  verification.verdict = verdict;
  verification.message = std::move(message);
  verification.observed = std::move(observed);
  return verification;
}

class Judge {
public:
  Judge(const Trial &trial, const KernelMap &map, const Execution &execution)
      : trial(trial), replay(trial.replay), map(map), execution(execution),
        narrator(replay, map, execution), named(replay.sites) {
    for (Place &place : named)
      place.file = support::canonicalPath(place.file);
    for (const uint32_t site : llvm::seq<uint32_t>(map.sites.size()))
      for (const uint32_t number : llvm::seq(monitor::kEventCount)) {
        const auto event = static_cast<Event>(number);
        const Sighting sighting{event, &execution.records[monitor::recordIndex(site, event)]};
        if (sighting.record->count != 0 && isFault(sighting))
          sightings.push_back(sighting);
      }
    // Best first: free of doubt, at the place that the finding names first, a write.
    std::ranges::stable_sort(sightings, {}, [&](const Sighting &sighting) {
      return std::tuple(doubtOn(sighting).has_value(), namedIndexOf(sighting.site()),
                        !monitor::isWriting(map.sites[sighting.site()].site.action));
    });
  }

  Verification verdict() const {
    if (replay.fault == Fault::Unwritten)
      return judgeUnwritten();
    if (followsWrap(trial))
      return judgeWrap();
    if (const std::optional<std::string> doubt = doubtOnRecording())
      return inconclusive(*doubt);
    const auto seen = llvm::find_if(
        sightings, [&](const Sighting &sighting) { return trial.isQuiet || isExpected(sighting); });
    if (seen == sightings.end())
      return judgeAbsence();
    if (const std::optional<std::string> doubt = doubtOn(*seen))
      return inconclusive(narrator.describe(*seen) + ", but " + *doubt);
    Incident first = incidentOf(*seen);
    Verification verification = withVerdict(Verdict::Confirmed, first.message, first.observed);
    std::set<Fault> kinds{first.observed.fault};
    for (const Sighting &other : sightings)
      if (trial.recorded && !doubtOn(other) &&
          kinds.insert(incidentOf(other).observed.fault).second)
        verification.others.push_back(incidentOf(other));
    return verification;
  }

private:
  Incident incidentOf(const Sighting &sighting) const {
    return {narrator.observe(sighting, isThroughNull(sighting) && trial.recorded
                                           ? Fault::InvalidPointer
                                           : faultOf(sighting.event)),
            narrator.describe(sighting) +
                (execution.isComplete() ? "" : " (" + narrator.describeStop() + ")")};
  }

  static bool isThroughNull(const Sighting &sighting) {
    return sighting.event == Event::OutOfBounds && llvm::isUInt<32>(sighting.record->standIn);
  }

  /// A program may index a buffer through a pointer from before its start, which a recording takes
  /// for one into whatever lies there. An access within that, or just past it, rules this out.
  bool mayBeOfOtherBuffer(const Sighting &sighting) const {
    const uint32_t region = sighting.region();
    if (!trial.recorded || sighting.event != Event::OutOfBounds ||
        region >= trial.recorded->size() || !replay.buffers[region].linkName.empty())
      return false;
    const int64_t offset = monitor::offsetAt(sighting.record->standIn);
    if (offset >= 0 &&
        std::cmp_less(offset, map.regions[region].bytes + (*trial.recorded)[region].room))
      return false;
    size_t pointers = 0;
    for (const Replay::Argument &argument : replay.arguments)
      pointers += std::ranges::count(argument.contents, region, &Replay::Scalar::buffer);
    for (const Replay::Buffer &buffer : replay.buffers)
      pointers += std::ranges::count(buffer.contents, region, &Replay::Scalar::buffer);
    return pointers == 1 ? !execution.regions[region].wasEntered
                         : !execution.sites[sighting.site()].wasInBounds;
  }

  /// Why the run's memory may not be that of the recorded launch, which spoils all that follows.
  std::optional<std::string> doubtOnRecording() const {
    for (const Sighting &sighting : sightings) {
      if (!trial.recorded || sighting.event != Event::OutOfBounds || isThroughNull(sighting))
        continue;
      if (sighting.region() >= map.regions.size())
        return narrator.describe(sighting) + ", but that may be memory which was not recorded";
      if (mayBeOfOtherBuffer(sighting) && map.sites[sighting.site()].site.action != Action::Write)
        return narrator.describe(sighting) + ", but " + kOtherBuffer;
      for (const auto &[buffer, region] : llvm::zip(*trial.recorded, map.regions))
        if (buffer.follows == sighting.region() && !region.mayBeRead && !region.mayBeWritten &&
            region.isCompared)
          return formatv("{0}, but '{1}' may stand for the end of that buffer",
                         narrator.describe(sighting), region.name);
    }
    return std::nullopt;
  }

  Fault faultOf(Event event) const {
    switch (event) {
    case Event::OutOfBounds:
      return replay.fault == Fault::InvalidPointer ? Fault::InvalidPointer : Fault::OutOfBounds;
    case Event::Overlap:
      return replay.fault == Fault::RepeatedWork ? Fault::RepeatedWork : Fault::Overlap;
    case Event::Race:
      return Fault::Race;
    case Event::Misaligned:
      return Fault::Misaligned;
    case Event::UnsetRead:
      return Fault::UnsetRead;
    case Event::WrongMask:
    case Event::AbsentLane:
      return Fault::WarpMask;
    default:
      return Fault::DivergentBarrier;
    }
  }

  bool isGlobal(const Sighting &sighting) const {
    return sighting.region() < map.regions.size() &&
           map.regions[sighting.region()].storage == monitor::Storage::Paged;
  }

  bool isFault(const Sighting &sighting) const {
    const SiteInfo &own = map.sites[sighting.site()];
    // A thread may end before a barrier, as long as it does nothing that belongs after it.
    if (sighting.event == Event::SkippedBarrier)
      return (replay.goesRoundLoop && own.isInLoop) || (sighting.otherSite() != monitor::kNoSite &&
                                                        own.laterSites.test(sighting.otherSite()));
    // A finding has shown that the value is used. Without one, correct code may read it and drop
    // it.
    if (!trial.isQuiet)
      return true;
    if (sighting.event == Event::UnsetRead)
      return own.isKept && (!isGlobal(sighting) || replay.isResultWanted);
    if (sighting.event == Event::Race && isGlobal(sighting))
      return own.site.action == Action::Read && own.isKept &&
             map.sites[sighting.otherSite()].site.action == Action::Write;
    return sighting.event != Event::AbsentLane || own.isKept;
  }

  /// The first of the finding's places on one of the site's lines, or their number.
  size_t namedIndexOf(uint32_t site) const {
    return llvm::find_if(named,
                         [&](const Place &wanted) {
                           return llvm::any_of(map.sites[site].places, [&](const Place &place) {
                             return place.line == wanted.line && place.file == wanted.file;
                           });
                         }) -
           named.begin();
  }
  bool isNamed(uint32_t site) const { return named.empty() || namedIndexOf(site) != named.size(); }

  bool isExpected(const Sighting &sighting) const {
    if (faultOf(sighting.event) != replay.fault || !isNamed(sighting.site()))
      return false;
    return replay.fault == Fault::DivergentBarrier || replay.fault == Fault::WarpMask ||
           !replay.buffer || sighting.region() == *replay.buffer ||
           sighting.region() >= map.regions.size();
  }

  /// Why the real program might not do what the run did.
  std::optional<std::string> doubtOn(const Sighting &sighting) const {
    const monitor::Record &record = *sighting.record;
    const auto eitherSite = [&](bool SiteInfo::*property) {
      return map.sites[sighting.site()].*property || (sighting.otherSite() != monitor::kNoSite &&
                                                      map.sites[sighting.otherSite()].*property);
    };
    // Where nothing has written the buffer at all, it does not matter which element is read.
    const bool isAnyElement =
        sighting.event == Event::UnsetRead && !trial.isQuiet && isGlobal(sighting);
    if (eitherSite(isAnyElement ? &SiteInfo::isReachedByInvention : &SiteInfo::dependsOnInvented))
      return formatv("that depends on {0}", kInvented);
    if (sighting.event == Event::OutOfBounds && sighting.region() < map.regions.size() &&
        llvm::is_contained({Replay::Sizing::Inferred, Replay::Sizing::Unknown},
                           map.regions[sighting.region()].sizing))
      return "that size is only a guess";
    if (mayBeOfOtherBuffer(sighting))
      return kOtherBuffer;
    if (sighting.event == Event::UnsetRead && !isAnyElement &&
        map.regions[sighting.region()].hasInventedWriters)
      return formatv("what is written depends on {0}", kInvented);
    if (sighting.event != Event::Overlap && sighting.event != Event::Race)
      return std::nullopt;
    if (eitherSite(&SiteInfo::followsBlindWait))
      return formatv("a wait that may order them depends on {0}", kInvented);
    if (record.actor.block == record.other.block &&
        llvm::any_of(map.sites, [](const SiteInfo &info) {
          return monitor::isSynchronising(info.site.action) && info.dependsOnInvented;
        }))
      return formatv("which barriers are passed depends on {0}", kInvented);
    return std::nullopt;
  }

  Verification judgeAbsence() const {
    if (!execution.isComplete())
      return inconclusive(formatv("no {0} was seen, but {1}",
                                  trial.isQuiet ? "fault" : "such fault", narrator.describeStop()));
    if (execution.hasClockOverflowed)
      return inconclusive("the threads pass more barriers than the run can count");
    const std::string threads =
        plural(execution.blocksInGrid, "block") + " of " +
        plural(replay.block[0] * replay.block[1] * replay.block[2], "thread");
    if (trial.isQuiet) {
      const std::optional<std::string> doubt = doubtOnCleanRun();
      return doubt ? inconclusive("no fault was seen in " + threads + ", but " + *doubt)
                   : withVerdict(Verdict::NotReproduced, "no fault in " + threads);
    }
    if (const std::optional<std::string> doubt = doubtOnAbsence())
      return inconclusive(*doubt);
    std::string message = "no such fault at this place in " + threads;
    if (!sightings.empty() && !doubtOn(sightings.front()))
      message += "; instead, " + narrator.describe(sightings.front());
    return withVerdict(Verdict::NotReproduced, std::move(message));
  }

  /// Why a real launch may have a fault though the run had none.
  std::optional<std::string> doubtOnCleanRun() const {
    if (llvm::any_of(map.sites, std::mem_fn(&SiteInfo::dependsOnInvented)))
      return formatv("its addresses or branches depend on {0}", kInvented);
    for (const auto &[info, region] : llvm::zip_equal(map.regions, execution.regions))
      if (region.wasEntered && info.sizing != Replay::Sizing::Allocated)
        return formatv("the size of '{0}' is not known", info.name);
    if (replay.hasChosenSizes)
      return "that is at sizes which the run had to choose";
    return std::nullopt;
  }

  /// Why the real program might do what the run did not.
  std::optional<std::string> doubtOnAbsence() const {
    const bool isAboutBarrier =
        replay.fault == Fault::DivergentBarrier || replay.fault == Fault::WarpMask;
    bool isChecked = false;
    for (const auto &[site, info] : llvm::enumerate(map.sites)) {
      if (!isNamed(site) ||
          (isAboutBarrier ? !monitor::isSynchronising(info.site.action) : info.site.bytes == 0))
        continue;
      isChecked = true;
      // Threads that end before a barrier do harm only through what is read after it.
      const bool wasSkipped =
          execution.records[monitor::recordIndex(site, Event::SkippedBarrier)].count != 0;
      if (info.dependsOnInvented ||
          (wasSkipped && llvm::any_of(info.laterSites.set_bits(), [&](unsigned later) {
             return map.sites[later].dependsOnInvented;
           })))
        return formatv("no such fault was seen, but that depends on {0}", kInvented);
    }
    if (!isChecked)
      return formatv("with these arguments the kernel has no {0} at the finding's place",
                     isAboutBarrier ? "barrier" : "access to memory");
    if (map.ordersByHand && (replay.fault == Fault::Race || replay.fault == Fault::Overlap))
      return "no such fault was seen, but the threads order themselves by hand, and a run takes "
             "them in one order only";
    if (replay.fault == Fault::OutOfBounds && replay.buffer &&
        *replay.buffer < map.regions.size() &&
        map.regions[*replay.buffer].sizing == Replay::Sizing::Unknown)
      return formatv("the size of '{0}' is unknown", map.regions[*replay.buffer].name);
    return std::nullopt;
  }

  /// A thread in a loop may pass the wrapped element by right, so it must also miss the intended
  /// one.
  Verification judgeWrap() const {
    for (const Event event : {Event::AsIntended, Event::Wrapped}) {
      const auto seen = llvm::find_if(sightings, [&](const Sighting &sighting) {
        return sighting.event == event && isNamed(sighting.site());
      });
      if (seen == sightings.end())
        continue;
      if (const std::optional<std::string> doubt = doubtOn(*seen))
        return inconclusive(narrator.describe(*seen) + ", but " + *doubt);
      if (event == Event::AsIntended)
        return withVerdict(Verdict::NotReproduced, narrator.describe(*seen));
      if (execution.blocksFinished != 0)
        return withVerdict(Verdict::Confirmed, narrator.describe(*seen),
                           narrator.observe(*seen, Fault::None));
    }
    return inconclusive(
        execution.blocksFinished == 0
            ? narrator.describeStop()
            : "the witness's thread touches neither the wrapped element nor the intended one");
  }

  Verification judgeUnwritten() const {
    if (!replay.buffer || *replay.buffer >= replay.buffers.size() ||
        map.regions[*replay.buffer].storage != monitor::Storage::Paged)
      return inconclusive("the witness names no element of global memory");
    const RegionInfo &region = map.regions[*replay.buffer];
    const uint32_t unit = std::max(replay.elementBytes, 1U);
    const std::string element = narrator.element(*replay.buffer, replay.offset, unit);
    if (replay.offset < 0 || static_cast<uint64_t>(replay.offset) >= region.bytes)
      return inconclusive(element + " lies outside the buffer");
    if (region.hasInventedWriters)
      return inconclusive(formatv("whether {0} is written depends on {1}", element, kInvented));
    if (execution.isElementWritten)
      return withVerdict(Verdict::NotReproduced, element + " is written");
    if (!execution.isComplete())
      return inconclusive(element + " was not written, but " + narrator.describeStop());
    if (execution.hasClockOverflowed)
      return inconclusive("the threads pass more barriers than the run can count");

    Observation observed{Fault::Unwritten, replay.launch, {}, 1};
    std::string message = element + " is never written";
    if (region.sizing != Replay::Sizing::Unknown) {
      observed.count = std::max<uint64_t>((region.bytes - execution.bytesWritten) / unit, 1);
      message += formatv("; {0} of {1} elements stay unwritten{2}", observed.count,
                         region.bytes / unit, narrator.assumption(*replay.buffer, unit));
    }
    return withVerdict(Verdict::Confirmed, std::move(message), std::move(observed));
  }

  const Trial &trial;
  const Replay &replay;
  const KernelMap &map;
  const Execution &execution;
  Narrator narrator;
  /// The replay's sites, with canonical files.
  std::vector<Place> named;
  std::vector<Sighting> sightings;
};

} // namespace

Verification judgeRun(const Trial &trial, const KernelMap &map, const Execution &execution) {
  return Judge(trial, map, execution).verdict();
}

Verification judgeRefusal(const Trial &trial, Backend backend, std::optional<std::string> refusal) {
  if (!refusal)
    return withVerdict(Verdict::NotReproduced,
                       backend == Backend::Gpu ? "the driver accepts the launch"
                                               : "the launch is within a table of CUDA's limits");
  if ((!trial.isQuiet || trial.recorded) && trial.replay.fault != Fault::RefusedLaunch)
    return inconclusive("the kernel never runs: " + *refusal);
  return withVerdict(Verdict::Confirmed, std::move(*refusal),
                     Observation{Fault::RefusedLaunch, trial.replay.launch, {}, 1});
}

Verification judgeCopy(const Replay &replay, std::optional<std::string> refusal) {
  const std::string call =
      formatv("for {0} from byte {1} of an allocation of {2}", plural(replay.copiedBytes, "byte"),
              replay.offset, replay.buffers[replay.buffer.value_or(0)].bytes);
  if (!refusal)
    return withVerdict(Verdict::NotReproduced, call + ", the call succeeds");
  return withVerdict(Verdict::Confirmed, call + ", " + *refusal,
                     Observation{Fault::CopyOverrun, replay.launch, {}, 1});
}

Verification inconclusive(std::string reason) {
  return withVerdict(Verdict::Inconclusive, std::move(reason));
}

} // namespace indexlint::runtime
