#pragma once

#include "checks/frontend/build/Project.h"
#include "tool/engine/sources/Inputs.h"
#include "tool/engine/unit/Unit.h"
#include "tool/engine/workers/Workers.h"

#include <functional>

namespace indexlint::engine {

struct EngineSettings {
  frontend::ProjectOptions project;
  WorkerLimits limits;
  /// Asked for each file that is analysed.
  std::function<AnalysisOptions(llvm::StringRef file)> analysisFor;
  /// If set, told of each step's files: before the first, and after each.
  std::function<void(llvm::StringRef step, size_t done, size_t total)> showProgress;
  /// If set, is shown the units' kernels before their analysis begins.
  std::function<void(frontend::Project &, llvm::MutableArrayRef<Unit>)> foresee = nullptr;
  /// If set, may add to the units' reports what comes from outside the analysis.
  std::function<void(frontend::Project &, const Inputs &, llvm::MutableArrayRef<Unit>)> observe =
      nullptr;
};

/// Sources and settings in, results out.
class Engine {
public:
  /// Fails, with one line for the user, if a setting is wrong.
  static llvm::Expected<Engine> open(EngineSettings settings);

  /// One that reads these texts in place of the files and the overlays at their canonical paths.
  llvm::Expected<Engine> withOverlays(frontend::Overlays::TextsByPath overlays) const;

  /// One that changes each file's options first.
  llvm::Expected<Engine>
  withOptions(std::function<void(llvm::StringRef file, AnalysisOptions &)> change) const;

  /// Lowers and analyses the inputs and the other files that they need. Each step of each unit
  /// comes from the cache or else gets a worker, and the unit records its result or its failure.
  std::vector<Unit> check(const Inputs &inputs);

  /// The sources whose analysis sees one of these, and these.
  std::set<std::string> dependentsOf(const std::set<std::string> &sources, const Inputs &inputs);

  frontend::Project project;

private:
  Engine(frontend::Project project, EngineSettings settings)
      : project(std::move(project)), settings(std::move(settings)) {}

  EngineSettings settings;
};

} // namespace indexlint::engine
