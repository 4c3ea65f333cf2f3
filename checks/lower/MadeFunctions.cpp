#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {

std::optional<NodeId> FunctionLowering::makeFunction(
    Function made, llvm::function_ref<std::optional<NodeId>(FunctionLowering &)> build) {
  FunctionLowering inner(unit, made);
  bool isBuilt = false;
  made.body = inner.fullExpression([&] {
    const std::optional<NodeId> body = build(inner);
    isBuilt = body.has_value();
    return body.value_or(inner.nodes.nothing());
  });
  made.definition = Definition::Here;
  return isBuilt ? std::optional(nodes.make(Op::Function, kPointer, {}, unit.add(std::move(made))))
                 : std::nullopt;
}

NodeId FunctionLowering::parameter(std::string name, clang::QualType type) {
  const uint32_t local = addParameter({std::move(name), function.range, {}}, type);
  return nodes.load(function.parameters.back().type, nodes.local(local));
}

clang::Expr *FunctionLowering::standIn(NodeId node, clang::QualType type, clang::ExprValueKind kind,
                                       clang::SourceLocation place) {
  auto *expression = new (unit.context()) clang::OpaqueValueExpr(place, type, kind);
  boundValues[expression] = node;
  return expression;
}

std::optional<NodeId> FunctionLowering::emplace(NodeId object, clang::QualType type,
                                                llvm::ArrayRef<const clang::Expr *> arguments,
                                                clang::SourceLocation place) {
  const clang::Expr *initial =
      unit.sizeOf(type) ? unit.synthesis.construction(type, arguments, place) : nullptr;
  return initial != nullptr ? std::optional(initialise(object, type, *initial)) : std::nullopt;
}

} // namespace indexlint::lower
