#include "checks/edits/Widening.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::edits {
namespace {

/// In 32 bits, a negative operand may have met an unsigned one, and a huge one may have stood for a
/// negative one.
bool isPlainOperand(EditedLaunch &edited, Expr operand) {
  const Expr value = operand.core();
  if (value.isConstant())
    return Interval{0, INT32_MAX}.contains(value.value()) || value.type().bits == kInt64.bits;
  return value.range().lo >= 0 || edited.prover.ask({edited.after(value) < 0, {}}).isImpossible;
}

bool cutsOff(Expr node) {
  return node.is(ExprKind::Cast) && node.type().isInteger() && !node.type().isBool() &&
         node.operand(0).type().bits >= kInt64.bits && node.type().bits < kInt64.bits &&
         !node.type().range().contains(node.operand(0).range());
}

bool isIndifferentToWidth(EditedLaunch &edited, Expr node) {
  if (node.is(ExprKind::Symbol))
    return false;
  if (node.is(ExprKind::Cast))
    return !node.type().isFloat();
  if (!node.is(ExprKind::Binary) || node.operand(0).type().isBool() || node.type() == kExact)
    return true;
  return (isComparison(node.op()) ||
          llvm::is_contained({Operator::Add, Operator::Subtract, Operator::Multiply,
                              Operator::Divide, Operator::ShiftLeft},
                             node.op())) &&
         isPlainOperand(edited, node.operand(0)) && isPlainOperand(edited, node.operand(1)) &&
         (!node.is(Operator::Subtract) ||
          edited.prover.ask({edited.after(node.operand(0) < node.operand(1)), {}}).isImpossible);
}

} // namespace

bool staysWide(EditedLaunch &edited, const ExprSet &widened, bool retypesVariable) {
  const auto isWidened = [&](Expr node) { return widened.contains(node); };
  // The index of a load is an address, and no part of what is loaded.
  const auto isComputed = [](Expr node) {
    return !node.is(SymbolKind::Opaque) ||
           (node.symbol().opacity != Opacity::Loaded && node.symbol().opacity != Opacity::Polled);
  };
  Dependents wide(isWidened, isComputed);
  Dependents retyped(isWidened, [&](Expr node) {
    return isComputed(node) && (retypesVariable || !node.is(ExprKind::Named));
  });
  bool isWide = llvm::none_of(edited.launch.accesses, [&](const Access &access) {
    return retyped.containsAny(access.stored);
  });
  walk(edited.allValues(), [&](Expr node) {
    isWide = isWide && !(wide.contains(node) && cutsOff(node)) &&
             (!retyped.contains(node) || isIndifferentToWidth(edited, node));
    return isWide;
  });
  return isWide;
}

} // namespace indexlint::edits
