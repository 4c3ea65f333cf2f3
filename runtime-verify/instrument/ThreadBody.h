#pragma once

#include "checks/model/result/Replay.h"
#include "runtime-verify/instrument/KernelMap.h"

#include "llvm/IR/IRBuilder.h"

namespace indexlint::runtime {

/// The operand of a monitor call that holds its site.
inline constexpr unsigned kSiteOperand = 1;

/// The function that is being made into a `monitor::Body`, and what every step builds into it.
class ThreadBody {
public:
  /// Adds the function, still empty, to the module.
  ThreadBody(llvm::Module &module, const Replay &replay, Binding binding);

  llvm::Function &function() const { return *body; }
  llvm::Module &module() const { return *body->getParent(); }

  /// Calls the monitor. The site is numbered later.
  llvm::CallInst *callMonitor(llvm::IRBuilderBase &builder, llvm::StringRef name,
                              llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> arguments = {}) const;
  static bool isMonitorCall(const llvm::Instruction &instruction);

  /// Ends the run if a thread gets here. `cause` goes on from "the kernel".
  void halt(llvm::IRBuilderBase &builder, const llvm::Twine &cause) const;
  /// Empty for any instruction but a halt.
  static llvm::StringRef haltCauseOf(const llvm::Instruction &instruction);

  /// A value that the run does not know. It ends up as zero.
  llvm::Value *invent(llvm::IRBuilderBase &builder, llvm::Type *type) const;
  static bool isInvention(const llvm::Value &value);

  /// 64 bits of an argument: a constant, or a new input.
  llvm::Value *bind(llvm::IRBuilderBase &builder, uint64_t bits) const;
  static bool isInput(const llvm::Value &value);
  /// What the inputs are in this launch.
  llvm::ArrayRef<uint64_t> inputs() const { return inputValues; }

  /// A special register by its name in PTX, such as "tid.x". Null if the launch does not fix it.
  llvm::Value *readRegister(llvm::IRBuilderBase &builder, llvm::StringRef name) const;

private:
  llvm::Value *readInput(llvm::IRBuilderBase &builder, size_t index) const;

  llvm::Function *body;
  Binding binding;
  mutable std::vector<uint64_t> inputValues;
  Triple block;
};

/// Puts `replacement`, or nothing, in the place of an instruction.
void replaceInstruction(llvm::Instruction &old, llvm::Value *replacement);

/// A snapshot, so that the function may be changed meanwhile.
template <typename Kind> std::vector<Kind *> instructionsOf(llvm::Function &function) {
  std::vector<Kind *> found;
  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &instruction : block)
      if (auto *match = llvm::dyn_cast<Kind>(&instruction))
        found.push_back(match);
  return found;
}

} // namespace indexlint::runtime
