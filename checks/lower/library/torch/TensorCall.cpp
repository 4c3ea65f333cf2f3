#include "checks/lower/library/torch/TensorCall.h"

namespace indexlint::lower {
namespace {

constexpr ScalarType kTypeIndex{ScalarType::Kind::Unsigned, 16};
/// Where `TensorOptions` keeps it.
constexpr uint64_t kTypeInOptions = 2;

} // namespace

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

Meaning TensorCall::typeIn(clang::QualType holder, llvm::function_ref<NodeId()> evaluate) {
  if (const clang::EnumDecl *kinds = holder->getAsEnumDecl();
      kinds != nullptr && kinds->getName() == "ScalarType")
    return nodes.cast(kInt64, evaluate());
  const llvm::StringRef name = classNameOf(holder);
  if (name == "TypeMeta" || name == "DeprecatedTypeProperties" || name == "TensorOptions")
    return nodes.cast(
        kInt64, nodes.load(kTypeIndex,
                           nodes.field(evaluate(), name == "TensorOptions" ? kTypeInOptions : 0)));
  if (name != "optional")
    return std::nullopt;
  const clang::QualType held = typeArgumentOf(holder);
  std::optional<NodeId> address;
  const Meaning inner = typeIn(held, [&] {
    address = evaluate();
    return held->isEnumeralType() ? nodes.load(call.unit.scalarType(held), *address) : *address;
  });
  if (!inner || !address)
    return std::nullopt;
  const NodeId isSet = nodes.load(kBool, nodes.field(*address, call.unit.sizeOf(held).value_or(0)));
  return nodes.make(Op::If, kInt64, {isSet, *inner, nodes.constant(kNoTensorType)});
}

NodeId TensorCall::requestedType(size_t position) {
  for (; position < call.count() && call.isGiven(position); ++position) {
    if (isTensor(call[position].getType()))
      return make(TensorOp::Type, {call.pointerIn(call.address(position))},
                  call.lowering.spell(call[position]).text);
    if (const Meaning number =
            typeIn(call[position].getType(), [&] { return call.argument(position); }))
      return *number;
  }
  return nodes.constant(kNoTensorType);
}

NodeId TensorCall::yieldType(NodeId number) {
  const clang::QualType result = call.site.expression->getType();
  if (result->isEnumeralType())
    return call.yield(number);
  number = call.keep(nodes.cast(kTypeIndex, number));
  const NodeId holder =
      call.site.destination ? *call.site.destination : call.lowering.temporary(result, call.steps);
  return nodes.sequence(
      {nodes.fill(holder, call.unit.sizeOf(result), Filling::External),
       nodes.store(nodes.field(holder, classNameOf(result) == "TensorOptions" ? kTypeInOptions : 0),
                   number),
       holder});
}

} // namespace indexlint::lower
