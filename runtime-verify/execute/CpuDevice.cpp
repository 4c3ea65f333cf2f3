// Runs an instrumented kernel in this process, a block at a time.

#include "checks/support/process/Fibres.h"
#include "runtime-verify/execute/Device.h"
#include "runtime-verify/execute/LaunchLimits.h"
#include "runtime-verify/instrument/HostMaths.h"
#include "runtime-verify/instrument/Passes.h"
#include "runtime-verify/monitor/Monitor.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/Memory.h"
#include "llvm/Support/TargetSelect.h"

#include <cstring>
#include <gnu/lib-names.h>

namespace indexlint::runtime {
namespace {

namespace orc = llvm::orc;

constexpr uint32_t kMostFibres = 8192;
constexpr uint64_t kWork = uint64_t{1} << 26;

/// Makes the monitor and the maths the only functions that a kernel can reach.
llvm::Error defineReachableFunctions(orc::LLJIT &jit) {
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
  auto maths = orc::DynamicLibrarySearchGenerator::Load(
      LIBM_SO, jit.getDataLayout().getGlobalPrefix(),
      [](const orc::SymbolStringPtr &name) { return isHostMaths(*name); });
  if (!maths)
    return maths.takeError();
  jit.getMainJITDylib().addGenerator(std::move(*maths));
  return jit.getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols)));
}

class CpuDevice : public Device {
public:
  explicit CpuDevice(uint64_t memoryBytes) : memoryBytes(memoryBytes) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  }

  Backend backend() const override { return Backend::Cpu; }
  std::string name() const override { return "the CPU"; }
  Abilities abilitiesFor(const frontend::Compilation & /*compilation*/) const override {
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
                                                 const frontend::Compilation & /*compilation*/,
                                                 int64_t /*threads*/) override {
    return std::nullopt;
  }

  llvm::Expected<std::optional<std::string>> refusalOfCopy(uint64_t allocated, int64_t offset,
                                                           uint64_t bytes) override {
    if (offset >= 0 && llvm::SaturatingAdd(static_cast<uint64_t>(offset), bytes) <= allocated)
      return std::nullopt;
    return "judged by the sizes alone, the call is refused";
  }

  llvm::Error load(OwnedModule code, const frontend::Compilation & /*compilation*/,
                   MonitorNeeds /*needs*/) override {
    if (const std::error_code error = memory.release())
      return llvm::errorCodeToError(error);
    llvm::Expected<orc::JITTargetMachineBuilder> host = orc::JITTargetMachineBuilder::detectHost();
    if (!host)
      return host.takeError();
    host->setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
    llvm::Expected<std::unique_ptr<llvm::TargetMachine>> machine = host->createTargetMachine();
    if (!machine)
      return machine.takeError();
    code.module->setTargetTriple((*machine)->getTargetTriple());
    code.module->setDataLayout((*machine)->createDataLayout());
    optimise(*code.module->getFunction(kBodyName), **machine);

    if (llvm::Error error = orc::LLJITBuilder()
                                .setJITTargetMachineBuilder(std::move(*host))
                                .setLinkProcessSymbolsByDefault(false)
                                .setPlatformSetUp(orc::setUpInactivePlatform)
                                .create()
                                .moveInto(jit))
      return error;
    jit->getExecutionSession().setErrorReporter(
        [this](llvm::Error error) { linkProblem = llvm::toString(std::move(error)); });
    if (llvm::Error error = defineReachableFunctions(*jit))
      return error;
    if (llvm::Error error = jit->addIRModule({std::move(code.module), std::move(code.context)}))
      return error;
    llvm::Expected<orc::ExecutorAddr> address = jit->lookup(kBodyName);
    if (!address) {
      llvm::consumeError(address.takeError());
      return llvm::createStringError("the kernel cannot be linked for the CPU: " + linkProblem);
    }
    body = address->toPtr<monitor::Body *>();
    return llvm::Error::success();
  }

  llvm::Expected<Capacity> capacity(uint32_t threadsPerBlock) override {
    return Capacity{.bytes = memoryBytes,
                    .workers = 1,
                    .mostTogether = kMostFibres / threadsPerBlock,
                    .work = kWork};
  }

  llvm::Expected<monitor::Address> allocate(uint64_t bytes) override {
    std::error_code error;
    memory = llvm::sys::OwningMemoryBlock(llvm::sys::Memory::allocateMappedMemory(
        bytes, nullptr, llvm::sys::Memory::MF_READ | llvm::sys::Memory::MF_WRITE, error));
    if (error)
      return llvm::errorCodeToError(error);
    return reinterpret_cast<monitor::Address>(memory.base());
  }

  llvm::Error write(monitor::Address to, const void *from, size_t bytes) override {
    std::memcpy(monitor::pointerTo<void>(to), from, bytes);
    return llvm::Error::success();
  }

  llvm::Error read(void *to, monitor::Address from, size_t bytes) override {
    std::memcpy(to, monitor::pointerTo<void>(from), bytes);
    return llvm::Error::success();
  }

  llvm::Error run(monitor::Address run, monitor::Shift shift, uint32_t threadsPerBlock) override {
    std::vector<monitor::Block> blocks(shift.workers);
    return support::runFibres(shift.workers, threadsPerBlock, [&](uint32_t fibre) {
      const uint32_t worker = fibre / threadsPerBlock;
      monitor::work(*monitor::pointerTo<monitor::Run>(run), shift, blocks[worker], worker,
                    fibre % threadsPerBlock, body);
    });
  }

private:
  uint64_t memoryBytes;
  std::string linkProblem;
  std::unique_ptr<orc::LLJIT> jit;
  monitor::Body *body = nullptr;
  llvm::sys::OwningMemoryBlock memory;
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
