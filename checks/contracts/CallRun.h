#pragma once

#include "checks/contracts/Samples.h"
#include "checks/execute/ProgramRun.h"
#include "checks/model/symbolic/Entry.h"

namespace indexlint::contracts {

/// Runs the kernels of one call of an entry point. Integers in memory are the same in both
/// revisions. Reals are unknown, so that no test of a value decides what is touched.
class CallRun {
public:
  /// One access of one thread.
  struct Event {
    const Launch *launch = nullptr;
    BufferId buffer = 0;
    SourceRange site;
    ThreadId thread;
    ByteRange bytes;
    AccessKind kind = AccessKind::Read;
    bool isByData = false;
    /// Whether the way to it rests on no unknown value.
    bool isSure = true;
  };

  /// For one of the trace's `touches`.
  struct Landmarks {
    Event lowest;
    Event highest;
    std::optional<Event> read = std::nullopt;
    std::optional<Event> write = std::nullopt;
  };

  /// `call` says what to run, and has no results yet.
  CallRun(const Entry &entry, const prover::Witness &sizes, Trace call, execute::CodeTable &table,
          int64_t &stepsLeft);

  /// Puts the data that the launch has read into a replay of it.
  void addData(const Launch &launch, Replay &replay) const;

  Trace trace;
  std::vector<Landmarks> landmarks;
  /// The first access whose address has overflowed.
  std::optional<Event> wrap;
  /// As the rules would word them.
  std::vector<std::pair<const Launch *, Finding>> faults;
  /// The launches whose blocks have run to their ends.
  std::set<SourceRange> launches;

private:
  void run(const Launch &launch, int64_t &stepsLeft);
  size_t positionOf(const Event &first);
  /// For one of which not all blocks are run.
  void leaveOpen(const Launch &launch);
  void note(const Event &event, size_t position);

  const Entry &entry;
  const prover::Witness &sizes;
  execute::CodeTable &table;
  std::map<BufferId, size_t> positions;
  /// With the regions of the launch's buffers.
  std::map<const Launch *,
           std::pair<std::vector<execute::ChosenElement>, std::vector<execute::RegionId>>>
      data;
};

} // namespace indexlint::contracts
