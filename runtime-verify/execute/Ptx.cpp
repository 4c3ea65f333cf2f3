#include "runtime-verify/execute/Ptx.h"

#include "runtime-verify/instrument/Passes.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

// From MonitorBitcode.s.
extern "C" const char monitorBitcodeBegin[], monitorBitcodeEnd[];

namespace indexlint::runtime {
namespace {

/// The driver compiles PTX for any later device.
constexpr unsigned kNewestTarget = 90;

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(const llvm::Triple &triple,
                                                                   unsigned capability) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  std::string problem;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr)
    return llvm::createStringError(problem);
  // PTX 8.0 is that of the first CUDA 12 drivers.
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, "sm_" + std::to_string(std::min(capability, kNewestTarget)), "+ptx80", {},
      std::nullopt, std::nullopt, llvm::CodeGenOptLevel::Less));
}

llvm::Error linkIn(llvm::Module &module, llvm::MemoryBufferRef bitcode, unsigned flags) {
  auto library = llvm::getLazyBitcodeModule(bitcode, module.getContext());
  if (!library)
    return library.takeError();
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(*library), flags))
    return llvm::createStringError("cannot link " + bitcode.getBufferIdentifier());
  return llvm::Error::success();
}

llvm::Error linkLibdevice(llvm::Module &module, llvm::StringRef path) {
  if (llvm::none_of(module, [](const llvm::Function &function) {
        return function.getName().starts_with("__nv_");
      }))
    return llvm::Error::success();
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return linkIn(module, **file, llvm::Linker::LinkOnlyNeeded);
}

void removeCallsOf(llvm::Function &function) {
  for (llvm::User *call : llvm::make_early_inc_range(function.users()))
    llvm::cast<llvm::CallInst>(call)->eraseFromParent();
}

/// Leaves only what the run uses: compiling the monitor takes longer than most runs.
void removeUnused(llvm::Module &module, MonitorNeeds needs) {
  if (!needs.shadow)
    removeCallsOf(*module.getFunction("traceAccess"));
  if (!needs.order)
    for (const char *name : {"signalFlag", "meetViews"})
      removeCallsOf(*module.getFunction(name));
  if (!needs.synchronisation)
    removeCallsOf(*module.getFunction("leaveBlock"));
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (llvm::Function &function : llvm::make_early_inc_range(module))
      if (function.use_empty() && function.getName() != kMonitorKernelName) {
        function.eraseFromParent();
        hasChanged = true;
      }
}

void fitToDevice(llvm::Function &function) {
  function.removeFnAttr("target-cpu");
  function.removeFnAttr("target-features");
  // The limit on registers follows from this, and any block size must fit.
  if (function.getName() == kMonitorKernelName)
    function.addFnAttr("nvvm.maxntid", std::to_string(1U << monitor::kRankBits));
  else if (!function.isDeclaration())
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  // The default scope includes the host, and is far slower.
  const llvm::SyncScope::ID device = function.getContext().getOrInsertSyncScopeID("device");
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (instruction.isAtomic())
      llvm::setAtomicSyncScopeID(&instruction, device);
}

llvm::Expected<std::string> ptxOf(llvm::Module &module, llvm::TargetMachine &machine) {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile))
    return llvm::createStringError("LLVM cannot emit PTX");
  passes.run(module);
  return text.str().str();
}

} // namespace

llvm::Expected<std::string> emitPtx(llvm::Module &module, MonitorNeeds needs,
                                    llvm::StringRef libdevice, unsigned capability) {
  auto machine = createMachine(module.getTargetTriple(), capability);
  if (!machine)
    return machine.takeError();
  module.setDataLayout((*machine)->createDataLayout());
  optimise(*module.getFunction(kBodyName), **machine);
  const llvm::StringRef monitor(monitorBitcodeBegin, monitorBitcodeEnd - monitorBitcodeBegin);
  if (llvm::Error error = linkIn(module, {monitor, "the monitor"}, llvm::Linker::None))
    return error;
  if (llvm::Error error = linkLibdevice(module, libdevice))
    return error;
  removeUnused(module, needs);
  llvm::for_each(module, fitToDevice);

  return ptxOf(module, **machine);
}

llvm::Expected<std::string> emitOriginalPtx(const llvm::Function &kernel, llvm::StringRef libdevice,
                                            unsigned capability) {
  const std::unique_ptr<llvm::Module> module = llvm::CloneModule(*kernel.getParent());
  llvm::StripDebugInfo(*module);
  auto machine = createMachine(module->getTargetTriple(), capability);
  if (!machine)
    return machine.takeError();
  module->getFunction(kernel.getName())->setName(kProbeKernelName);
  if (llvm::Error error =
          libdevice.empty() ? llvm::Error::success() : linkLibdevice(*module, libdevice))
    return error;
  for (llvm::Function &function : *module) {
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    if (function.isDeclaration())
      continue;
    function.setComdat(nullptr);
    function.setLinkage(function.getName() == kProbeKernelName
                            ? llvm::GlobalValue::ExternalLinkage
                            : llvm::GlobalValue::InternalLinkage);
  }
  optimiseFully(*module, **machine);
  // An instruction that this target lacks would end the process.
  if (llvm::any_of(*module, [](const llvm::Function &function) {
        return function.getName().contains("mma") || function.getName().contains("cluster") ||
               function.getName().contains("cp.async");
      }))
    return llvm::createStringError("it needs another target");
  return ptxOf(*module, **machine);
}

std::string probePtx(const KernelDemands &demands) {
  std::string text = llvm::formatv(".version 8.0\n.target sm_{0}\n.address_size 64\n"
                                   ".visible .entry {1}()\n",
                                   demands.cluster ? 90 : 70, kProbeKernelName);
  if (demands.maxThreads)
    text += llvm::formatv(".maxntid {0}, 1, 1\n", *demands.maxThreads);
  if (const auto &cluster = demands.cluster)
    text += llvm::formatv(".explicitcluster\n.reqnctapercluster {0}, {1}, {2}\n", (*cluster)[0],
                          (*cluster)[1], (*cluster)[2]);
  text += "{\n";
  if (demands.staticSharedBytes != 0)
    text += llvm::formatv(".shared .b8 fixed[{0}];\nst.volatile.shared.u8 [fixed], 0;\n",
                          demands.staticSharedBytes);
  return text + "ret;\n}\n";
}

} // namespace indexlint::runtime
