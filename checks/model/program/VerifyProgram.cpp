#include "checks/model/program/VerifyProgram.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace indexlint {
namespace {

constexpr size_t kAny = SIZE_MAX;

struct Form {
  size_t fewestOperands = 0;
  size_t mostOperands = 0;
  /// The size of the table that `value` indexes, if it does.
  std::optional<size_t> tableSize = std::nullopt;
};

Form formOf(Op op, const Function &function, const Program &program) {
  switch (op) {
  case Op::Constant:
  case Op::Text:
  case Op::Status:
  case Op::Throw:
  case Op::Barrier:
  case Op::Fence:
  case Op::Goto:
  case Op::Break:
  case Op::Continue:
  case Op::Abort:
    return {0, 0};
  case Op::Builtin:
    return {0, 0, 3};
  case Op::Bound:
    return {0, 0, function.registerCount};
  case Op::Declare:
  case Op::Local:
    return {0, 0, function.locals.size()};
  case Op::Global:
    return {0, 0, program.globals.size()};
  case Op::Function:
    return {0, 0, program.functions.size()};
  case Op::Return:
  case Op::Input:
    return {0, 1};
  case Op::Gate:
  case Op::Stream:
    return {0, 2};
  case Op::Assume:
    return {1, 2};
  case Op::Subobject:
    return {2, 3};
  case Op::Unknown:
  case Op::Unseen:
  case Op::Absent:
  case Op::Sequence:
    return {0, kAny};
  case Op::Not:
  case Op::IsCertain:
  case Op::Cast:
  case Op::Ceil:
  case Op::Floor:
  case Op::Named:
  case Op::Allocate:
  case Op::Load:
  case Op::NameFields:
  case Op::Label:
  case Op::OnDevice:
  case Op::Free:
  case Op::Pin:
  case Op::Grow:
  case Op::MostThreads:
    return {1, 1};
  case Op::Bind:
    return {1, 1, function.registerCount};
  case Op::Atomic:
  case Op::Keep:
  case Op::Tensor:
  case Op::Try:
  case Op::Call:
  case Op::Switch:
  case Op::Case:
    return {1, kAny};
  case Op::Binary:
  case Op::Offset:
  case Op::Remote:
  case Op::Store:
  case Op::Transfer:
  case Op::OptIn:
  case Op::Finally:
    return {2, 2};
  case Op::Fill:
    return {2, 3};
  case Op::Copy:
    return {2, 2, program.layouts.size()};
  case Op::Property:
  case Op::CopyBytes:
  case Op::If:
  case Op::Loop:
    return {3, 3};
  case Op::Warp:
    return {4, 4};
  case Op::Launch:
    return {4, kAny};
  }
  llvm_unreachable("every operation has a form");
}

/// Empty if nothing is wrong.
llvm::StringRef faultOf(const Node &node, const Function &function, const Program &program) {
  const Form form = formOf(node.op, function, program);
  if (node.operands.size() < form.fewestOperands || node.operands.size() > form.mostOperands)
    return "has the wrong number of operands";
  if (llvm::any_of(node.operands, [&](NodeId id) { return id >= function.nodes.size(); }))
    return "has an operand that does not exist";
  if (form.tableSize && static_cast<uint64_t>(node.value) >= *form.tableSize)
    return "names an entry that does not exist";
  if (node.range.file >= program.files.size())
    return "lies in a file that is not listed";
  const auto operand = [&](size_t position) -> const Node & {
    return function.nodes[node.operands[position]];
  };
  if (llvm::is_contained({Op::If, Op::Loop, Op::Not}, node.op) && !operand(0).type.isBool())
    return "tests what is not a bool";
  if (llvm::is_contained({Op::Load, Op::Store, Op::Atomic, Op::Offset, Op::Copy, Op::Fill},
                         node.op) &&
      !operand(0).type.isPointer())
    return "takes what is not a pointer for an address";
  for (size_t position = 0; position < node.operands.size(); ++position)
    if ((operand(position).op == Op::Case) != (node.op == Op::Switch && position > 0))
      return "has a case outside a switch, or something else within one";
  return "";
}

bool reachesItself(const Function &function, NodeId id, std::vector<std::optional<bool>> &isDone) {
  if (isDone[id])
    return !*isDone[id];
  isDone[id] = false;
  const bool isCyclic = llvm::any_of(function.nodes[id].operands, [&](NodeId operand) {
    return reachesItself(function, operand, isDone);
  });
  isDone[id] = true;
  return isCyclic;
}

llvm::Error verifyFunction(const Function &function, const Program &program) {
  const auto failure = [&](const llvm::Twine &fault) {
    return llvm::createStringError("in '" + function.name + "', " + fault);
  };
  if (function.parameters.size() > function.locals.size())
    return failure("a parameter has no local");
  for (const Parameter &parameter : function.parameters)
    if (parameter.layout && *parameter.layout >= program.layouts.size())
      return failure("a parameter has a layout that does not exist");
  if (function.definition != Definition::Here && !function.hasModel)
    return llvm::Error::success();
  if (function.body >= function.nodes.size())
    return failure("the body does not exist");
  for (const auto [id, node] : llvm::enumerate(function.nodes))
    if (const llvm::StringRef fault = faultOf(node, function, program); !fault.empty())
      return failure("node " + llvm::Twine(id) + " of line " + llvm::Twine(node.range.line) + " " +
                     fault);
  if (std::vector<std::optional<bool>> isDone(function.nodes.size());
      reachesItself(function, function.body, isDone))
    return failure("a node is its own operand");
  return llvm::Error::success();
}

} // namespace

llvm::Error verifyProgram(const Program &program) {
  for (const Global &global : program.globals)
    if (global.initialiser && *global.initialiser >= program.functions.size())
      return llvm::createStringError("the initialiser of '" + global.variable.name +
                                     "' does not exist");
  for (const Function &function : program.functions)
    if (llvm::Error error = verifyFunction(function, program))
      return error;
  return llvm::Error::success();
}

} // namespace indexlint
