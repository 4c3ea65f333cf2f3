#pragma once

#include "checks/analyses/inspection/LaunchReport.h"
#include "checks/execute/search/Experiments.h"

namespace indexlint::execute {

/// The note on a finding that overruns a proved access.
inline constexpr llvm::StringRef kProofContradicted =
    "the analysis had proved this access in bounds, which is a fault of cuda-index-lint";

/// Runs the programs that a file's launches are part of: to find faults where the rules have left
/// something undecided, and to hold their witnesses against the program's own data.
class Search {
public:
  struct Options {
    llvm::ArrayRef<std::string> rules;
    bool keepsNotes = false;
    uint64_t gpuBytes = kUsualGpuBytes;
    /// If given, is told how far each run came.
    llvm::raw_ostream *log = nullptr;
  };

  /// Gives the verdict on an access at a launch, to be changed; null if there is none.
  using Verdicts = llvm::function_ref<BoundsVerdict *(const LaunchSite &, SourceRange access)>;

  Search(link::Linker &linker, size_t unit, Options options)
      : linker(linker), unit(unit), options(options) {}

  /// For each launch that the rules have judged.
  void note(const Launch &launch, const analyses::LaunchReport &report);
  /// After `note`: has the launch run by itself, unless the rules have seen all that it does.
  void sample(const Launch &launch);
  /// The host may touch memory that only the device can reach.
  void doubtHost() { isHostInDoubt = true; }
  /// Adds to the findings, and drops those that are refuted.
  void run(std::vector<Finding> &findings, Verdicts verdicts);

private:
  /// A finding whose witness has chosen what the program works out itself.
  struct Suspect {
    LaunchSite site;
    Finding finding;
    std::vector<SourceRange> accesses;
    const Function *entry = nullptr;
    bool hasUnreadSize = false;
    /// The entry point's parameters in the witness.
    llvm::StringMap<int64_t> values = {};
  };

  /// A launch that is run by itself.
  struct Sample {
    const Function *entry = nullptr;
    const Function *kernel = nullptr;
    std::vector<Experiment> experiments;
  };

  /// What the runs of one file share.
  struct Outcome {
    CodeTable &table;
    std::vector<Finding> &findings;
    Verdicts verdicts;
  };

  ProgramRun runFrom(const Start &start, CodeTable &table) const;
  void searchMain(link::Routine main, Outcome outcome);
  void searchLauncher(link::Routine entry, Outcome outcome);
  void dropIfRefuted(const Suspect &suspect, const ProgramRun &run, Outcome outcome);
  bool isFaulted(const LaunchSite &site) const;
  std::vector<const ProgramRun::Seen *> newFaultsOf(const Experiment &experiment,
                                                    const ProgramRun &run, CodeTable &table) const;
  void report(const Experiment &experiment, const ProgramRun &run, llvm::StringRef entry,
              Outcome outcome);
  void reportFaults(const Experiment &experiment, const ProgramRun &run, llvm::StringRef entry,
                    Outcome outcome);
  void reportStreamRaces(const ProgramRun &run, llvm::StringRef entry, Outcome outcome);

  link::Linker &linker;
  size_t unit;
  Options options;
  std::set<LaunchSite> known;
  std::map<LaunchSite, std::set<Triple>> wanted;
  /// How many errors and warnings the rules have for each.
  std::map<LaunchSite, size_t> faulted;
  std::vector<Suspect> suspects;
  /// The launchers that fill buffers of their own.
  llvm::DenseSet<const Function *> launchers;
  /// Where the ways to the launches and transfers begin.
  llvm::DenseSet<const Function *> entries;
  std::map<LaunchSite, Sample> samples;
  /// Where a run has found a fault of the host.
  std::set<SourceRange> hostFaults;
  bool isHostInDoubt = false;
  bool followsStreams = false;
};

} // namespace indexlint::execute
