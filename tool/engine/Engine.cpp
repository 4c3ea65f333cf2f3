#include "tool/engine/Engine.h"

#include "checks/frontend/ParsePlanner.h"
#include "tool/engine/cache/ProgramIdentity.h"
#include "tool/engine/cache/RunCache.h"
#include "tool/engine/discover/Dependents.h"
#include "tool/engine/discover/UnitChoice.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace indexlint::engine {
namespace {

/// When no more files than this are new to the cache, someone is probably working on them.
constexpr size_t kMostEditedFiles = 8;

/// A step for one unit that the cache does not have.
template <typename Input> struct Job {
  Unit *unit = nullptr;
  support::Digest key{};
  Input input;
};

/// Sets `member` of each job's unit to the serialized value that `compute` returns in a worker.
template <typename Input, typename Result, typename Compute>
void fillInWorkers(llvm::StringRef step, const std::vector<Job<Input>> &jobs, Result Unit::*member,
                   const EngineSettings &settings, const Compute &compute) {
  size_t done = 0;
  const auto showProgress = [&] {
    if (settings.showProgress && !jobs.empty())
      settings.showProgress(step, done, jobs.size());
  };
  showProgress();
  runInWorkers(
      jobs.size(), settings.limits,
      [&](size_t index) -> llvm::Expected<std::string> {
        // For `top` and profilers, which show 15 characters.
        llvm::set_thread_name(step.take_front() + llvm::Twine(' ') +
                              llvm::sys::path::stem(jobs[index].unit->file).take_front(13));
        return compute(jobs[index]);
      },
      [&](size_t index, llvm::Expected<std::string> bytes) {
        Unit &unit = *jobs[index].unit;
        if (!bytes)
          unit.failure = llvm::toString(bytes.takeError());
        else if (std::optional<Result> result = support::deserialize<Result>(*bytes))
          unit.*member = std::move(*result);
        else
          unit.failure = "internal error: its worker's reply was damaged";
        ++done;
        showProgress();
      });
}

class Run {
public:
  Run(const Inputs &inputs, frontend::Project &project, const EngineSettings &settings)
      : inputs(inputs), project(project), settings(settings),
        cache(project.options().cacheFolder, project.overlays()) {}

  std::vector<Unit> check() {
    SourceIndex index(cache, project.overlays());
    std::vector<Unit> units = chooseUnits(inputs, project, index,
                                          [&](llvm::MutableArrayRef<Unit> batch) { lower(batch); });
    addArchitectures(units);
    if (settings.foresee) {
      std::vector<Unit> listed = units;
      analyse(listed, AnalysisTask::ListKernels);
      settings.foresee(project, listed);
    }
    analyse(units);
    cache.prune();
    if (settings.observe)
      settings.observe(project, inputs, units);
    return units;
  }

  std::set<std::string> dependentsOf(const std::set<std::string> &sources) {
    SourceIndex index(cache, project.overlays());
    return findDependents(sources, inputs, index,
                          [&](llvm::MutableArrayRef<Unit> batch) { lower(batch); });
  }

private:
  /// They share the first one's joined files.
  void addArchitectures(std::vector<Unit> &units) {
    std::vector<Unit> further;
    for (const Unit &unit : units)
      if (unit.isChecked() && !unit.failure)
        for (const frontend::Architecture architecture : furtherReadings.lookup(unit.file)) {
          further.push_back(unit);
          further.back().architecture = architecture;
          further.back().limitsReached.clear();
        }
    lower(further);
    std::ranges::move(further, std::back_inserter(units));
  }

  void lower(llvm::MutableArrayRef<Unit> units) {
    std::vector<Job<frontend::Compilation>> jobs;
    for (Unit &unit : units) {
      // Asked for here, so that what the project learns from one file serves the next.
      llvm::Expected<frontend::Compilation> compilation = project.compilationFor(unit.file);
      if (!compilation) {
        unit.failure = llvm::toString(compilation.takeError());
        unit.isMisconfigured = true;
        continue;
      }
      furtherReadings[unit.file] = compilation->furtherReadings;
      compilation->architecture = unit.architecture.value_or(compilation->architecture);
      const support::Digest key =
          support::digestOfAll(loweringIdentity(), planner.fingerprintOf(*compilation),
                               compilation->library, compilation->otherArchitectures,
                               compilation->isArchitectureGiven, compilation->hasFlagsOfBuild);
      if (std::optional<LoweredFile> known = cache.find<LoweredFile>(key))
        unit.lowered = std::move(*known);
      else
        jobs.push_back({&unit, key, std::move(*compilation)});
    }
    planPrecompiling(jobs);
    fillInWorkers("parsing", jobs, &Unit::lowered, settings,
                  [&](const Job<frontend::Compilation> &job) -> llvm::Expected<std::string> {
                    frontend::Dependencies dependencies;
                    llvm::Expected<LoweredFile> file = lowerFile(job.input, dependencies);
                    if (!file)
                      return file.takeError();
                    std::string bytes = support::serialize(*file);
                    cache.keep(job.key, bytes, dependencies);
                    return bytes;
                  });
    for (Unit &unit : units) {
      renameFiles(unit.lowered);
      if (!unit.architecture)
        project.noteReading(unit.file, unit.lowered.reading);
    }
    // A row or a fact that does not fit ends the lowering, with a message that begins with its
    // place.
    for (const Job<frontend::Compilation> &job : jobs)
      job.unit->isMisconfigured =
          job.unit->failure &&
          llvm::any_of(job.input.library, [&](const frontend::LibraryRow &row) {
            return job.unit->failure->starts_with(row.origin);
          });
  }

  void planPrecompiling(std::vector<Job<frontend::Compilation>> &jobs) {
    checkedParseCount += llvm::count_if(jobs, [](auto &job) { return job.unit->isChecked(); });
    for (Job<frontend::Compilation> &job : jobs)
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
    frontend::ParseOutcome &outcome = lowered.outcome;
    rename(lowered.outline.file);
    llvm::for_each(llvm::concat<std::string>(lowered.files, outcome.filesRead), rename);
    for (Remark &remark : llvm::concat<Remark>(outcome.errors, outcome.missingHeaders,
                                               outcome.droppedLaunches, outcome.droppedKernels))
      rename(remark.place.file);
    for (Place &place : llvm::concat<Place>(outcome.launchTokens, outcome.continuedComments))
      rename(place.file);
  }

  void analyse(std::vector<Unit> &units, std::optional<AnalysisTask> task = std::nullopt) {
    const support::Digest identity = programIdentity();
    const auto digests =
        llvm::map_to_vector(units, [](Unit &unit) { return unit.lowered.digest(); });
    std::vector<Job<AnalysisOptions>> jobs;
    for (auto [unit, digest] : llvm::zip_equal(units, digests)) {
      if (!unit.isChecked() || unit.failure)
        continue;
      AnalysisOptions options = settings.analysisFor(unit.file);
      options.task = task.value_or(options.task);
      if (!unit.needsAnalysis() && options.dump != Stage::Program)
        continue;
      support::Digest key = support::digestOfAll(identity, options, digest);
      for (const size_t joined : unit.joined)
        key = support::digestOfAll(key, digests[joined]);
      if (std::optional<UnitReport> known = cache.find<UnitReport>(key))
        unit.report = std::move(*known);
      else
        jobs.push_back({&unit, key, std::move(options)});
    }
    // A long job that starts last would leave the other workers idle.
    llvm::stable_sort(jobs, [](const auto &first, const auto &second) {
      return first.unit->lowered.unpackedBytes > second.unit->lowered.unpackedBytes;
    });
    fillInWorkers("analysing", jobs, &Unit::report, settings, [&](const Job<AnalysisOptions> &job) {
      std::vector<const LoweredFile *> files = {&job.unit->lowered};
      for (const size_t joined : job.unit->joined)
        files.push_back(&units[joined].lowered);
      const auto outlines = llvm::map_to_vector(files, [](auto *file) { return file->outline; });
      const auto load = [&](size_t index) { return files[index]->unpack(); };
      std::string bytes = support::serialize(analyseUnit(outlines, 0, load, job.input));
      cache.keep(job.key, bytes);
      return bytes;
    });
    for (Unit &unit : units) {
      if (unit.report.mistake) {
        unit.failure = std::exchange(unit.report, {}).mistake;
        unit.isMisconfigured = true;
      }
      for (Finding &finding : unit.report.findings)
        if (unit.architecture)
          finding.related.push_back(
              {finding.place, "as compiled for " + unit.architecture->name()});
    }
  }

  const Inputs &inputs;
  frontend::Project &project;
  const EngineSettings &settings;
  RunCache cache;
  frontend::ParsePlanner planner;
  llvm::StringMap<std::string> names;
  llvm::StringMap<std::vector<frontend::Architecture>> furtherReadings;
  size_t checkedParseCount = 0;
};

} // namespace

llvm::Expected<Engine> Engine::open(EngineSettings settings) {
  llvm::Expected<frontend::Project> project = frontend::Project::open(settings.project);
  if (!project)
    return project.takeError();
  return Engine(std::move(*project), std::move(settings));
}

llvm::Expected<Engine> Engine::withOverlays(frontend::Overlays::TextsByPath overlays) const {
  EngineSettings overlaid = settings;
  overlays.merge(overlaid.project.overlays);
  overlaid.project.overlays = std::move(overlays);
  return open(std::move(overlaid));
}

llvm::Expected<Engine>
Engine::withOptions(std::function<void(llvm::StringRef file, AnalysisOptions &)> change) const {
  EngineSettings changed = settings;
  changed.analysisFor = [given = settings.analysisFor,
                         change = std::move(change)](llvm::StringRef file) {
    AnalysisOptions options = given(file);
    change(file, options);
    return options;
  };
  return open(std::move(changed));
}

std::vector<Unit> Engine::check(const Inputs &inputs) {
  return Run(inputs, project, settings).check();
}

std::set<std::string> Engine::dependentsOf(const std::set<std::string> &sources,
                                           const Inputs &inputs) {
  return Run(inputs, project, settings).dependentsOf(sources);
}

} // namespace indexlint::engine
