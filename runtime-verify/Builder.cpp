#include "runtime-verify/Builder.h"

#include "runtime-verify/execute/Execution.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

namespace indexlint::runtime {
namespace {

/// Each holds a compiler's memory.
constexpr unsigned kMostThreads = 12;

std::string bitcodeOf(const llvm::Module &module) {
  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(module, out);
  return bitcode;
}

} // namespace

KernelImage::KernelImage(const CompiledKernel &kernel)
    : demands(demandsOf(kernel)), bitcode(bitcodeOf(*kernel.code.module)),
      name(kernel.function->getName()) {}

llvm::Expected<CompiledKernel> KernelImage::load() const {
  CompiledKernel kernel;
  kernel.code.context = std::make_unique<llvm::LLVMContext>();
  if (llvm::Error error = llvm::parseBitcodeFile({bitcode, name}, *kernel.code.context)
                              .moveInto(kernel.code.module))
    return error;
  kernel.function = kernel.code.module->getFunction(name);
  return kernel;
}

Builder::Builder(Device &device, std::string libdevice)
    : libdevice(std::move(libdevice)), device(device),
      pool(llvm::optimal_concurrency(kMostThreads)) {}

template <typename Value, typename Task> Pending<Value> Builder::later(Task task) {
  return pool.async([task = std::move(task)]() -> Result<Value> {
    llvm::Expected<std::unique_ptr<Value>> value = task();
    if (!value)
      return {nullptr, llvm::toString(value.takeError())};
    return {std::move(*value), ""};
  });
}

template <typename Kernel, typename Setting>
Pending<Kernel> Builder::compile(Kernels<Kernel> &kernels, OwnedModule code, const Trial &trial,
                                 llvm::Expected<std::unique_ptr<Kernel>> (Device::*with)(Source,
                                                                                         Setting),
                                 Setting setting) {
  const std::string &name = trial.replay.kernelLinkName;
  const support::Digest digest = support::digestOfAll(bitcodeOf(*code.module), name, setting);
  const std::scoped_lock lock(turn);
  Pending<Kernel> &kernel = kernels[digest];
  if (!kernel.valid())
    kernel = later<Kernel>(
        [this, with, setting,
         source = std::make_shared<Source>(Source{std::move(code), name, libdevice})] {
          return (device.*with)(std::move(*source), setting);
        });
  return kernel;
}

llvm::Expected<Builder::Instrumented>
Builder::instrumented(const KernelImage &image, const Trial &trial, Binding binding) const {
  llvm::Expected<CompiledKernel> kernel = image.load();
  llvm::Expected<KernelMap> map =
      kernel ? instrument(*kernel, trial.replay, device.abilitiesWith(libdevice), binding)
             : kernel.takeError();
  if (!map)
    return map.takeError();
  return Instrumented{std::move(kernel->code), std::move(*map)};
}

Pending<MonitorBuild> Builder::forMonitor(const KernelImage &image, const Trial &trial) {
  return later<MonitorBuild>([&]() -> llvm::Expected<std::unique_ptr<MonitorBuild>> {
    llvm::Expected<Instrumented> own = instrumented(image, trial, Binding::Constants);
    if (!own)
      return own.takeError();
    auto build = std::make_unique<MonitorBuild>();
    build->map = std::move(own->map);
    build->kernel = compile(monitored, std::move(own->code), trial, &Device::withMonitor,
                            needsOf(trial, build->map));
    return build;
  });
}

Pending<ScreenBuild> Builder::forScreen(const KernelImage &image, const Trial &trial) {
  return later<ScreenBuild>([&]() -> llvm::Expected<std::unique_ptr<ScreenBuild>> {
    llvm::Expected<Instrumented> own = instrumented(image, trial, Binding::Inputs);
    if (!own)
      return own.takeError();
    std::optional<ScreenPlans> plans = fitScreen(*own->code.module, own->map);
    if (!plans)
      return nullptr;
    auto build = std::make_unique<ScreenBuild>();
    build->map = std::move(own->map);
    build->plans = std::move(*plans);
    build->kernel = compile(screened, std::move(own->code), trial, &Device::withScreen,
                            build->plans.synchronises);
    if (llvm::any_of(build->map.sites, std::mem_fn(&SiteInfo::dependsOnInvented))) {
      llvm::Expected<Instrumented> exact = instrumented(image, trial, Binding::Constants);
      if (!exact)
        return exact.takeError();
      build->exactMap = std::move(exact->map);
    }
    return build;
  });
}

} // namespace indexlint::runtime
