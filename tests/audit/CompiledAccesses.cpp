#include "tests/audit/CompiledAccesses.h"

#include "checks/support/files/Paths.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

namespace indexlint {
namespace {

constexpr llvm::StringLiteral kOfLibrary = "library";

bool isUsedByProject(const llvm::User *user) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
  return instruction != nullptr ? instruction->getFunction()->getSubprogram() != nullptr
                                : llvm::any_of(user->users(), isUsedByProject);
}

/// Drops the code that constants rule out, and moves no access.
void simplify(llvm::Module &module) {
  // What a library does with its own tables is not the project's to get right.
  for (llvm::GlobalVariable &global : module.globals())
    if (!isUsedByProject(&global))
      global.setSection(kOfLibrary);
  for (llvm::Function &function : module) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    if (!function.isDeclaration())
      function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(
      passes, "always-inline,function(sroa<preserve-cfg>,sroa<preserve-cfg>,sccp,instsimplify,"
              "correlated-propagation,sccp,unreachableblockelim)"));
  passes.run(module, modules);
}

/// A pointer that is loaded from the thread's own memory may lead back there.
bool isOutsideThread(const llvm::Value *pointer, unsigned depth = 0) {
  constexpr unsigned kDeepest = 4;
  llvm::SmallVector<const llvm::Value *> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return llvm::any_of(objects, [&](const llvm::Value *object) {
    if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(object))
      return !global->isConstant() && global->getSection() != kOfLibrary;
    if (const auto *argument = llvm::dyn_cast<llvm::Argument>(object))
      return !argument->hasByValAttr();
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(object);
    return load != nullptr && depth < kDeepest &&
           (llvm::isa<llvm::Argument>(llvm::getUnderlyingObject(load->getPointerOperand(), 0)) ||
            isOutsideThread(load->getPointerOperand(), depth + 1));
  });
}

bool touchesMemoryOutside(const llvm::Instruction &instruction) {
  // The lowering sets an object's virtual table once, where it is built.
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return isOutsideThread(store->getPointerOperand()) &&
           !store->getValueOperand()->stripInBoundsOffsets()->getName().starts_with("_ZTV");
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call);
    if (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic())
      return false;
    // Assembly need not declare what it touches, and the PTX table has tests of its own.
    if (call->isInlineAsm())
      return false;
  }
  return instruction.mayReadOrWriteMemory() &&
         llvm::any_of(instruction.operands(), [](const llvm::Value *operand) {
           return operand->getType()->isPointerTy() && isOutsideThread(operand);
         });
}

} // namespace

std::set<CallChain> accessesIn(llvm::Function &kernel) {
  simplify(*kernel.getParent());
  std::set<CallChain> accesses;
  for (const llvm::Instruction &instruction : llvm::instructions(kernel)) {
    if (!touchesMemoryOutside(instruction))
      continue;
    CallChain chain;
    for (const llvm::DILocation *at = instruction.getDebugLoc(); at != nullptr;
         at = at->getInlinedAt())
      chain.push_back(
          {.file = support::canonicalPath(support::joinPath(at->getDirectory(), at->getFilename())),
           .line = at->getLine()});
    if (!chain.empty() && chain.front().line != 0)
      accesses.insert(std::move(chain));
  }
  return accesses;
}

} // namespace indexlint
