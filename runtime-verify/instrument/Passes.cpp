#include "runtime-verify/instrument/Passes.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

namespace indexlint::runtime {
namespace {

template <typename... Passes>
void runPasses(llvm::Function &function, llvm::TargetMachine *machine, Passes... passes) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  llvm::FunctionPassManager manager;
  (manager.addPass(std::move(passes)), ...);
  manager.run(function, functions);
}

} // namespace

void splitLocals(llvm::Function &function) {
  runPasses(function, nullptr, llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
}

void optimise(llvm::Function &function, llvm::TargetMachine &machine) {
  runPasses(function, &machine, llvm::InstSimplifyPass(), llvm::EarlyCSEPass(),
            llvm::SimplifyCFGPass());
}

} // namespace indexlint::runtime
