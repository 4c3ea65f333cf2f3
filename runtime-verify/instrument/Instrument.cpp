#include "runtime-verify/instrument/Instrument.h"

#include "runtime-verify/instrument/Steps.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace indexlint::runtime {
namespace {

/// Leaves the body and the declarations that it calls.
void removeAllButBody(const ThreadBody &body) {
  llvm::Module &module = body.module();
  llvm::StripDebugInfo(module);
  while (!module.named_metadata_empty())
    module.eraseNamedMetadata(&*module.named_metadata_begin());
  module.setModuleInlineAsm("");

  std::vector<llvm::GlobalValue *> others;
  for (llvm::GlobalValue &global : module.global_values())
    if (&global != &body.function())
      others.push_back(&global);
  for (llvm::GlobalValue *global : others) {
    if (auto *function = llvm::dyn_cast<llvm::Function>(global))
      function->dropAllReferences();
    else
      global->dropAllReferences();
  }
  for (llvm::GlobalValue *global : others) {
    global->removeDeadConstantUsers();
    if (global->use_empty())
      global->eraseFromParent();
  }
  module.getComdatSymbolTable().clear();
}

/// The globals that a function leads to, through calls and through constants.
llvm::SmallPtrSet<const llvm::Constant *, 32> reachableConstants(const llvm::Function &root) {
  llvm::SmallPtrSet<const llvm::Constant *, 32> seen{&root};
  llvm::SmallVector<const llvm::Constant *> pending{&root};
  const auto visitOperands = [&](const llvm::User &user) {
    for (const llvm::Value *operand : user.operand_values())
      if (const auto *constant = llvm::dyn_cast<llvm::Constant>(operand))
        if (seen.insert(constant).second)
          pending.push_back(constant);
  };
  while (!pending.empty()) {
    const llvm::Constant *constant = pending.pop_back_val();
    visitOperands(*constant);
    if (const auto *function = llvm::dyn_cast<llvm::Function>(constant))
      for (const llvm::BasicBlock &block : *function)
        llvm::for_each(block, visitOperands);
  }
  return seen;
}

} // namespace

llvm::Expected<KernelMap> instrument(CompiledKernel &kernel, const Replay &replay,
                                     Abilities abilities, Binding binding) {
  llvm::Module &module = *kernel.code.module;
  const ThreadBody body(module, replay, binding);
  const std::vector<llvm::GlobalVariable *> buffers = declareBuffers(module, replay);
  if (llvm::Error error = callKernel(body, *kernel.function, replay, buffers))
    return error;
  hideLibraryBodies(module);
  if (llvm::Error error = flatten(body))
    return error;
  const WideScope wideScope = lowerGroupCalls(body, replay);
  lowerCalls(body, abilities);
  simplifyMemory(body);
  llvm::Expected<Regions> regions = findRegions(body, replay, buffers);
  if (!regions)
    return regions.takeError();
  llvm::Expected<KernelMap> map = insertChecks(body, std::move(*regions));
  if (!map)
    return map;
  map->wideScope = wideScope;
  map->inputs = body.inputs();
  kernel.function = nullptr;
  removeAllButBody(body);

  std::string complaint;
  if (llvm::raw_string_ostream stream(complaint); llvm::verifyModule(module, &stream))
    return llvm::createStringError("the instrumented kernel is malformed: " +
                                   llvm::StringRef(complaint).split('\n').first);
  return map;
}

KernelDemands demandsOf(const CompiledKernel &kernel) {
  KernelDemands demands;
  if (const uint64_t bound = kernel.function->getFnAttributeAsParsedInteger("nvvm.maxntid"))
    demands.maxThreads = bound;
  const auto reachable = reachableConstants(*kernel.function);
  for (const llvm::GlobalVariable &global : kernel.code.module->globals())
    if (global.getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED &&
        reachable.contains(&global))
      demands.staticSharedBytes =
          llvm::alignTo(demands.staticSharedBytes, global.getAlign().valueOrOne()) +
          global.getDataLayout().getTypeAllocSize(global.getValueType());
  return demands;
}

} // namespace indexlint::runtime
