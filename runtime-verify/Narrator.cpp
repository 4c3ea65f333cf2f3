#include "runtime-verify/Narrator.h"

#include "checks/support/files/Paths.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace indexlint::runtime {
namespace {

using llvm::formatv;
using monitor::Action;
using monitor::Event;
using monitor::Stop;

Triple unflatten(uint64_t number, const Triple &extents) {
  const auto flat = static_cast<int64_t>(number);
  return {flat % extents[0], flat / extents[0] % extents[1], flat / extents[0] / extents[1]};
}

/// With as many axes as the launch spans.
std::string coordinates(const Triple &at, const Triple &extents) {
  if (extents[2] > 1)
    return formatv("({0}, {1}, {2})", at[0], at[1], at[2]);
  return extents[1] > 1 ? formatv("({0}, {1})", at[0], at[1]).str() : std::to_string(at[0]);
}

llvm::StringRef nounOf(Action action) {
  if (action == Action::AtomicUpdate)
    return "atomic update";
  return action == Action::Write ? "write" : "read";
}

llvm::StringRef verbOf(Action action) { return monitor::isWriting(action) ? "writes" : "reads"; }

} // namespace

std::string plural(uint64_t count, llvm::StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string Narrator::describe(const Sighting &sighting) const {
  const monitor::Record &record = *sighting.record;
  const monitor::Site &site = map.sites[sighting.site()].site;
  const auto target = [&](uint32_t accessSite) {
    return element(sighting.region(), monitor::offsetAt(record.standIn),
                   map.sites[accessSite].site.bytes);
  };
  const std::string here = lineOf(sighting.site());
  const std::string there = lineOf(sighting.otherSite());
  switch (sighting.event) {
  case Event::OutOfBounds:
    return describeOverrun(sighting);
  case Event::Overlap:
    return formatv("{0} at {1}; {2} and {3}{4} both write {5}",
                   counted(record.count, ("overlapping " + nounOf(site.action)).str()), here,
                   who(record.actor), who(record.other), there == here ? "" : " (" + there + ")",
                   target(sighting.site()));
  case Event::Race:
    return formatv("{0} at {1}; {2} {3} {4} and {5} {6} it at {7}, with no barrier between",
                   counted(record.count, "race"), here, who(record.actor), verbOf(site.action),
                   target(sighting.site()), who(record.other),
                   verbOf(map.sites[sighting.otherSite()].site.action), there);
  case Event::DifferentBarriers:
    return formatv("{0} waits at the barrier at {1} while {2} waits at another at {3}",
                   who(record.actor), here, who(record.other), there);
  case Event::SkippedBarrier:
    return formatv("{0} waits at the barrier at {1} while {2} skips it and goes {3}",
                   who(record.actor), here, who(record.other),
                   replay.goesRoundLoop ? "round the loop" : "on to " + there);
  case Event::UnfilledRead:
    return formatv("threads end before the barrier at {0}, and then {1} reads {2} at {3}, which no "
                   "thread has written",
                   here, who(record.actor), target(sighting.otherSite()), there);
  case Event::MissedGridBarrier:
    return formatv("{0} waits at the grid's barrier at {1}, to which other threads never come",
                   who(record.actor), here);
  case Event::Misaligned:
    return formatv("at {0}, {1} {2} {3} at byte {4} of {5}, which is no multiple of {6}", here,
                   who(record.actor), verbOf(site.action), plural(site.bytes, "byte"),
                   monitor::offsetAt(record.standIn), map.regions[sighting.region()].name,
                   unsigned{site.alignment});
  case Event::UnsetRead:
    return formatv("{0} at {1}; {2} reads {3}, which nothing has written",
                   counted(record.count, "unset read"), here, who(record.actor),
                   target(sighting.site()));
  case Event::WrongMask:
    return formatv("at {0}, the mask of {1} leaves it out or names a lane that never comes", here,
                   who(record.actor));
  case Event::AbsentLane:
    return formatv("at {0}, {1} reads lane {2}, which does not take part", here, who(record.actor),
                   record.standIn);
  case Event::Wrapped:
    return formatv("at {0}, {1} {2} {3} and never {4}, which its index names without the wrap",
                   here, who(record.actor), verbOf(site.action), target(sighting.site()),
                   element(sighting.region(), replay.intendedOffset.value_or(0), site.bytes));
  case Event::AsIntended:
    return formatv("at {0}, {1} {2} {3} as it should", here, who(record.actor), verbOf(site.action),
                   target(sighting.site()));
  }
  llvm_unreachable("every event is described");
}

std::string Narrator::describeOverrun(const Sighting &sighting) const {
  const monitor::Record &record = *sighting.record;
  const monitor::Site &site = map.sites[sighting.site()].site;
  const std::string opening =
      formatv("{0} at {1}, {2}by {3}",
              counted(record.count, ("out-of-bounds " + nounOf(site.action)).str()),
              lineOf(sighting.site()), record.count == 1 ? "" : "the first ", who(record.actor));
  if (sighting.region() < map.regions.size() &&
      map.regions[sighting.region()].sizing == Replay::Sizing::Unreachable)
    return formatv("{0} in '{1}', which is freed or the host's", opening,
                   map.regions[sighting.region()].name);
  if (sighting.region() >= map.regions.size())
    return formatv("{0} through the wild pointer {1:x}", opening, record.standIn);
  return formatv("{0} at {1} of {2}{3}", opening,
                 element(sighting.region(), monitor::offsetAt(record.standIn), site.bytes),
                 sizeOf(sighting.region(), site.bytes), assumption(sighting.region(), site.bytes));
}

Observation Narrator::observe(const Sighting &sighting, Replay::Fault fault) const {
  const monitor::Record &record = *sighting.record;
  Observation observation{fault, placeOf(sighting.site()), {threadOf(record.actor)}, record.count};
  if (sighting.otherSite() != monitor::kNoSite && sighting.event != Event::UnfilledRead)
    observation.threads.push_back(threadOf(record.other));
  observation.isInGlobalMemory = sighting.region() < map.regions.size() &&
                                 map.regions[sighting.region()].storage == monitor::Storage::Paged;
  return observation;
}

std::string Narrator::describeStop() const {
  const std::string line = lineOf(execution.stopSite);
  switch (execution.stop) {
  case Stop::Halt:
    return formatv("at {0} the kernel {1}", line, map.sites[execution.stopSite].haltCause);
  case Stop::StepBudget:
    return formatv("a thread was stopped at {0} after {1} steps", line, monitor::kStepsPerThread);
  case Stop::Deadlock:
    return formatv("threads wait for each other for ever at {0}", line);
  case Stop::Misaligned:
    return formatv("the access at {0} is misaligned", line);
  case Stop::None:
  case Stop::WorkBudget:
  case Stop::OutOfPages:
    return formatv("only {0} of {1} fit the {2} budget", execution.blocksFinished,
                   plural(execution.blocksInGrid, "block"),
                   execution.stop == Stop::OutOfPages ? "memory" : "work");
  }
  llvm_unreachable("every stop is described");
}

std::string Narrator::element(uint32_t region, int64_t offset, uint32_t accessBytes) const {
  const std::string &given = map.regions[region].name;
  const std::string name = given.empty() ? "an unnamed array" : given;
  const int64_t bytes = elementBytes(region, accessBytes);
  if (offset % bytes != 0 || given.empty())
    return formatv("byte {0} in {1}", offset, name);
  return formatv("{0}[{1}]", name, offset / bytes);
}

std::string Narrator::assumption(uint32_t region, uint32_t accessBytes) const {
  if (map.regions[region].sizing != Replay::Sizing::Inferred)
    return "";
  return formatv(", assuming the inferred extent of {0}", sizeOf(region, accessBytes));
}

Place Narrator::placeOf(uint32_t site) const {
  if (site >= map.sites.size() || map.sites[site].places.empty())
    return replay.launch;
  // Of a chain of calls, prefer the link that the finding names, and the user's spelling of a file.
  for (const Place &named : replay.sites)
    for (const Place &place : map.sites[site].places)
      if (place.line == named.line && place.file == support::canonicalPath(named.file))
        return {named.file, place.line, place.column, place.length};
  Place place = map.sites[site].places.front();
  for (const std::string &spelling : {replay.unit, replay.launch.file})
    if (support::canonicalPath(spelling) == place.file)
      return {spelling, place.line, place.column, place.length};
  return place;
}

std::string Narrator::lineOf(uint32_t site) const {
  if (site >= map.sites.size() || map.sites[site].places.empty())
    return "an unknown line";
  const Place place = placeOf(site);
  if (place.file == replay.unit)
    return formatv("line {0}", place.line);
  return formatv("{0}:{1}", llvm::sys::path::filename(place.file), place.line);
}

ThreadId Narrator::threadOf(const monitor::Actor &actor) const {
  return {unflatten(actor.block, replay.grid), unflatten(actor.rank, replay.block)};
}

std::string Narrator::who(const monitor::Actor &actor) const {
  const ThreadId thread = threadOf(actor);
  return formatv("block {0}, thread {1}", coordinates(thread.blockIdx, replay.grid),
                 coordinates(thread.threadIdx, replay.block));
}

std::string Narrator::counted(uint64_t count, llvm::StringRef noun) const {
  return (execution.isComplete() ? "" : "at least ") + plural(count, noun);
}

uint32_t Narrator::elementBytes(uint32_t region, uint32_t accessBytes) const {
  const bool isGiven = replay.buffer == region && replay.elementBytes != 0;
  return isGiven ? replay.elementBytes : std::max(accessBytes, 1U);
}

std::string Narrator::sizeOf(uint32_t region, uint32_t accessBytes) const {
  const uint64_t bytes = map.regions[region].bytes;
  const uint32_t unit = elementBytes(region, accessBytes);
  return bytes % unit == 0 ? plural(bytes / unit, "element") : plural(bytes, "byte");
}

} // namespace indexlint::runtime
