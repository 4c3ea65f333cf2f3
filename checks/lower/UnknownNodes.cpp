#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {

NodeId FunctionLowering::unmodelled(const clang::Expr &expression) {
  if (expression.isPRValue()) {
    if (const auto constant = folded(expression))
      return seenFromHost(expression, *constant);
  }
  if (typeOf(expression).isPointer() && !expression.getType()->isPointerType()) {
    Steps steps;
    const NodeId object = temporary(expression.getType(), steps);
    steps.push_back(nodes.fill(object, std::nullopt, Filling::Opaque));
    return nodes.after(steps, object);
  }
  return nodes.unknown(typeOf(expression));
}

NodeId FunctionLowering::bitsOf(const clang::CastExpr &cast) {
  const clang::Expr &source = *cast.getSubExpr();
  Steps steps;
  const NodeId held = temporary(source.getType(), steps);
  return nodes.after(steps, copy(held, lower(source), source.getType(), spell(source)));
}

NodeId FunctionLowering::unknownEffects(const clang::Expr &expression) {
  if (llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::CXXTypeidExpr>(
          expression))
    return nodes.nothing();
  Steps parts;
  for (const clang::Stmt *child : expression.children())
    if (const auto *part = llvm::dyn_cast_or_null<clang::Expr>(child))
      parts.push_back(lower(*part));
    else
      hasUnsupportedFlow |= child != nullptr;
  if (llvm::none_of(parts, [&](NodeId part) { return nodes.typeOf(part).isPointer(); }))
    return nodes.after(parts, nodes.nothing());
  return nodes.detailed(UnseenCode::Construct, nodes.make(Op::Unseen, kVoid, parts,
                                                          static_cast<int64_t>(Cooperation::None),
                                                          {spell(expression).range, {}}));
}

NodeId FunctionLowering::unknownNode(const clang::Expr &expression) {
  if (expression.children().empty() || (expression.isPRValue() && folded(expression)))
    return unmodelled(expression);
  return nodes.sequence({unknownEffects(expression), expression.isGLValue()
                                                         ? nodes.unknown(kPointer)
                                                         : unmodelled(expression)});
}

} // namespace indexlint::lower
