#include "checks/lower/library/torch/TensorCall.h"

namespace indexlint::lower {

TensorCall::TensorCall(LibraryCall &call)
    : call(call), nodes(call.nodes), subjectExpression(call.site.object) {
  if (subjectExpression != nullptr)
    return;
  // The checks of TensorUtils.h begin with the caller's name, and wrap their tensors.
  for (size_t position = 0; position < std::min<size_t>(call.count(), 2) && first == 0; ++position)
    if (isTensor(call[position].getType()) ||
        (classNameOf(call[position].getType()).starts_with("Tensor") &&
         classNameOf(call[position].getType()).ends_with("Arg"))) {
      subjectExpression = &call[position];
      first = position + 1;
    }
}

NodeId TensorCall::handle() {
  if (!keptHandle)
    keptHandle = first == 0 ? call.object() : call.address(first - 1);
  return *keptHandle;
}

NodeId TensorCall::make(TensorOp op, llvm::ArrayRef<NodeId> operands, std::string name,
                        int64_t value) {
  ScalarType type = op < TensorOp::IsContiguous || op == TensorOp::ListEntry ? kInt64 : kPointer;
  if (op == TensorOp::IsContiguous || op == TensorOp::SameLists)
    type = kBool;
  return nodes.detailed(op, nodes.make(Op::Tensor, op == TensorOp::Retire ? kVoid : type, operands,
                                       value, {call.here().range, std::move(name)}));
}

NodeId TensorCall::apply(TensorOp op, llvm::ArrayRef<NodeId> operands, int64_t value) {
  Steps all{call.pointerIn(handle())};
  all.append(operands.begin(), operands.end());
  return make(op, all, call.lowering.spell(*subjectExpression).text, value);
}

std::optional<std::array<NodeId, 2>> TensorCall::list(size_t position) {
  if (position >= call.count())
    return std::nullopt;
  const clang::QualType type = call[position].getType();
  const bool isList = classNameOf(type).ends_with("ArrayRef") ||
                      llvm::is_contained({"initializer_list", "vector"}, classNameOf(type));
  if (!isList || classNameOf(type).starts_with("Optional") ||
      call.unit.scalarType(typeArgumentOf(type)) != kInt64)
    return std::nullopt;
  const NodeId holder = call.address(position);
  return std::array{call.pointerIn(holder), call.countIn(holder)};
}

std::optional<std::array<NodeId, 2>> TensorCall::shape(size_t position) {
  if (position >= call.count() || !isTensor(call[position].getType()))
    return list(position);
  const NodeId other = call.pointerIn(call.address(position));
  const std::string name = call.lowering.spell(call[position]).text;
  return std::array{make(TensorOp::Sizes, {other}, name), make(TensorOp::Rank, {other}, name)};
}

std::optional<Steps> TensorCall::numbers(size_t wanted) {
  Steps given;
  for (size_t position = 0; position < wanted && isNumber(position); ++position)
    given.push_back(number(position));
  return hasSubject() && given.size() == wanted ? std::optional(given) : std::nullopt;
}

} // namespace indexlint::lower
