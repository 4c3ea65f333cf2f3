// Runs an instrumented kernel on the first visible GPU, through the driver API.

#include "runtime-verify/execute/Device.h"
#include "runtime-verify/execute/Driver.h"
#include "runtime-verify/execute/LaunchLimits.h"
#include "runtime-verify/execute/Ptx.h"

#include "llvm/ADT/ScopeExit.h"

#include "llvm/Support/FormatVariadic.h"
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
constexpr uint64_t kMaxBytes = uint64_t{8} << 30;
/// A larger grid of empty blocks takes noticeable time.
constexpr int64_t kMaxProbeBlocks = int64_t{1} << 20;

class GpuDevice : public Device {
public:
  explicit GpuDevice(const Driver &driver) : driver(driver) {}

  llvm::Error open() {
    int device = 0;
    int major = 0;
    int minor = 0;
    std::array<char, 256> text{};
    int result = 0;
    const auto fails = [&](int latest) { return (result = latest) != 0; };
    if (fails(driver.init(0)) || fails(driver.deviceGet(&device, 0)) ||
        fails(driver.deviceGetName(text.data(), text.size() - 1, device)) ||
        fails(driver.deviceGetAttribute(&major, Driver::MajorVersion, device)) ||
        fails(driver.deviceGetAttribute(&minor, Driver::MinorVersion, device)) ||
        fails(driver.deviceGetAttribute(&multiprocessors, Driver::Multiprocessors, device)) ||
        fails(driver.deviceGetAttribute(&hasWatchdog, Driver::HasWatchdog, device)) ||
        fails(driver.primaryCtxRetain(&context, device)))
      return check(result, "open a GPU");
    deviceName = text.data();
    capability = 10 * major + minor;
    if (capability < kOldestCapability)
      return llvm::createStringError(deviceName + " is older than compute capability 7.0");
    // The driver loads its compiler at the first use, which may as well be now.
    return loadKernel(probePtx({}), kProbeKernelName, kernel);
  }

  Backend backend() const override { return Backend::Gpu; }
  std::string name() const override { return deviceName; }
  Abilities abilitiesFor(const frontend::Compilation &compilation) const override {
    return libdeviceOf(compilation).empty() ? Abilities::Ptx : Abilities::PtxAndLibdevice;
  }
  bool isUsable() const override { return !hasFaulted; }

  llvm::Expected<std::optional<std::string>> refusalOf(const Replay &replay,
                                                       const KernelDemands &demands) override {
    Kernel probe;
    const llvm::scope_exit unloadProbe([&] { unload(probe); });
    if (llvm::Error error = loadKernel(probePtx(demands), kProbeKernelName, probe))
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
    const auto narrow = [](int64_t value) {
      return static_cast<unsigned>(std::min<uint64_t>(value, UINT_MAX));
    };
    const int result = driver.launchKernel(
        probe.function, narrow(grid[0]), narrow(grid[1]), narrow(grid[2]), narrow(replay.block[0]),
        narrow(replay.block[1]), narrow(replay.block[2]), narrow(replay.dynamicSharedBytes),
        nullptr, nullptr, nullptr);
    if (llvm::Error error = finish())
      return error;
    if (result == 0)
      return std::nullopt;
    if (!llvm::is_contained(
            {Driver::InvalidValue, Driver::OutOfResources, Driver::InvalidClusterSize}, result))
      return check(result, "try the launch");
    const std::optional<std::string> broken = brokenLimit(replay, demands);
    return "the driver refuses the launch with " + driver.describe(result) +
           (broken ? ": " + *broken : "");
  }

  std::optional<std::string> shortageOfRegisters(const CompiledKernel &original,
                                                 const frontend::Compilation &compilation,
                                                 int64_t threads) override {
    if (threads <= kThreadsWithAllRegisters)
      return std::nullopt;
    const std::optional<std::string> ptx = llvm::expectedToOptional(
        emitOriginalPtx(*original.function, libdeviceOf(compilation), capability));
    Kernel probe;
    const llvm::scope_exit unloadProbe([&] { unload(probe); });
    int most = 0;
    int registers = 0;
    if (!ptx || llvm::errorToBool(loadKernel(*ptx, kProbeKernelName, probe)) ||
        driver.funcGetAttribute(&most, Driver::MaxThreads, probe.function) != 0 ||
        driver.funcGetAttribute(&registers, Driver::Registers, probe.function) != 0 ||
        threads <= most)
      return std::nullopt;
    return llvm::formatv("as Clang and the driver compile it, a thread needs {0} registers, so a "
                         "block can have {1} threads and not {2}",
                         registers, most, threads);
  }

  llvm::Expected<std::optional<std::string>> refusalOfCopy(uint64_t allocated, int64_t offset,
                                                           uint64_t bytes) override {
    uint64_t buffer = 0;
    if (llvm::Error error = check(driver.ctxSetCurrent(context), "use the GPU"))
      return error;
    if (allocated > kMaxBytes)
      return llvm::createStringError("the buffer does not fit the memory budget");
    if (llvm::Error error = allocated == 0
                                ? llvm::Error::success()
                                : check(driver.memAlloc(&buffer, allocated), "allocate memory"))
      return error;
    const int result = driver.memsetD8(buffer + offset, 0, bytes);
    driver.memFree(buffer);
    if (result == Driver::InvalidValue)
      return "the driver refuses the call with " + driver.describe(result);
    if (llvm::Error error = check(result, "try the call"))
      return error;
    return std::nullopt;
  }

  llvm::Error load(OwnedModule code, const frontend::Compilation &compilation,
                   MonitorNeeds needs) override {
    if (memory != 0)
      if (llvm::Error error = check(driver.memFree(std::exchange(memory, 0)), "free memory"))
        return error;
    llvm::Expected<std::string> ptx =
        emitPtx(*code.module, needs, libdeviceOf(compilation), capability);
    if (!ptx)
      return ptx.takeError();
    return loadKernel(*ptx, kMonitorKernelName, kernel);
  }

  llvm::Expected<Capacity> capacity(uint32_t threadsPerBlock) override {
    size_t free = 0;
    size_t total = 0;
    int resident = 0;
    if (llvm::Error error = check(driver.memGetInfo(&free, &total), "measure free memory"))
      return error;
    if (llvm::Error error = check(driver.maxActiveBlocks(&resident, kernel.function,
                                                         static_cast<int>(threadsPerBlock), 0),
                                  "size the launch"))
      return error;
    const auto workers = static_cast<uint32_t>(std::max(resident, 1) * multiprocessors);
    return Capacity{.bytes = std::min<uint64_t>(free / 2, kMaxBytes),
                    .workers = workers,
                    .mostTogether = workers,
                    .work = (hasWatchdog != 0 ? kWorkUnderWatchdog : kWorkPerMultiprocessor) *
                            multiprocessors};
  }

  llvm::Expected<monitor::Address> allocate(uint64_t bytes) override {
    if (llvm::Error error = check(driver.memAlloc(&memory, bytes), "allocate memory"))
      return error;
    if (llvm::Error error = check(driver.memsetD8(memory, 0, bytes), "clear memory"))
      return error;
    return memory;
  }

  llvm::Error write(monitor::Address to, const void *from, size_t bytes) override {
    return check(driver.memcpyHtoD(to, from, bytes), "copy to the GPU");
  }

  llvm::Error read(void *to, monitor::Address from, size_t bytes) override {
    return check(driver.memcpyDtoH(to, from, bytes), "copy from the GPU");
  }

  llvm::Error run(monitor::Address run, monitor::Shift shift, uint32_t threadsPerBlock) override {
    std::array<void *, 2> arguments{&run, &shift};
    if (llvm::Error error =
            check(driver.launchKernel(kernel.function, shift.workers, 1, 1, threadsPerBlock, 1, 1,
                                      0, nullptr, arguments.data(), nullptr),
                  "launch the instrumented kernel"))
      return error;
    return finish();
  }

private:
  struct Kernel {
    Driver::Handle module = nullptr;
    Driver::Handle function = nullptr;
  };

  static llvm::StringRef libdeviceOf(const frontend::Compilation &compilation) {
    return compilation.toolkit ? llvm::StringRef(compilation.toolkit->libdevice) : "";
  }

  llvm::Error check(int result, const llvm::Twine &action) const {
    if (result == 0)
      return llvm::Error::success();
    return llvm::createStringError("the driver cannot " + action + ": " + driver.describe(result));
  }

  llvm::Error finish() {
    const int result = driver.ctxSynchronize();
    hasFaulted |= result != 0;
    return check(result, "finish the run");
  }

  void unload(Kernel &loaded) const {
    if (loaded.module != nullptr)
      driver.moduleUnload(std::exchange(loaded, {}).module);
  }

  llvm::Error loadKernel(const std::string &ptx, const char *name, Kernel &loaded) {
    // The GPU is opened on another thread than the one that uses it.
    if (llvm::Error error = check(driver.ctxSetCurrent(context), "use the GPU"))
      return error;
    unload(loaded);
    std::array<char, 512> log{};
    std::array<int, 2> options{Driver::ErrorLog, Driver::ErrorLogBytes};
    std::array<void *, 2> values{log.data(), reinterpret_cast<void *>(log.size() - 1)};
    if (const int result = driver.moduleLoadDataEx(&loaded.module, ptx.c_str(), options.size(),
                                                   options.data(), values.data()))
      return check(result, "compile PTX (" + llvm::StringRef(log.data()).split('\n').first + ")");
    return check(driver.moduleGetFunction(&loaded.function, loaded.module, name),
                 "find the kernel");
  }

  Driver driver;
  Driver::Handle context = nullptr;
  std::string deviceName;
  int capability = 0;
  int multiprocessors = 0;
  int hasWatchdog = 0;
  Kernel kernel;
  monitor::Address memory = 0;
  bool hasFaulted = false;
};

} // namespace

llvm::Expected<std::unique_ptr<Device>> openGpu() {
  llvm::Expected<Driver> driver = Driver::load();
  if (!driver)
    return driver.takeError();
  auto device = std::make_unique<GpuDevice>(*driver);
  if (llvm::Error error = device->open())
    return error;
  return device;
}

} // namespace indexlint::runtime
