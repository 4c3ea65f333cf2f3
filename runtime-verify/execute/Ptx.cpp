#include "runtime-verify/execute/Ptx.h"

#include "runtime-verify/execute/Linking.h"
#include "runtime-verify/instrument/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <future>

namespace indexlint::runtime {
namespace {

/// The driver compiles PTX for any later device.
constexpr unsigned kNewestTarget = 90;
constexpr const char *kMonitorEntry = "monitorMain";
constexpr const char *kScreenKernelName = "screenKernel";
constexpr const char *kProbeKernelName = "probe";

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(const llvm::Triple &triple,
                                                                   unsigned capability) {
  std::string problem;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr)
    return llvm::createStringError(problem);
  // PTX 8.0 is that of the first CUDA 12 drivers.
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, "sm_" + std::to_string(std::min(capability, kNewestTarget)), "+ptx80", {},
      std::nullopt, std::nullopt, llvm::CodeGenOptLevel::Less));
}

void removeUnused(llvm::Module &module) {
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (llvm::Function &function : llvm::make_early_inc_range(module))
      if (function.use_empty() && (function.hasLocalLinkage() || function.isDeclaration())) {
        function.eraseFromParent();
        hasChanged = true;
      }
}

/// The default scope includes the host, and is far slower.
void narrowScopes(llvm::Module &module) {
  const llvm::SyncScope::ID device = module.getContext().getOrInsertSyncScopeID("device");
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (instruction.isAtomic())
        llvm::setAtomicSyncScopeID(&instruction, device);
}

/// Returns the name that it has from now on.
std::string makeKernel(llvm::Function &kernel, std::string newName) {
  kernel.setCallingConv(llvm::CallingConv::PTX_Kernel);
  // The limit on registers follows from this, and any block size must fit.
  kernel.addFnAttr("nvvm.maxntid", std::to_string(1U << monitor::kRankBits));
  std::ranges::replace_if(newName, std::not_fn(llvm::isAlnum), '_');
  kernel.setName(newName);
  return kernel.getName().str();
}

llvm::Expected<Ptx> ptxOf(llvm::Module &module, llvm::TargetMachine &machine,
                          std::string kernelName) {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile))
    return llvm::createStringError("LLVM cannot emit PTX");
  passes.run(module);
  return Ptx{{text.str().str()}, std::move(kernelName)};
}

/// What the monitor's parts call of one another, and whether a run needs it.
std::array<std::pair<llvm::StringRef, bool>, 4> hooksFor(MonitorNeeds needs) {
  return {{{"traceAccess", needs.shadow},
           {"signalFlag", needs.order},
           {"meetViews", needs.order},
           {"leaveBlock", needs.synchronisation}}};
}

struct Part {
  std::vector<std::string> entries;
  /// Whether they do nothing.
  bool isEmpty = false;
};

std::vector<Part> partsFor(const llvm::Module &module, MonitorNeeds needs) {
  const Part core{{kMonitorEntry, "monitorAccess", "monitorLoop", "monitorHalt"}};
  std::vector<Part> parts{{.entries = {}, .isEmpty = true}, core};
  for (const llvm::Function &function : module)
    if (const llvm::StringRef name = function.getName();
        name.starts_with("monitor") && function.isDeclaration() && !function.use_empty() &&
        !llvm::is_contained(core.entries, name))
      parts.push_back({{name.str()}});
  for (const auto &[hook, isNeeded] : hooksFor(needs))
    (isNeeded ? parts.emplace_back() : parts.front()).entries.push_back(hook.str());
  return parts;
}

/// Its text depends on no kernel, so the driver compiles it once for all. That takes a machine of
/// its own, since a machine numbers the calls that it emits.
llvm::Expected<Ptx> ptxOf(const Part &part, const llvm::Triple &triple, unsigned capability) {
  auto machine = createMachine(triple, capability);
  if (!machine)
    return machine.takeError();
  llvm::LLVMContext context;
  llvm::Module monitor("monitor", context);
  monitor.setTargetTriple(triple);
  monitor.setDataLayout((*machine)->createDataLayout());
  if (llvm::Error error = link(monitor, Library::GpuMonitor))
    return error;
  for (const auto &[hook, isNeeded] : hooksFor({})) {
    llvm::Function &function = *monitor.getFunction(hook);
    const bool isOwn = llvm::is_contained(part.entries, hook);
    if (!isOwn || part.isEmpty)
      function.deleteBody();
    if (isOwn && part.isEmpty)
      llvm::IRBuilder<>(llvm::BasicBlock::Create(context, "", &function)).CreateRetVoid();
  }
  exposeOnly(monitor, llvm::to_vector_of<llvm::StringRef>(part.entries));
  removeUnused(monitor);
  narrowScopes(monitor);
  return ptxOf(monitor, **machine, "");
}

llvm::Function &addCallerOfMonitor(llvm::Module &module) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type *word = builder.getInt32Ty();
  auto *type =
      llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), word, word, word}, false);
  auto *caller = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "caller", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", caller));
  builder.CreateCall(module.getOrInsertFunction(kMonitorEntry, type),
                     llvm::to_vector_of<llvm::Value *>(llvm::make_pointer_range(caller->args())));
  builder.CreateRetVoid();
  return *caller;
}

} // namespace

llvm::Expected<Ptx> ptxWithMonitor(const Source &source, MonitorNeeds needs, unsigned capability) {
  llvm::Module &module = *source.code.module;
  auto machine = createMachine(module.getTargetTriple(), capability);
  if (!machine)
    return machine.takeError();
  module.setDataLayout((*machine)->createDataLayout());
  optimise(*module.getFunction(kBodyName), **machine);
  if (llvm::Error error = linkLibdevice(module, source.libdevice))
    return error;
  exposeOnly(module, {kBodyName});
  narrowScopes(module);
  std::vector<std::future<llvm::Expected<Ptx>>> parts;
  for (Part &part : partsFor(module, needs))
    parts.push_back(
        std::async(std::launch::async, [part = std::move(part), triple = module.getTargetTriple(),
                                        capability] { return ptxOf(part, triple, capability); }));
  llvm::Expected<Ptx> whole =
      ptxOf(module, **machine, makeKernel(addCallerOfMonitor(module), source.name + "_monitored"));
  for (std::future<llvm::Expected<Ptx>> &part : parts)
    if (llvm::Expected<Ptx> ptx = part.get(); ptx && whole)
      llvm::append_range(whole->parts, ptx->parts);
    else
      whole = llvm::joinErrors(whole.takeError(), ptx.takeError());
  return whole;
}

llvm::Expected<Ptx> ptxWithScreen(const Source &source, unsigned capability) {
  llvm::Module &module = *source.code.module;
  auto machine = createMachine(module.getTargetTriple(), capability);
  if (!machine)
    return machine.takeError();
  module.setDataLayout((*machine)->createDataLayout());
  if (llvm::Error error = link(module, Library::GpuScreen))
    return error;
  if (llvm::Error error = linkLibdevice(module, source.libdevice))
    return error;
  exposeOnly(module, {kScreenKernelName});
  narrowScopes(module);
  std::string name = makeKernel(*module.getFunction(kScreenKernelName), source.name + "_screened");
  llvm::GlobalVariable &launch = *module.getNamedGlobal(kScreenLaunchName);
  launch.setInitializer(llvm::Constant::getNullValue(launch.getValueType()));
  launch.setExternallyInitialized(true);
  launch.setConstant(true);
  module.getNamedGlobal("screenShared")->setAlignment(llvm::Align(monitor::kMaxDirectBytes));
  specialise(module, **machine);
  return ptxOf(module, **machine, std::move(name));
}

llvm::Expected<Ptx> originalPtx(const llvm::Function &kernel, llvm::StringRef libdevice,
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
  for (llvm::Function &function : *module)
    function.removeFnAttr(llvm::Attribute::NoInline);
  exposeOnly(*module, {kProbeKernelName});
  optimiseFully(*module, **machine);
  // An instruction that this target lacks would end the process.
  if (llvm::any_of(*module, [](const llvm::Function &function) {
        return function.getName().contains("mma") || function.getName().contains("cluster") ||
               function.getName().contains("cp.async");
      }))
    return llvm::createStringError("it needs another target");
  return ptxOf(*module, **machine, kProbeKernelName);
}

Ptx probePtx(const KernelDemands &demands) {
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
  return {{text + "ret;\n}\n"}, kProbeKernelName};
}

} // namespace indexlint::runtime
