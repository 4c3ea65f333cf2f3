#include "checks/prover/algebra/NormalForm.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {

using Kind = Formula::Kind;

FormulaId NormalForm::intern(Formula formula) {
  const auto [entry, isNew] = formulaIds.try_emplace(formula, formulas.size());
  if (isNew) {
    varyingFormulas.push_back(
        varies(formula.value) ||
        llvm::any_of(formula.parts, [&](FormulaId id) { return varies(id); }));
    formulas.push_back(std::move(formula));
  }
  return entry->second;
}

FormulaId NormalForm::junction(Kind kind, llvm::ArrayRef<FormulaId> parts) {
  const FormulaId absorbing = kind == Kind::All ? kFalse : kTrue;
  Formula joined{kind, {}, {}};
  for (const FormulaId &part : parts) {
    if (part == absorbing)
      return absorbing;
    const bool isAlike = formulas[part].kind == kind;
    for (const FormulaId inner :
         isAlike ? llvm::ArrayRef(formulas[part].parts) : llvm::ArrayRef(part)) {
      if (!llvm::is_contained(joined.parts, inner))
        joined.parts.push_back(inner);
    }
  }
  return joined.parts.size() == 1 ? joined.parts.front() : intern(std::move(joined));
}

FormulaId NormalForm::literal(Kind kind, const Value &value) {
  const Interval range = value.range;
  if (kind == Kind::NonNegative && (range.lo >= 0 || range.hi < 0))
    return range.lo >= 0 ? kTrue : kFalse;
  if (kind != Kind::NonNegative && (range.isTrue() || range.isFalse()))
    return range.isFalse() == (kind == Kind::Zero) ? kTrue : kFalse;
  // What cannot be expressed stands as a comparison that the provers take for possibly true.
  return intern(Formula{kind, value.polynomial, {}});
}

FormulaId NormalForm::nonNegative(const Polynomial &value) {
  return literal(Kind::NonNegative, {value, rangeOf(value)});
}

FormulaId NormalForm::zero(const Polynomial &value) {
  return literal(Kind::Zero, {value, rangeOf(value)});
}

FormulaId NormalForm::comparison(Expr condition, bool holds) {
  const Value &low = translate(condition.operand(holds ? 0 : 1));
  const Value &high = translate(condition.operand(holds ? 1 : 0));
  const bool isEquality = condition.is(Operator::Equal);
  const Int margin = !isEquality && condition.is(Operator::Less) == holds ? 1 : 0;
  Value lead = make(high.polynomial - low.polynomial - margin,
                    high.range - low.range - Interval::point(margin));
  if (!lead.polynomial.isValid()) {
    const Polynomial truth = unknown(condition, Interval::boolean()).polynomial;
    return zero(holds ? truth - 1 : truth);
  }
  if (isEquality)
    return literal(holds ? Kind::Zero : Kind::NonZero, lead);
  return literal(Kind::NonNegative, lead);
}

FormulaId NormalForm::formula(Expr condition, bool holds) {
  condition = condition.unnamed();
  if (condition.isTrue() || condition.isFalse())
    return condition.isTrue() == holds ? kTrue : kFalse;
  if (condition.is(ExprKind::Not))
    return formula(condition.operand(0), !holds);
  llvm::DenseMap<Expr, FormulaId> &known = conditions[holds ? 1 : 0];
  if (const auto found = known.find(condition); found != known.end())
    return found->second;

  FormulaId result = kTrue;
  if (condition.is(Operator::And) || condition.is(Operator::Or)) {
    result = junction(condition.is(Operator::And) == holds ? Kind::All : Kind::Any,
                      {formula(condition.operand(0), holds), formula(condition.operand(1), holds)});
  } else if (condition.is(ExprKind::Binary) && isComparison(condition.op())) {
    result = comparison(condition, holds);
  } else if (condition.is(ExprKind::Select)) {
    const auto arm = [&](bool isTaken) {
      return junction(Kind::All, {formula(condition.operand(0), isTaken),
                                  formula(condition.operand(isTaken ? 1 : 2), holds)});
    };
    result = junction(Kind::Any, {arm(true), arm(false)});
  } else {
    result = literal(holds ? Kind::NonZero : Kind::Zero, translate(condition));
  }
  return known[condition] = result;
}

} // namespace indexlint::prover
