#pragma once

#include "checks/execute/Start.h"
#include "checks/execute/machine/Machine.h"

#include <map>
#include <set>

namespace indexlint::execute {

/// A `<<<...>>>` and its kernel: a wrapper has one launch for many kernels.
using LaunchSite = std::pair<SourceRange, SourceRange>;

/// Runs a program from its start, and of each launch as much as the steps allow.
class ProgramRun {
public:
  /// One launch that the host has made.
  struct Made {
    SourceRange chevrons;
    link::Routine kernel;
    Grid grid;
    std::vector<SourceRange> calls;
    /// Its number among all launches of the run.
    uint64_t number = 0;
    SourceRange shapeRange = {};

    LaunchSite site() const { return {chevrons, kernel->range}; }
  };

  struct Seen {
    Fault fault;
    /// Absent for a fault of the host.
    std::optional<Made> launch;
    /// Those of the start, and of what the run has assumed so far.
    Doubts doubts;
    /// The machine's count at the time.
    uint64_t readBacks = 0;
    bool precedesReadBack = false;
    /// For a refused launch.
    std::string refusal = {};
    bool isOfBlock = false;
    /// The marks of all that the launch's threads have branched on, and the data that they chose.
    uint32_t ways = 0;
    std::vector<ChosenElement> chosen = {};
    /// Whether another line made the same launch before anything was read back, as after a warm-up.
    bool isRepeated = false;
  };

  struct Tally {
    unsigned runs = 0;
    /// Those that met no unknown and no made-up value, and ran the blocks that were asked for.
    unsigned certainRuns = 0;
    /// Those in which the blocks that were picked have run to their ends.
    unsigned endedRuns = 0;
    unsigned passedOver = 0;
    int64_t steps = 0;
    bool isSampled = false;
    bool hasFault = false;
  };

  /// `wanted` has the launches to look at, each with blocks that must be among those run. Others
  /// are run only where that is cheap, for the sake of what they write.
  ProgramRun(CodeTable &table, const Start &start, uint64_t gpuBytes,
             const std::map<LaunchSite, std::set<Triple>> &wanted);

  void run();
  int64_t steps() const;
  /// Those of the start, and of what the run has assumed so far.
  Doubts doubts() const;

  const Start &start;
  Machine machine;
  /// Called before each launch that is run or refused.
  std::function<void(const Made &)> onLaunch;
  /// For a start at a launch, the region of each of its buffers.
  std::vector<RegionId> buffers;
  std::vector<Seen> seen;
  std::map<LaunchSite, Tally> tallies;
  bool hasEnded = false;

private:
  void launch(Thread &host, const Node &node, llvm::ArrayRef<Word> given);
  std::optional<Triple> extentsAt(Word address, uint32_t &marks);
  Word load(Word address, ScalarType type);
  void runFixed(const FixedLaunch &fixed);
  bool isRefused(const Thread &host, const Node &node, const Made &made);
  void runGrid(const Made &made, const std::set<Triple> *blocks, Tally &tally);
  void takeFaults(const Made *launch);

  const std::map<LaunchSite, std::set<Triple>> &wanted;
  uint64_t launches = 0;
  /// The last shape that each launch was accepted with.
  llvm::DenseMap<const Node *, std::tuple<Triple, Triple, uint64_t, uint64_t>> accepted;
};

} // namespace indexlint::execute
