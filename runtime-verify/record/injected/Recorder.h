#pragma once

#include "runtime-verify/record/Format.h"
#include "runtime-verify/record/injected/Choice.h"
#include "runtime-verify/record/injected/Modules.h"

#include <mutex>

namespace indexlint::record {

/// All that one process records. Any of its threads may call it.
class Recorder {
public:
  Recorder(const DriverApi &driver, Journal journal, uint64_t launchesPerKernel)
      : driver(driver), journal(std::move(journal)), launchesPerKernel(launchesPerKernel) {}

  void noteModule(llvm::StringRef image);
  /// The launch's name in the journal, if it is kept.
  std::optional<std::string> noteLaunch(LaunchCall call);
  void noteRefusal(const std::string &launch, int result) const;
  void noteGraphLaunch();
  /// Writes how often each thing was left out. Without it, only that it was is known.
  void finish();

private:
  struct Kernel {
    Choice choice;
    /// The offset and the size of each.
    std::vector<std::pair<size_t, size_t>> parameters = {};
    bool isOfLibrary = false;
    /// By reason, which is a literal.
    std::map<const char *, uint64_t> omissions = {};
  };

  Kernel &kernelOf(const LaunchCall &call);
  Handle functionOf(Handle functionOrKernel) const;
  void omit(llvm::StringRef name, Kernel &kernel, const char *reason) const;
  void writeOmission(llvm::StringRef name, const char *reason, uint64_t count) const;

  DriverApi driver;
  Journal journal;
  uint64_t launchesPerKernel;
  /// Loading a module for a launch comes back here.
  std::recursive_mutex turn;
  Modules modules;
  llvm::StringMap<Kernel> kernels;
  uint64_t launchesKept = 0;
};

} // namespace indexlint::record
