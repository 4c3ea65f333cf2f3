#pragma once

#include "checks/execute/machine/Machine.h"

#include <map>
#include <set>

namespace indexlint::execute {

/// A `<<<...>>>` and its kernel: a wrapper has one launch for many kernels.
using LaunchSite = std::pair<SourceRange, SourceRange>;

/// Runs a program from `main`, with no arguments, and of each launch as much as the steps allow.
class ProgramRun {
public:
  /// One launch that the host has made.
  struct Made {
    const Node *node = nullptr;
    link::Routine kernel;
    Grid grid;
    std::vector<SourceRange> calls;
    /// Its number among all launches of the run.
    uint64_t number = 0;
    SourceRange shapeRange = {};
  };

  struct Seen {
    Fault fault;
    /// Absent for a fault of the host.
    std::optional<Made> launch;
    bool hasAssumedBranch = false;
    /// The machine's count at the time.
    uint64_t readBacks = 0;
    bool precedesReadBack = false;
    /// For a refused launch.
    std::string refusal = {};
    bool isOfBlock = false;
  };

  struct Tally {
    unsigned runs = 0;
    /// Those that met no unknown and no made-up value, and ran the blocks that were asked for.
    unsigned certainRuns = 0;
    unsigned passedOver = 0;
    int64_t steps = 0;
    bool isSampled = false;
    bool hasFault = false;
  };

  /// `wanted` has the launches to look at, each with blocks that must be among those run. Others
  /// are run only where that is cheap, for the sake of what they write.
  ProgramRun(CodeTable &table, uint64_t gpuBytes,
             const std::map<LaunchSite, std::set<Triple>> &wanted);

  void run(link::Routine main);
  int64_t steps() const;

  Machine machine;
  /// Called before each launch that is run or refused.
  std::function<void(const Made &)> onLaunch;
  std::vector<Seen> seen;
  std::map<LaunchSite, Tally> tallies;
  bool hasEnded = false;

private:
  void launch(Thread &host, const Node &node, llvm::ArrayRef<Word> given);
  std::optional<Triple> extentsAt(Word address, uint32_t &marks);
  Word load(Word address, ScalarType type);
  bool isRefused(const Thread &host, const Made &made);
  void runGrid(const Made &made, const std::set<Triple> *blocks, Tally &tally);
  void takeFaults(const Made *launch);

  const std::map<LaunchSite, std::set<Triple>> &wanted;
  uint64_t launches = 0;
  /// The last shape that each launch was accepted with.
  llvm::DenseMap<const Node *, std::tuple<Triple, Triple, uint64_t, uint64_t>> accepted;
};

} // namespace indexlint::execute
