#include "runtime-verify/instrument/Passes.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

namespace indexlint::runtime {
namespace {

struct Analyses {
  explicit Analyses(llvm::TargetMachine *machine) : builder(machine) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(callGraph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, callGraph, modules);
  }

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;
};

template <typename... Passes>
void runPasses(llvm::Function &function, llvm::TargetMachine *machine, Passes... passes) {
  Analyses analyses(machine);
  llvm::FunctionPassManager manager;
  (manager.addPass(std::move(passes)), ...);
  manager.run(function, analyses.functions);
}

} // namespace

void optimiseFully(llvm::Module &module, llvm::TargetMachine &machine) {
  Analyses analyses(&machine);
  analyses.builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3)
      .run(module, analyses.modules);
}

void specialise(llvm::Module &module, llvm::TargetMachine &machine) {
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && !function.hasFnAttribute(llvm::Attribute::NoInline))
      function.addFnAttr(llvm::Attribute::AlwaysInline);
  Analyses analyses(&machine);
  llvm::ModulePassManager manager;
  manager.addPass(llvm::AlwaysInlinerPass(/*InsertLifetime=*/false));
  manager.addPass(llvm::GlobalDCEPass());
  manager.run(module, analyses.modules);
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      runPasses(function, &machine, llvm::SROAPass(llvm::SROAOptions::ModifyCFG),
                llvm::EarlyCSEPass(), llvm::SimplifyCFGPass(), llvm::InstCombinePass(),
                llvm::SimplifyCFGPass(),
                llvm::createFunctionToLoopPassAdaptor(llvm::LICMPass(llvm::LICMOptions()),
                                                      /*UseMemorySSA=*/true),
                llvm::EarlyCSEPass());
}

void splitLocals(llvm::Function &function) {
  runPasses(function, nullptr, llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
}

void optimise(llvm::Function &function, llvm::TargetMachine &machine) {
  runPasses(function, &machine, llvm::InstSimplifyPass(), llvm::EarlyCSEPass(),
            llvm::SimplifyCFGPass());
}

} // namespace indexlint::runtime
