// Makes one function of a kernel, so that each access has one chain of calls and one provenance.

#include "runtime-verify/instrument/Defuse.h"
#include "runtime-verify/instrument/Steps.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace indexlint::runtime {
namespace {

/// How often a function may be inlined into itself.
constexpr unsigned kMaxRecursion = 8;
constexpr size_t kMaxInstructions = 400'000;

void promoteScalars(llvm::Function &function) {
  std::vector<llvm::AllocaInst *> scalars;
  for (llvm::Instruction &instruction : function.getEntryBlock())
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      if (llvm::isAllocaPromotable(local))
        scalars.push_back(local);
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(scalars, dominators);
}

/// The code is under suspicion, so nothing may be concluded from its having to be right.
void dropAssumptions(llvm::Function &function) {
  llvm::AttributeMask promises = llvm::AttributeFuncs::getUBImplyingAttributes();
  for (const auto kind : {llvm::Attribute::NoAlias, llvm::Attribute::NonNull,
                          llvm::Attribute::Range, llvm::Attribute::NoFPClass})
    promises.addAttribute(kind);
  const auto dropFrom = [&](auto &callable) {
    callable.removeRetAttrs(promises);
    for (unsigned index = 0; index != callable.arg_size(); ++index)
      callable.removeParamAttrs(index, promises);
  };
  dropFrom(function);
  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &instruction : block) {
      instruction.dropPoisonGeneratingAnnotations();
      instruction.dropUnknownNonDebugMetadata();
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        dropFrom(*call);
    }
}

/// Clang gives a scope to no atomic builtin, so the built-in headers say it only by name.
void narrowAtomics(llvm::Function &function) {
  static const llvm::Regex name("^_ZL?[0-9]+atomic[A-Za-z]+_block");
  if (name.match(function.getName()))
    for (llvm::Instruction *instruction : instructionsOf<llvm::Instruction>(function))
      if (instruction->isAtomic())
        llvm::setAtomicSyncScopeID(instruction,
                                   function.getContext().getOrInsertSyncScopeID("block"));
}

class Inliner {
public:
  explicit Inliner(llvm::Function &body) : module(*body.getParent()) {
    for (llvm::CallBase *call : instructionsOf<llvm::CallBase>(body))
      pending.push_back({call, kNoCaller});
  }

  llvm::Error run() {
    while (!pending.empty()) {
      const Call next = pending.pop_back_val();
      if (next.instruction->isIndirectCall())
        tryEachTarget(next);
      else
        inlineCall(next);
      if (instructions > kMaxInstructions)
        return llvm::createStringError("the kernel is too large to instrument");
    }
    return llvm::Error::success();
  }

private:
  static constexpr size_t kNoCaller = ~size_t{0};

  struct Call {
    llvm::CallBase *instruction;
    /// An index into `frames`.
    size_t caller;
  };
  struct Frame {
    const llvm::Function *function;
    size_t caller;
  };

  unsigned depthOf(const llvm::Function *function, size_t frame) const {
    unsigned depth = 0;
    for (; frame != kNoCaller; frame = frames[frame].caller)
      depth += frames[frame].function == function ? 1 : 0;
    return depth;
  }

  void tryEachTarget(Call call) {
    for (llvm::Function &target : module)
      if (!target.isDeclaration() && target.hasAddressTaken() &&
          target.getFunctionType() == call.instruction->getFunctionType())
        pending.push_back(
            {&llvm::promoteCallWithIfThenElse(*call.instruction, &target), call.caller});
  }

  void inlineCall(Call call) {
    llvm::Function *callee = call.instruction->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration() ||
        depthOf(callee, call.caller) > kMaxRecursion)
      return;
    if (prepared.insert(callee).second) {
      dropAssumptions(*callee);
      narrowAtomics(*callee);
      defuse(*callee);
      promoteScalars(*callee);
    }
    llvm::InlineFunctionInfo info;
    if (!llvm::InlineFunction(*call.instruction, info, /*MergeAttributes=*/false, nullptr,
                              /*InsertLifetime=*/false)
             .isSuccess())
      return;
    instructions += callee->getInstructionCount();
    frames.push_back({callee, call.caller});
    for (llvm::CallBase *inner : info.InlinedCallSites)
      pending.push_back({inner, frames.size() - 1});
  }

  llvm::Module &module;
  llvm::SmallVector<Call> pending;
  std::vector<Frame> frames;
  llvm::DenseSet<const llvm::Function *> prepared;
  size_t instructions = 0;
};

} // namespace

llvm::Error flatten(const ThreadBody &body) {
  // A read of a constant would be folded away, out of bounds or not.
  for (llvm::GlobalVariable &global : body.module().globals()) {
    if (!global.isConstant())
      global.setExternallyInitialized(true);
    global.setConstant(false);
  }
  if (llvm::Error error = Inliner(body.function()).run())
    return error;
  promoteScalars(body.function());
  return llvm::Error::success();
}

} // namespace indexlint::runtime
