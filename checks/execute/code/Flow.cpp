#include "checks/execute/code/Flow.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

/// Null for a call through a pointer.
const Function *calleeOf(const Bytecode &code, const Instruction &call, link::Linker &linker) {
  const Node &callee = code.routine->nodes[call.node->operands[0]];
  return callee.op == Op::Function ? linker.resolve(code.routine.unit, callee.value).function
                                   : nullptr;
}

} // namespace

const Instruction *joinOf(Bytecode &code, const Instruction &branch) {
  std::vector<Instruction> &all = code.instructions;
  const int64_t own = &branch - all.data();
  if (branch.b == 0) {
    // The smallest stretch of code around the branch that no jump leaves but at its end.
    int64_t begin = own;
    int64_t end = own + 1;
    for (int64_t at = begin; at < end; ++at) {
      if (!all[at].jumps())
        continue;
      end = std::max(end, all[at].value);
      if (const int64_t tire = all[at].value - 1;
          all[at].plainCode() == Code::Repeat && tire < begin) {
        begin = tire;
        at = begin - 1;
      }
    }
    all[own].b = static_cast<Register>(end);
    if (all[end].code != Code::Join)
      all[end].hidden = std::exchange(all[end].code, Code::Join);
  }
  return &all[branch.b];
}

void markLightLoops(Bytecode &code, link::Linker &linker) {
  int64_t lastHeavy = -1;
  for (const auto [at, instruction] : llvm::enumerate(code.instructions)) {
    const Node *node = instruction.node;
    bool isHeavy = instruction.code == Code::Store && !node->type.isFloat();
    if (instruction.code == Code::Effect)
      isHeavy = !llvm::is_contained({Op::Unknown, Op::Declare, Op::Ceil, Op::Floor}, node->op);
    if (instruction.code == Code::Call) {
      const Function *callee = calleeOf(code, instruction, linker);
      isHeavy =
          callee == nullptr ||
          ((callee->definition == Definition::Here || callee->hasModel) && !node->type.isFloat());
    }
    if (isHeavy)
      lastHeavy = static_cast<int64_t>(at);
    if (instruction.code == Code::Repeat)
      instruction.b = lastHeavy < instruction.value ? 1 : 0;
  }
}

void markWaysToLaunches(Bytecode &code, link::Linker &linker,
                        llvm::function_ref<bool(const Function &)> leadsToLaunch) {
  std::vector<Instruction> &all = code.instructions;
  const auto mayLaunch = [&](const Instruction &own) {
    if (own.code == Code::Return || own.code == Code::Abort)
      return false;
    if (own.code == Code::Effect && own.node->op == Op::Launch)
      return true;
    if (own.code == Code::Call)
      if (const Function *callee = calleeOf(code, own, linker);
          callee == nullptr || leadsToLaunch(*callee))
        return true;
    return (own.jumps() && all[own.value].mayLaunch) ||
           ((!own.jumps() || own.isBranch()) && std::next(&own)->mayLaunch);
  };
  for (bool isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (Instruction &instruction : llvm::reverse(all))
      if (!instruction.mayLaunch && mayLaunch(instruction))
        isGrowing = instruction.mayLaunch = true;
  }
}

} // namespace indexlint::execute
