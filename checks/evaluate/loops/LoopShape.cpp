#include "checks/evaluate/loops/LoopShape.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace indexlint::evaluate {
namespace {

bool contains(const Function &function, NodeId id, llvm::function_ref<bool(const Node &)> matches) {
  const Node &node = function.nodes[id];
  return matches(node) || (node.op != Op::Loop && llvm::any_of(node.operands, [&](NodeId operand) {
                             return contains(function, operand, matches);
                           }));
}

bool readsLocal(const Function &function, NodeId id, int64_t local) {
  return contains(function, id,
                  [&](const Node &node) { return node.op == Op::Local && node.value == local; });
}

bool scales(const Node &node) {
  return node.op == Op::Binary && node.type.isInteger() &&
         llvm::is_contained(
             {Operator::Multiply, Operator::Divide, Operator::ShiftLeft, Operator::ShiftRight},
             static_cast<Operator>(node.detail));
}

} // namespace

bool isGeometric(const Function &function, const Node &loop) {
  // An assignment is a sequence that ends by storing and then yielding its variable.
  const auto scalesTestedVariable = [&](const Node &assignment) {
    if (assignment.op != Op::Sequence)
      return false;
    const auto store = llvm::find_if(
        assignment.operands, [&](NodeId step) { return function.nodes[step].op == Op::Store; });
    if (store == assignment.operands.end())
      return false;
    const Node &target = function.nodes[function.nodes[*store].operands[0]];
    const auto scalesTarget = [&](const Node &node) {
      return scales(node) && llvm::any_of(node.operands, [&](NodeId operand) {
               return readsLocal(function, operand, target.value);
             });
    };
    return target.op == Op::Local && readsLocal(function, loop.operands[0], target.value) &&
           llvm::any_of(assignment.operands,
                        [&](NodeId step) { return contains(function, step, scalesTarget); });
  };
  return llvm::any_of(loop.operands,
                      [&](NodeId part) { return contains(function, part, scalesTestedVariable); });
}

} // namespace indexlint::evaluate
