// Runs an instrumented kernel in this process.

#include "checks/model/program/Maths.h"
#include "checks/support/process/Fibres.h"
#include "runtime-verify/execute/CpuScreen.h"
#include "runtime-verify/execute/Device.h"
#include "runtime-verify/execute/LaunchLimits.h"
#include "runtime-verify/execute/Linking.h"
#include "runtime-verify/instrument/Passes.h"
#include "runtime-verify/monitor/Monitor.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/Memory.h"
#include "llvm/Support/TargetSelect.h"

#include <cstring>
#include <gnu/lib-names.h>
#include <sys/mman.h>

namespace indexlint::runtime {
namespace {

namespace orc = llvm::orc;

constexpr uint32_t kMostFibres = 8192;
constexpr uint64_t kWork = uint64_t{1} << 26;
constexpr uint64_t kBlockBytes = 4 << 20;
constexpr const char *kScreenEntry = "screenThread";

/// Makes the checks and the maths the only functions that a kernel can reach.
llvm::Error defineReachableFunctions(orc::LLJIT &jit, const screen::Launch *launch) {
  orc::SymbolMap symbols;
  const auto define = [&](llvm::StringRef name, auto *function) {
    symbols[jit.mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(function),
                                          llvm::JITSymbolFlags::Exported};
  };
  define("monitorAccess", monitor::monitorAccess);
  define("monitorTransfer", monitor::monitorTransfer);
  define("monitorLoop", monitor::monitorLoop);
  define("monitorHalt", monitor::monitorHalt);
  define("monitorBarrier", monitor::monitorBarrier);
  define("monitorWideBarrier", monitor::monitorWideBarrier);
  define("monitorSyncWarp", monitor::monitorSyncWarp);
  define("monitorShuffle", monitor::monitorShuffle);
  define("monitorCombine", monitor::monitorCombine);
  define("monitorFence", monitor::monitorFence);
  define("monitorPoll", monitor::monitorPoll);
  define("monitorGate", monitor::monitorGate);
  define("screenAwaitBlock", awaitBlockOnCpu);
  define("screenMeetLanes", meetLanesOnCpu);
  define("screenOfferOf", offerOnCpu);
  if (launch != nullptr)
    define("screenLaunch", launch);
  auto maths = orc::DynamicLibrarySearchGenerator::Load(
      LIBM_SO, jit.getDataLayout().getGlobalPrefix(),
      [](const orc::SymbolStringPtr &name) { return isMathsOfC(*name); });
  if (!maths)
    return maths.takeError();
  jit.getMainJITDylib().addGenerator(std::move(*maths));
  return jit.getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols)));
}

/// One module, compiled for this process.
class NativeCode {
public:
  /// Returns the entry. With a `launch`, the module is one for the screen.
  llvm::Expected<orc::ExecutorAddr> compile(OwnedModule code, const screen::Launch *launch) {
    llvm::Expected<orc::JITTargetMachineBuilder> host = orc::JITTargetMachineBuilder::detectHost();
    if (!host)
      return host.takeError();
    host->setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
    llvm::Expected<std::unique_ptr<llvm::TargetMachine>> machine = host->createTargetMachine();
    if (!machine)
      return machine.takeError();
    llvm::Module &module = *code.module;
    module.setTargetTriple((*machine)->getTargetTriple());
    module.setDataLayout((*machine)->createDataLayout());
    if (launch != nullptr) {
      if (llvm::Error error = link(module, Library::CpuScreen))
        return error;
      exposeOnly(module, {kScreenEntry});
      module.getNamedGlobal("screenLaunch")->setConstant(true);
      specialise(module, **machine);
    } else {
      optimise(*module.getFunction(kBodyName), **machine);
    }

    if (llvm::Error error = orc::LLJITBuilder()
                                .setJITTargetMachineBuilder(std::move(*host))
                                .setLinkProcessSymbolsByDefault(false)
                                .setPlatformSetUp(orc::setUpInactivePlatform)
                                .create()
                                .moveInto(jit))
      return error;
    jit->getExecutionSession().setErrorReporter(
        [this](llvm::Error error) { linkProblem = llvm::toString(std::move(error)); });
    if (llvm::Error error = defineReachableFunctions(*jit, launch))
      return error;
    if (llvm::Error error = jit->addIRModule({std::move(code.module), std::move(code.context)}))
      return error;
    if (std::optional<orc::ExecutorAddr> entry =
            llvm::expectedToOptional(jit->lookup(launch != nullptr ? kScreenEntry : kBodyName)))
      return *entry;
    return llvm::createStringError("the kernel cannot be linked for the CPU: " + linkProblem);
  }

private:
  std::string linkProblem;
  std::unique_ptr<orc::LLJIT> jit;
};

struct MonitoredOnCpu : MonitoredKernel {
  llvm::Expected<Workers> workers(uint32_t threadsPerBlock) const override {
    return Workers{.useful = 1, .mostTogether = kMostFibres / threadsPerBlock};
  }

  llvm::Error run(monitor::Address run, monitor::Shift shift, uint32_t threadsPerBlock) override {
    std::vector<monitor::Block> blocks(shift.workers);
    return support::runFibres(shift.workers, threadsPerBlock, [&](uint32_t fibre) {
      const uint32_t worker = fibre / threadsPerBlock;
      monitor::work(*monitor::pointerTo<monitor::Run>(run), shift, blocks[worker], worker,
                    fibre % threadsPerBlock, entry.toPtr<monitor::Body *>());
    });
  }

  NativeCode code;
  orc::ExecutorAddr entry;
};

struct ScreenedOnCpu : ScreenedKernel {
  llvm::Error run(const screen::Launch &given, const Triple &grid, const Triple &block) override {
    launch = given;
    return screenOnCpu(entry.toPtr<decltype(screen::screenThread) *>(), synchronises, launch, grid,
                       block);
  }

  screen::Launch launch{};
  bool synchronises = false;
  NativeCode code;
  orc::ExecutorAddr entry;
};

class CpuDevice : public Device {
public:
  explicit CpuDevice(uint64_t memoryBytes) : memoryBytes(memoryBytes) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  }

  llvm::Error start() override { return llvm::Error::success(); }
  Backend backend() const override { return Backend::Cpu; }
  std::string name() const override { return "the CPU"; }
  Abilities abilitiesWith(llvm::StringRef /*libdevice*/) const override {
    return Abilities::HostMaths;
  }
  bool isUsable() const override { return true; }

  llvm::Expected<std::optional<std::string>> refusalOf(const Replay &replay,
                                                       const KernelDemands &demands) override {
    if (const std::optional<std::string> broken = brokenLimit(replay, demands))
      return "judged by a table of CUDA's limits, the launch is refused: " + *broken;
    return std::nullopt;
  }

  std::optional<std::string> shortageOfRegisters(const CompiledKernel & /*kernel*/,
                                                 llvm::StringRef /*libdevice*/,
                                                 int64_t /*threads*/) override {
    return std::nullopt;
  }

  llvm::Expected<std::optional<std::string>> refusalOfCopy(uint64_t allocated, int64_t offset,
                                                           uint64_t bytes) override {
    if (offset >= 0 && llvm::SaturatingAdd(static_cast<uint64_t>(offset), bytes) <= allocated)
      return std::nullopt;
    return "judged by the sizes alone, the call is refused";
  }

  llvm::Expected<std::unique_ptr<MonitoredKernel>> withMonitor(Source source,
                                                               MonitorNeeds /*needs*/) override {
    auto kernel = std::make_unique<MonitoredOnCpu>();
    if (llvm::Error error =
            kernel->code.compile(std::move(source.code), nullptr).moveInto(kernel->entry))
      return error;
    return kernel;
  }

  llvm::Expected<std::unique_ptr<ScreenedKernel>> withScreen(Source source,
                                                             bool synchronises) override {
    auto kernel = std::make_unique<ScreenedOnCpu>();
    kernel->synchronises = synchronises;
    if (llvm::Error error =
            kernel->code.compile(std::move(source.code), &kernel->launch).moveInto(kernel->entry))
      return error;
    return kernel;
  }

  llvm::Expected<Capacity> capacity() override {
    return Capacity{.bytes = memoryBytes, .work = kWork, .blockBytes = kBlockBytes};
  }

  llvm::Expected<Allocation> allocate(uint64_t bytes, Use use) override {
    std::error_code error;
    auto memory =
        std::make_shared<llvm::sys::OwningMemoryBlock>(llvm::sys::Memory::allocateMappedMemory(
            bytes, nullptr, llvm::sys::Memory::MF_READ | llvm::sys::Memory::MF_WRITE, error));
    if (error)
      return llvm::errorCodeToError(error);
    if (use == Use::Most)
      madvise(memory->base(), memory->allocatedSize(), MADV_HUGEPAGE);
    return Allocation{reinterpret_cast<monitor::Address>(memory->base()), memory};
  }

  llvm::Error write(monitor::Address to, const void *from, size_t bytes) override {
    std::memcpy(monitor::pointerTo<void>(to), from, bytes);
    return llvm::Error::success();
  }

  llvm::Error read(void *to, monitor::Address from, size_t bytes) override {
    std::memcpy(to, monitor::pointerTo<void>(from), bytes);
    return llvm::Error::success();
  }

  llvm::Error copy(monitor::Address to, monitor::Address from, size_t bytes) override {
    return write(to, monitor::pointerTo<void>(from), bytes);
  }

private:
  uint64_t memoryBytes;
};

} // namespace

std::unique_ptr<Device> openCpu(uint64_t memoryBytes) {
  return std::make_unique<CpuDevice>(memoryBytes);
}

} // namespace indexlint::runtime

namespace indexlint::monitor::inline platform {

void pause() { support::pauseFibre(); }

void syncWorker() { support::synchroniseFibres(); }

} // namespace indexlint::monitor::inline platform
