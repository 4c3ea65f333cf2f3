#include "checks/model/print/Phrase.h"

#include "checks/model/print/Names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint {
namespace {

constexpr int kChoice = 1;
constexpr int kUnary = 12;

int precedenceOf(Operator op) {
  switch (op) {
  case Operator::Multiply:
  case Operator::Divide:
  case Operator::Remainder:
    return 11;
  case Operator::Add:
  case Operator::Subtract:
    return 10;
  case Operator::ShiftLeft:
  case Operator::ShiftRight:
    return 9;
  case Operator::Less:
  case Operator::LessEqual:
    return 8;
  case Operator::Equal:
    return 7;
  case Operator::BitAnd:
    return 6;
  case Operator::BitXor:
    return 5;
  case Operator::BitOr:
    return 4;
  case Operator::And:
    return 3;
  case Operator::Or:
    return 2;
  default:
    return Phrase::kTightest;
  }
}

llvm::StringRef oppositeOf(Operator comparison) {
  if (comparison == Operator::Equal)
    return "!=";
  return comparison == Operator::Less ? ">=" : ">";
}

Phrase phraseOfBinary(Expr value, bool isNegated, llvm::function_ref<Phrase(Expr)> part) {
  Expr a = value.operand(0);
  Expr b = value.operand(1);
  Operator op = value.op();
  // The model turns `at >= count` round; what varies most reads best on the left.
  const auto variety = [](Expr side) {
    return std::pair(side.has(Traits::varying()), !side.is(ExprKind::Constant));
  };
  if (variety(a) < variety(b) && (op == Operator::Less || op == Operator::LessEqual)) {
    std::swap(a, b);
    op = op == Operator::Less ? Operator::LessEqual : Operator::Less;
    isNegated = !isNegated;
  }
  const Phrase left = part(a);
  const Phrase right = part(b);
  if (op == Operator::Add || op == Operator::Multiply)
    if (const char *neutral = op == Operator::Add ? "0" : "1";
        left.text == neutral || right.text == neutral)
      return left.text == neutral ? right : left;
  return phraseOf(op, left, right, isNegated);
}

} // namespace

Phrase phraseOfCall(llvm::StringRef name, llvm::ArrayRef<Phrase> arguments) {
  return {
      (name + "(" + llvm::join(llvm::map_range(arguments, std::mem_fn(&Phrase::text)), ", ") + ")")
          .str()};
}

Phrase phraseOf(Operator op, const Phrase &a, const Phrase &b, bool isNegated) {
  const int precedence = precedenceOf(op);
  if (precedence == Phrase::kTightest)
    return phraseOfCall(nameOf(op), {a, b});
  const bool associates = op == Operator::Add || op == Operator::And || op == Operator::Or;
  return {a.within(precedence) + " " + (isNegated ? oppositeOf(op) : nameOf(op)).str() + " " +
              b.within(precedence + (associates ? 0 : 1)),
          precedence};
}

Phrase phraseOf(Expr value, llvm::function_ref<Phrase(Expr)> part) {
  switch (value.kind()) {
  case ExprKind::Binary:
    return phraseOfBinary(value, false, part);
  case ExprKind::Not:
    if (const Expr test = value.operand(0).unnamed();
        test.is(ExprKind::Binary) && isComparison(test.op()))
      return phraseOfBinary(test, true, part);
    return {"!" + part(value.operand(0)).within(kUnary), kUnary};
  case ExprKind::Select: {
    const Phrase test = part(value.operand(0));
    const Phrase whenTrue = part(value.operand(1));
    return {test.within(kChoice + 1) + " ? " + whenTrue.within(kChoice + 1) + " : " +
                part(value.operand(2)).text,
            kChoice};
  }
  case ExprKind::Ceil:
  case ExprKind::Floor:
    return phraseOfCall(value.is(ExprKind::Ceil) ? "ceil" : "floor", part(value.operand(0)));
  case ExprKind::Cast:
  case ExprKind::Named:
  case ExprKind::BlockDim:
  case ExprKind::GridDim:
    return part(value.operand(0));
  default:
    return {value.isConstant() ? toString(value.value()) : "?"};
  }
}

} // namespace indexlint
