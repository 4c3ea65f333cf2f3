#pragma once

#include "checks/contracts/Samples.h"
#include "checks/contracts/Suspect.h"
#include "checks/model/program/Program.h"
#include "checks/model/program/Target.h"
#include "checks/model/result/Contract.h"
#include "checks/model/result/EditMark.h"
#include "checks/model/result/Finding.h"
#include "checks/picture/map/MapRequest.h"

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::engine {

enum class Stage : uint8_t { Program, Launches, Queries };

enum class AnalysisTask : uint8_t {
  Lint,
  ListKernels,     ///< Only fills `UnitReport::instances`.
  SampleBase,      ///< Finds calls that the entry points of the base revision handle.
  CompareWithBase, ///< Makes those calls of the changed code.
  RetryOnBase,     ///< Tries the witnesses of the changed code on the base revision.
  VetEdits,        ///< Looks for harm that the edits of fixes do.
};

struct AnalysisOptions {
  /// The names of the rules to run.
  std::vector<std::string> rules;
  /// Whether to look for notes as well.
  bool isPedantic = false;
  /// Whether to fill `UnitReport::quietLaunches`.
  bool wantsQuietLaunches = false;
  /// Whether to leave findings with one cause unmerged, for a caller that judges each launch.
  bool keepsFindingsApart = false;
  /// Whether to fill `Finding::picture`.
  bool wantsPictures = false;
  /// If given, only the launches on its line are checked, and they fill `UnitReport::maps`.
  std::optional<picture::MapRequest> map = std::nullopt;
  /// The stage to describe in `UnitReport::dump`.
  std::optional<Stage> dump = std::nullopt;
  /// Whether to fill `UnitReport::contracts`.
  bool wantsContracts = false;
  AnalysisTask task = AnalysisTask::Lint;
  /// For `CompareWithBase`: those of the base that this file's entry points may go back to.
  std::vector<contracts::EntrySamples> baseSamples = {};
  /// For `SampleBase`: whether its samples keep their launches, to be run.
  bool wantsSampleLaunches = false;
  /// For `RetryOnBase`.
  std::vector<contracts::Suspect> suspects = {};
  /// For `VetEdits`.
  std::vector<EditMark> edits = {};
  /// Whether to fill `Finding::accesses`, as suspects need.
  bool witnessesAccesses = false;
  /// Whether to fill `UnitReport::instances`.
  bool wantsInstances = false;
  /// The memory that a witness may need.
  uint64_t gpuBytes = kUsualGpuBytes;

  auto fields() {
    return std::tie(rules, isPedantic, wantsQuietLaunches, keepsFindingsApart, wantsPictures, map,
                    dump, wantsContracts, task, baseSamples, wantsSampleLaunches, suspects, edits,
                    witnessesAccesses, wantsInstances, gpuBytes);
  }
};

/// The accesses of one launch in the source, each counted once, by its bounds question.
struct LaunchTally {
  Place place;
  std::string kernel;
  /// Programs that share a launching header may each define the kernel in their own way.
  Place definition;
  uint64_t proved = 0;
  uint64_t refuted = 0;
  /// One cause for each undecided access, such as "buffer size unknown".
  std::vector<std::string> undecided;
  /// How many of those are in bounds if the contract holds.
  uint64_t underContract = 0;
  /// With `wantsInstances`, the lines on which every access is proved.
  std::vector<Place> provedLines = {};
  /// Whether it was reached only with made-up template arguments.
  bool isGuessed = false;

  auto fields() {
    return std::tie(place, kernel, definition, proved, refuted, undecided, underContract,
                    provedLines, isGuessed);
  }
};

/// A kernel, or one instantiation of it, as a recorded launch may name it.
struct KernelInstance {
  std::string name;
  std::string linkName;
  Place place;
  /// Without contents.
  std::vector<Replay::Argument> parameters;
  /// For each of them.
  std::vector<uint8_t> takesInteger;
  /// The other files whose device functions it is seen to call.
  std::vector<std::string> helperUnits;
  Signature signature;
  /// For each parameter, its scalars.
  std::vector<Layout> layouts;
  /// As `Function` has them.
  std::optional<std::array<uint32_t, 3>> block;
  std::optional<std::array<uint32_t, 3>> cluster;

  auto fields() {
    return std::tie(name, linkName, place, parameters, takesInteger, helperUnits, signature,
                    layouts, block, cluster);
  }
};

struct EditVerdict {
  uint32_t fix = 0;
  Place launch;
  bool isHarmless = false;

  auto fields() { return std::tie(fix, launch, isHarmless); }
};

/// A header that several files include is in the report of each: count its places once.
struct UnitReport {
  std::vector<Finding> findings;
  std::vector<Place> kernels;
  /// The launches whose kernel was evaluated, one for each place.
  std::vector<LaunchTally> launches;
  /// The launches that were seen but not analysed, or not whole, each with the reason.
  std::vector<Remark> skippedLaunches;
  /// The launches without a finding, at the source's sizes or small awkward ones.
  std::vector<Replay> quietLaunches;
  /// A `LaunchMap` for each way to the requested launch. Serialized, since only its writer reads
  /// it.
  std::vector<std::string> maps;
  std::string dump;
  std::vector<Contract> contracts;
  std::vector<indexlint::contracts::EntrySamples> samples;
  /// The entry points that were not compared with the base revision whole.
  std::vector<Remark> uncompared;
  /// The launches of those, of the other changed entry points, and of the unchanged ones.
  std::vector<Place> uncomparedLaunches;
  std::vector<Place> comparedLaunches;
  std::vector<Place> unchangedLaunches;
  std::vector<contracts::Recurrence> recurrences;
  /// One for each fix and each way to a launch that it bears on.
  std::vector<EditVerdict> editVerdicts;
  std::vector<KernelInstance> instances;
  /// What is wrong with the configuration's facts. Nothing else in the report then holds.
  std::optional<std::string> mistake;

  auto fields() {
    return std::tie(findings, kernels, launches, skippedLaunches, quietLaunches, maps, dump,
                    contracts, samples, uncompared, uncomparedLaunches, comparedLaunches,
                    unchangedLaunches, recurrences, editVerdicts, instances, mistake);
  }
};

} // namespace indexlint::engine
