#pragma once

#include "checks/support/bytes/Digest.h"
#include "runtime-verify/execute/Device.h"
#include "runtime-verify/instrument/FitScreen.h"

#include "llvm/Support/ThreadPool.h"

#include <map>
#include <mutex>

namespace indexlint::runtime {

/// A kernel in a form of which any thread can make a copy.
class KernelImage {
public:
  explicit KernelImage(const CompiledKernel &kernel);

  llvm::Expected<CompiledKernel> load() const;

  const KernelDemands demands;

private:
  std::string bitcode;
  std::string name;
};

/// A value that several threads may wait for, or why there is none.
template <typename Value> struct Result {
  std::shared_ptr<Value> value;
  std::string problem;
};
template <typename Value> using Pending = std::shared_future<Result<Value>>;

template <typename Value> llvm::Expected<Value &> await(const Pending<Value> &pending) {
  if (const Result<Value> &result = pending.get(); result.value == nullptr)
    return llvm::createStringError(result.problem);
  return *pending.get().value;
}

struct MonitorBuild {
  KernelMap map;
  Pending<MonitoredKernel> kernel;
};

struct ScreenBuild {
  KernelMap map;
  ScreenPlans plans;
  /// If anything rests on invented values: what does so at this launch's own arguments.
  std::optional<KernelMap> exactMap;
  Pending<ScreenedKernel> kernel;
};

/// Instruments and compiles on all cores. Launches whose code comes out the same share it.
class Builder {
public:
  Builder(Device &device, std::string libdevice);

  /// The image and the trial must outlive this object.
  Pending<MonitorBuild> forMonitor(const KernelImage &image, const Trial &trial);
  /// It has no value if the kernel is not one for the screen.
  Pending<ScreenBuild> forScreen(const KernelImage &image, const Trial &trial);

  const std::string libdevice;

private:
  struct Instrumented {
    OwnedModule code;
    KernelMap map;
  };
  template <typename Kernel> using Kernels = std::map<support::Digest, Pending<Kernel>>;

  llvm::Expected<Instrumented> instrumented(const KernelImage &image, const Trial &trial,
                                            Binding binding) const;
  template <typename Value, typename Task> Pending<Value> later(Task task);
  template <typename Kernel, typename Setting>
  Pending<Kernel> compile(Kernels<Kernel> &kernels, OwnedModule code, const Trial &trial,
                          llvm::Expected<std::unique_ptr<Kernel>> (Device::*with)(Source, Setting),
                          Setting setting);

  Device &device;
  std::mutex turn;
  Kernels<MonitoredKernel> monitored;
  Kernels<ScreenedKernel> screened;
  /// Last, so that its work ends first.
  llvm::DefaultThreadPool pool;
};

} // namespace indexlint::runtime
