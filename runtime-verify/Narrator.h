#pragma once

#include "runtime-verify/Verification.h"
#include "runtime-verify/execute/Execution.h"
#include "runtime-verify/instrument/Instrument.h"

#include <string>

namespace indexlint::runtime {

/// Such as "1 block" or "2 blocks".
std::string plural(uint64_t count, llvm::StringRef noun);

/// One event at one site.
struct Sighting {
  monitor::Event event;
  const monitor::Record *record;

  uint32_t site() const { return record->actor.site; }
  uint32_t otherSite() const { return record->other.site; }
  uint32_t region() const { return monitor::regionAt(record->standIn); }
};

/// Puts what the monitor recorded in the user's terms.
class Narrator {
public:
  Narrator(const Replay &replay, const KernelMap &map, const Execution &execution)
      : replay(replay), map(map), execution(execution) {}

  std::string describe(const Sighting &sighting) const;
  Observation observe(const Sighting &sighting, Replay::Fault fault) const;
  /// Why not all blocks were run.
  std::string describeStop() const;
  /// Such as "out[1000]".
  std::string element(uint32_t region, int64_t offset, uint32_t accessBytes) const;
  /// A clause on an inferred size, or nothing.
  std::string assumption(uint32_t region, uint32_t accessBytes) const;

private:
  std::string describeOverrun(const Sighting &sighting) const;
  Place placeOf(uint32_t site) const;
  std::string lineOf(uint32_t site) const;
  ThreadId threadOf(const monitor::Actor &actor) const;
  std::string who(const monitor::Actor &actor) const;
  std::string counted(uint64_t count, llvm::StringRef noun) const;
  uint32_t elementBytes(uint32_t region, uint32_t accessBytes) const;
  std::string sizeOf(uint32_t region, uint32_t accessBytes) const;

  const Replay &replay;
  const KernelMap &map;
  const Execution &execution;
};

} // namespace indexlint::runtime
