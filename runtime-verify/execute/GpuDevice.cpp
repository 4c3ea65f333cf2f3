// Runs an instrumented kernel on the first visible GPU, through the driver API.

#include "runtime-verify/execute/Device.h"
#include "runtime-verify/execute/GpuContext.h"
#include "runtime-verify/execute/LaunchLimits.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"

#include <climits>

namespace indexlint::runtime {
namespace {

/// The monitor's waits need the independent scheduling of threads that came with Volta.
constexpr int kOldestCapability = 70;
constexpr uint64_t kWorkPerMultiprocessor = uint64_t{1} << 26;
/// A GPU that drives a display resets a launch after about two seconds.
constexpr uint64_t kWorkUnderWatchdog = uint64_t{1} << 20;
/// Any kernel can have a block of this size.
constexpr int64_t kThreadsWithAllRegisters = 256;
constexpr uint64_t kLargestCopyTried = uint64_t{8} << 30;
/// A larger grid of empty blocks takes noticeable time.
constexpr int64_t kMaxProbeBlocks = int64_t{1} << 20;

struct Properties {
  std::string name;
  int capability = 0;
  int multiprocessors = 0;
  int hasWatchdog = 0;
  int mostSharedBytes = 0;
};

class MonitoredOnGpu : public MonitoredKernel {
public:
  MonitoredOnGpu(GpuContext &context, LoadedKernel kernel, int multiprocessors)
      : context(context), kernel(std::move(kernel)), multiprocessors(multiprocessors) {}

  llvm::Expected<Workers> workers(uint32_t threadsPerBlock) const override {
    int resident = 0;
    if (const int result = context.driver.maxActiveBlocks(&resident, kernel.function,
                                                          static_cast<int>(threadsPerBlock), 0))
      return context.driver.check(result, "size the launch");
    const auto count = static_cast<uint32_t>(std::max(resident, 1) * multiprocessors);
    return Workers{count, count};
  }

  llvm::Error run(monitor::Address run, monitor::Shift shift, uint32_t threadsPerBlock) override {
    std::array<void *, 4> arguments{&run, &shift.begin, &shift.end, &shift.workers};
    return context.run(kernel, {shift.workers, 1, 1}, {threadsPerBlock, 1, 1}, 0, arguments.data());
  }

private:
  GpuContext &context;
  LoadedKernel kernel;
  int multiprocessors;
};

class ScreenedOnGpu : public ScreenedKernel {
public:
  ScreenedOnGpu(GpuContext &context, LoadedKernel kernel)
      : context(context), kernel(std::move(kernel)) {}

  llvm::Error run(const screen::Launch &launch, const Triple &grid, const Triple &block) override {
    const Driver &driver = context.driver;
    uint64_t address = 0;
    int result = 0;
    const auto fails = [&](int latest) { return (result = latest) != 0; };
    if (fails(driver.moduleGetGlobal(&address, nullptr, kernel.module.get(), kScreenLaunchName)) ||
        fails(driver.memcpyHtoD(address, &launch, sizeof launch)) ||
        fails(driver.funcSetAttribute(kernel.function, Driver::MaxDynamicSharedBytes,
                                      static_cast<int>(launch.blockBytes))))
      return driver.check(result, "prepare the launch");
    return context.run(kernel, grid, block, launch.blockBytes, nullptr);
  }

private:
  GpuContext &context;
  LoadedKernel kernel;
};

class GpuDevice : public Device {
public:
  GpuDevice(const Driver &driver, int device, Properties properties)
      : context(driver, device), properties(std::move(properties)) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  }

  llvm::Error start() override { return context.enter(); }
  Backend backend() const override { return Backend::Gpu; }
  std::string name() const override { return properties.name; }
  Abilities abilitiesWith(llvm::StringRef libdevice) const override {
    return libdevice.empty() ? Abilities::Ptx : Abilities::PtxAndLibdevice;
  }
  bool isUsable() const override { return !context.hasFaulted(); }

  llvm::Expected<std::optional<std::string>> refusalOf(const Replay &replay,
                                                       const KernelDemands &demands) override {
    LoadedKernel probe;
    if (llvm::Error error = context.load(probePtx(demands)).moveInto(probe))
      return error;
    // As in the user's program, a failure here shows when the launch is refused.
    if (replay.optedInSharedBytes)
      driver.funcSetAttribute(
          probe.function, Driver::MaxDynamicSharedBytes,
          static_cast<int>(std::min<int64_t>(*replay.optedInSharedBytes, INT_MAX)));
    if (demands.allowsLargeClusters)
      driver.funcSetAttribute(probe.function, Driver::NonPortableClusterSize, 1);
    Triple grid = replay.grid;
    Replay onlyGrid;
    onlyGrid.grid = grid;
    onlyGrid.block = {1, 1, 1};
    if (!brokenLimit(onlyGrid, demands) && grid[0] * grid[1] * grid[2] > kMaxProbeBlocks)
      grid = demands.cluster.value_or(Triple{1, 1, 1});
    const int result =
        context.launch(probe, grid, replay.block, replay.dynamicSharedBytes, nullptr);
    if (llvm::Error error = context.finish())
      return error;
    if (result == 0)
      return std::nullopt;
    if (!llvm::is_contained(
            {Driver::InvalidValue, Driver::OutOfResources, Driver::InvalidClusterSize}, result))
      return driver.check(result, "try the launch");
    const std::optional<std::string> broken = brokenLimit(replay, demands);
    return "the driver refuses the launch with " + driver.describe(result) +
           (broken ? ": " + *broken : "");
  }

  std::optional<std::string> shortageOfRegisters(const CompiledKernel &original,
                                                 llvm::StringRef libdevice,
                                                 int64_t threads) override {
    if (threads <= kThreadsWithAllRegisters)
      return std::nullopt;
    const std::optional<LoadedKernel> probe = llvm::expectedToOptional(
        context.load(originalPtx(*original.function, libdevice, properties.capability)));
    int most = 0;
    int registers = 0;
    if (!probe || driver.funcGetAttribute(&most, Driver::MaxThreads, probe->function) != 0 ||
        driver.funcGetAttribute(&registers, Driver::Registers, probe->function) != 0 ||
        threads <= most)
      return std::nullopt;
    return llvm::formatv("as Clang and the driver compile it, a thread needs {0} registers, so a "
                         "block can have {1} threads and not {2}",
                         registers, most, threads);
  }

  llvm::Expected<std::optional<std::string>> refusalOfCopy(uint64_t allocated, int64_t offset,
                                                           uint64_t bytes) override {
    uint64_t buffer = 0;
    if (allocated > kLargestCopyTried)
      return llvm::createStringError("the buffer does not fit the memory budget");
    if (llvm::Error error =
            allocated == 0 ? llvm::Error::success()
                           : driver.check(driver.memAlloc(&buffer, allocated), "allocate memory"))
      return error;
    const int result = driver.memsetD8(buffer + offset, 0, bytes);
    driver.memFree(buffer);
    if (result == Driver::InvalidValue)
      return "the driver refuses the call with " + driver.describe(result);
    if (llvm::Error error = driver.check(result, "try the call"))
      return error;
    return std::nullopt;
  }

  llvm::Expected<std::unique_ptr<MonitoredKernel>> withMonitor(Source source,
                                                               MonitorNeeds needs) override {
    llvm::Expected<LoadedKernel> kernel =
        context.load(ptxWithMonitor(source, needs, properties.capability));
    if (!kernel)
      return kernel.takeError();
    return std::make_unique<MonitoredOnGpu>(context, *kernel, properties.multiprocessors);
  }

  llvm::Expected<std::unique_ptr<ScreenedKernel>> withScreen(Source source,
                                                             bool /*synchronises*/) override {
    llvm::Expected<LoadedKernel> kernel =
        context.load(ptxWithScreen(source, properties.capability));
    if (!kernel)
      return kernel.takeError();
    return std::make_unique<ScreenedOnGpu>(context, *kernel);
  }

  llvm::Expected<Capacity> capacity() override {
    size_t free = 0;
    size_t total = 0;
    if (const int result = driver.memGetInfo(&free, &total))
      return driver.check(result, "measure free memory");
    return Capacity{
        .bytes = free / 2,
        .work = (properties.hasWatchdog != 0 ? kWorkUnderWatchdog : kWorkPerMultiprocessor) *
                properties.multiprocessors,
        .blockBytes = static_cast<uint64_t>(properties.mostSharedBytes)};
  }

  llvm::Expected<Allocation> allocate(uint64_t bytes, Use /*use*/) override {
    Allocation memory;
    if (const int result = driver.memAlloc(&memory.address, bytes))
      return driver.check(result, "allocate memory");
    memory.owner = {nullptr, [this, address = memory.address](void *) { driver.memFree(address); }};
    if (const int result = driver.memsetD8(memory.address, 0, bytes))
      return driver.check(result, "clear memory");
    return memory;
  }

  llvm::Error write(monitor::Address to, const void *from, size_t bytes) override {
    return driver.check(driver.memcpyHtoD(to, from, bytes), "copy to the GPU");
  }

  llvm::Error read(void *to, monitor::Address from, size_t bytes) override {
    return driver.check(driver.memcpyDtoH(to, from, bytes), "copy from the GPU");
  }

  llvm::Error copy(monitor::Address to, monitor::Address from, size_t bytes) override {
    return driver.check(driver.memcpyDtoD(to, from, bytes), "copy on the GPU");
  }

private:
  GpuContext context;
  const Driver &driver = context.driver;
  Properties properties;
};

} // namespace

llvm::Expected<std::unique_ptr<Device>> openGpu() {
  llvm::Expected<Driver> driver = Driver::load();
  if (!driver)
    return driver.takeError();
  int device = 0;
  int major = 0;
  int minor = 0;
  Properties properties;
  std::array<char, 256> name{};
  int result = 0;
  const auto fails = [&](int latest) { return (result = latest) != 0; };
  const auto lacks = [&](int &value, Driver::DeviceAttribute attribute) {
    return fails(driver->deviceGetAttribute(&value, attribute, device));
  };
  if (fails(driver->init(0)) || fails(driver->deviceGet(&device, 0)) ||
      fails(driver->deviceGetName(name.data(), name.size() - 1, device)) ||
      lacks(major, Driver::MajorVersion) || lacks(minor, Driver::MinorVersion) ||
      lacks(properties.multiprocessors, Driver::Multiprocessors) ||
      lacks(properties.hasWatchdog, Driver::HasWatchdog) ||
      lacks(properties.mostSharedBytes, Driver::MostSharedBytes))
    return driver->check(result, "open a GPU");
  properties.name = name.data();
  properties.capability = 10 * major + minor;
  if (properties.capability < kOldestCapability)
    return llvm::createStringError(properties.name + " is older than compute capability 7.0");
  return std::make_unique<GpuDevice>(*driver, device, std::move(properties));
}

} // namespace indexlint::runtime
