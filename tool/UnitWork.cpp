#include "tool/UnitWork.h"

#include "checks/frontend/ParsePlanner.h"
#include "tool/Terminal.h"
#include "tool/UnitChoice.h"
#include "tool/cache/ProgramIdentity.h"
#include "tool/cache/RunCache.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace indexlint {
namespace {

/// When no more files than this are new to the cache, someone is probably working on them.
constexpr size_t kMostEditedFiles = 8;

/// A step for one unit that the cache does not have.
template <typename Input> struct Job {
  Unit *unit = nullptr;
  Digest key{};
  Input input;
};

/// Sets `member` of each job's unit to the serialized value that `compute` returns in a worker.
template <typename Input, typename Result, typename Compute>
void fillInWorkers(llvm::StringRef step, const std::vector<Job<Input>> &jobs, Result Unit::*member,
                   const WorkerLimits &limits, const Compute &compute) {
  ProgressLine progress(step, jobs.size());
  runInWorkers(
      jobs.size(), limits,
      [&](size_t index) -> llvm::Expected<std::string> { return compute(jobs[index]); },
      [&](size_t index, llvm::Expected<std::string> bytes) {
        Unit &unit = *jobs[index].unit;
        if (!bytes)
          unit.failure = llvm::toString(bytes.takeError());
        else if (std::optional<Result> result = deserialize<Result>(*bytes))
          unit.*member = std::move(*result);
        else
          unit.failure = "internal error: its worker's reply was damaged";
        progress.advance();
      });
}

class Run {
public:
  Run(const Inputs &inputs, Project &project, const WorkerLimits &limits)
      : inputs(inputs), project(project), limits(limits),
        cache(project.options().cacheFolder, project.overlays()) {}

  std::vector<Unit> check(OptionsForUnit optionsFor) {
    SourceIndex index(cache, project.overlays());
    std::vector<Unit> units = chooseUnits(inputs, project, index,
                                          [&](llvm::MutableArrayRef<Unit> batch) { lower(batch); });
    analyse(units, optionsFor);
    cache.prune();
    return units;
  }

private:
  void lower(llvm::MutableArrayRef<Unit> units) {
    std::vector<Job<Compilation>> jobs;
    for (Unit &unit : units) {
      // Asked for here, so that what the project learns from one file serves the next.
      llvm::Expected<Compilation> compilation = project.compilationFor(unit.file);
      if (!compilation) {
        unit.failure = llvm::toString(compilation.takeError());
        continue;
      }
      const Digest key = digestOfAll(loweringIdentity(), planner.fingerprintOf(*compilation));
      if (std::optional<LoweredFile> known = cache.find<LoweredFile>(key))
        unit.lowered = std::move(*known);
      else
        jobs.push_back({&unit, key, std::move(*compilation)});
    }
    planPrecompiling(jobs);
    fillInWorkers("parsing", jobs, &Unit::lowered, limits,
                  [&](const Job<Compilation> &job) -> llvm::Expected<std::string> {
                    Dependencies dependencies;
                    llvm::Expected<LoweredFile> file = lowerFile(job.input, dependencies);
                    if (!file)
                      return file.takeError();
                    std::string bytes = serialize(*file);
                    cache.keep(job.key, bytes, dependencies);
                    return bytes;
                  });
    for (Unit &unit : units)
      renameFiles(unit.lowered);
  }

  void planPrecompiling(std::vector<Job<Compilation>> &jobs) {
    checkedParseCount += llvm::count_if(jobs, [](auto &job) { return job.unit->isChecked(); });
    for (Job<Compilation> &job : jobs)
      job.input.isBeingEdited = job.unit->isChecked() && checkedParseCount <= kMostEditedFiles;
    if (jobs.size() > 1 && !project.options().cacheFolder.empty())
      planner.findSharedIncludes(llvm::map_to_vector(jobs, [](auto &job) { return &job.input; }));
  }

  /// Units reach one header by different paths, and its places must compare equal among them.
  void renameFiles(LoweredFile &lowered) {
    const auto rename = [&](std::string &file) {
      const auto [entry, isNew] = names.try_emplace(file);
      if (isNew)
        entry->second = inputs.nameOf(file);
      file = entry->second;
    };
    ParseOutcome &outcome = lowered.outcome;
    rename(lowered.outline.file);
    llvm::for_each(llvm::concat<std::string>(lowered.files, outcome.filesRead), rename);
    for (Remark &remark : llvm::concat<Remark>(outcome.errors, outcome.missingHeaders))
      rename(remark.place.file);
    for (Place &place : outcome.launchTokens)
      rename(place.file);
  }

  void analyse(std::vector<Unit> &units, OptionsForUnit optionsFor) {
    const Digest identity = programIdentity();
    const auto digests =
        llvm::map_to_vector(units, [](Unit &unit) { return unit.lowered.digest(); });
    std::vector<Job<AnalysisOptions>> jobs;
    for (auto [unit, digest] : llvm::zip_equal(units, digests)) {
      if (!unit.needsAnalysis())
        continue;
      AnalysisOptions options = optionsFor(unit.file);
      Digest key = digestOfAll(identity, options, digest);
      for (const size_t joined : unit.joined)
        key = digestOfAll(key, digests[joined]);
      if (std::optional<UnitReport> known = cache.find<UnitReport>(key))
        unit.report = std::move(*known);
      else
        jobs.push_back({&unit, key, std::move(options)});
    }
    // A long job that starts last would leave the other workers idle.
    llvm::stable_sort(jobs, [](const auto &first, const auto &second) {
      return first.unit->lowered.unpackedBytes > second.unit->lowered.unpackedBytes;
    });
    fillInWorkers("analysing", jobs, &Unit::report, limits, [&](const Job<AnalysisOptions> &job) {
      std::vector<const LoweredFile *> files = {&job.unit->lowered};
      for (const size_t joined : job.unit->joined)
        files.push_back(&units[joined].lowered);
      const auto outlines = llvm::map_to_vector(files, [](auto *file) { return file->outline; });
      const auto load = [&](size_t index) { return files[index]->unpack(); };
      std::string bytes = serialize(analyseUnit(outlines, 0, load, job.input));
      cache.keep(job.key, bytes);
      return bytes;
    });
  }

  const Inputs &inputs;
  Project &project;
  const WorkerLimits &limits;
  RunCache cache;
  ParsePlanner planner;
  llvm::StringMap<std::string> names;
  size_t checkedParseCount = 0;
};

} // namespace

std::vector<Unit> checkUnits(const Inputs &inputs, Project &project, OptionsForUnit optionsFor,
                             const WorkerLimits &limits) {
  return Run(inputs, project, limits).check(optionsFor);
}

std::vector<Unit> checkUnits(const Inputs &inputs, Project &project, const AnalysisOptions &options,
                             const WorkerLimits &limits) {
  return checkUnits(inputs, project, [&](llvm::StringRef /*file*/) { return options; }, limits);
}

} // namespace indexlint
