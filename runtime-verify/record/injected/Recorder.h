#pragma once

#include "runtime-verify/record/Format.h"
#include "runtime-verify/record/injected/Choice.h"
#include "runtime-verify/record/injected/Modules.h"

#include "llvm/ADT/DenseMap.h"

#include <mutex>

namespace indexlint::record {

/// All that one process records. Any of its threads may call it.
class Recorder {
  struct Kernel;

public:
  Recorder(const DriverApi &driver, Journal journal, uint64_t launchesPerKernel)
      : driver(driver), journal(std::move(journal)), launchesPerKernel(launchesPerKernel) {}

  void noteModule(llvm::StringRef image);
  /// From now on a handle may name other code.
  void noteUnloading();
  /// What became of a launch.
  struct Fate {
    /// Why it is not kept, which is a literal; or null.
    const char *omission = nullptr;
    /// Otherwise, how many have been with it.
    uint64_t number = 0;
    Kernel *kernel = nullptr;
    /// Whether the omission is counted, so that nothing is left to do unless the launch fails.
    bool isCounted = false;
  };

  Fate noteLaunch(const LaunchCall &call);
  /// After the driver has answered with `result`, which is a `CUresult`.
  void noteResult(const LaunchCall &call, Fate fate, int result);
  void noteGraphLaunch();
  /// It needs no memory.
  void noteFailure() const {
    journal.appendLine(R"({"omitted":1,"reason":"the recorder failed on it"})"
                       "\n");
  }
  /// Writes how often each thing was left out. Without it, only that it was is known.
  void finish();

private:
  using Arguments = llvm::SmallVector<Bytes, 16>;

  struct Kernel {
    Choice choice;
    bool isOfLibrary = false;
    Frameworks frameworks = {};
    /// By reason, which is a literal.
    std::map<const char *, uint64_t> omissions = {};
  };

  /// What a handle stands for, which spares most launches every call of the driver.
  struct Function {
    Kernel *kernel = nullptr;
    std::optional<llvm::SmallVector<size_t, 16>> parameterBytes;
  };

  Kernel &kernelOf(const LaunchCall &call);
  LaunchCall asItRuns(LaunchCall call) const;
  std::optional<Arguments> argumentsOf(const LaunchCall &call) const;
  static bool repeats(const LaunchCall &call, const Function &function);
  Fate keep(const LaunchCall &given, Kernel &kernel, bool isRefused);
  void omit(const char *name, Kernel &kernel, const char *reason) const;
  void writeOmission(llvm::StringRef name, const char *reason, uint64_t count) const;

  DriverApi driver;
  Journal journal;
  uint64_t launchesPerKernel;
  /// Loading a module for a launch comes back here.
  std::recursive_mutex turn;
  Modules modules;
  /// Those of one name share a budget, though they may be of different modules.
  llvm::StringMap<Kernel> kernels;
  llvm::DenseMap<Handle, Function> functions;
  Staging staging;
  uint64_t launchesKept = 0;
};

} // namespace indexlint::record
