#include "checks/prover/algebra/NormalForm.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {
namespace {

using Kind = Formula::Kind;

constexpr Int kWidestShift = 63;

bool isRing(Operator op) {
  return op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply ||
         op == Operator::ShiftLeft;
}

bool passesOnItsOperand(Expr value) {
  return value.is(ExprKind::Named) || value.is(ExprKind::BlockDim) || value.is(ExprKind::GridDim);
}

} // namespace

NormalForm::NormalForm(std::function<Interval(Expr)> domainOf)
    : domainOf(std::move(domainOf)), atoms(1) {
  intern(Formula{Kind::All, {}, {}});
  intern(Formula{Kind::Any, {}, {}});
}

Interval NormalForm::rangeOf(const Polynomial &value) const {
  return value.range([&](AtomId id) { return atoms[id].range; });
}

std::optional<Expr> NormalForm::expressionOf(const Polynomial &value, ExprPool &pool) const {
  Expr sum = pool.constant(0);
  for (const Term &term : value.terms()) {
    Expr product = pool.constant(term.coefficient);
    for (const AtomId id : term.monomial.factors()) {
      const std::optional<Expr> factor = atoms[id].source;
      if (!factor)
        return std::nullopt;
      product = product * *factor;
    }
    sum = sum + product;
  }
  return value.isValid() ? std::optional(sum) : std::nullopt;
}

bool NormalForm::varies(const Polynomial &value) const {
  return llvm::any_of(value.atoms(), [&](AtomId id) { return atoms[id].isVarying; });
}

NormalForm::Value NormalForm::make(Polynomial polynomial, Interval range) const {
  const Interval own = rangeOf(polynomial);
  range = intersect(range, own).isEmpty() ? own : intersect(range, own);
  return {range.isPoint() ? Polynomial::constant(range.lo) : std::move(polynomial), range};
}

std::pair<AtomId, bool> NormalForm::intern(Atom atom, int tag) {
  if (!atom.first.isValid() || !atom.second.isValid() || atoms.size() >= UINT16_MAX)
    return {0, false};
  const auto [entry, isNew] = atomIds.try_emplace(AtomKey{atom.kind, tag, atom.first, atom.second},
                                                  static_cast<AtomId>(atoms.size()));
  if (isNew) {
    atom.isVarying |= varies(atom.first) || varies(atom.second) || varies(atom.condition);
    atoms.push_back(std::move(atom));
  }
  return {entry->second, isNew};
}

NormalForm::Value NormalForm::unknown(Expr value, Interval range) {
  Atom atom;
  atom.range = range;
  atom.isVarying = value.has(Traits::varying());
  if (value.is(ExprKind::Symbol)) {
    atom.kind = Atom::Kind::Symbol;
    atom.source = value;
  }
  if (range.isPoint())
    return {Polynomial::constant(range.lo), range};
  return {Polynomial::atom(intern(atom, -1 - static_cast<int>(value.id())).first), range};
}

NormalForm::Value NormalForm::choice(FormulaId condition, FormulaId otherwise, const Value &a,
                                     const Value &b) {
  if (condition == kTrue || otherwise == kFalse)
    return a;
  if (condition == kFalse || otherwise == kTrue)
    return b;
  const Interval range = hull(a.range, b.range);
  if (a.polynomial == b.polynomial)
    return {a.polynomial, range};
  const auto [id, isNew] =
      intern({Atom::Kind::Choice, a.polynomial, b.polynomial, condition, range, {}, false, kTrue},
             static_cast<int>(condition));
  const Polynomial self = Polynomial::atom(id);
  if (isNew)
    atoms[id].definition =
        junction(Kind::Any, {junction(Kind::All, {condition, zero(self - a.polynomial)}),
                             junction(Kind::All, {otherwise, zero(self - b.polynomial)})});
  return {self, range};
}

NormalForm::Value NormalForm::extreme(Operator op, const Value &a, const Value &b) {
  const Int sign = op == Operator::Min ? 1 : -1;
  const Value lead =
      make((b.polynomial - a.polynomial) * sign, (b.range - a.range) * Interval::point(sign));
  if (lead.range.hi <= 0)
    return b;
  const size_t atomsBefore = atoms.size();
  const FormulaId takesFirst = literal(Kind::NonNegative, lead);
  Value result = choice(takesFirst, nonNegative(-lead.polynomial - 1), a, b);
  result.range = intersect(result.range, applyExactly(op, a.range, b.range));
  if (atoms.size() > atomsBefore) {
    // These hold in both cases, and usually spare the split.
    const FormulaId bounded =
        junction(Kind::All,
                 {nonNegative((a.polynomial - result.polynomial) * sign),
                  nonNegative((b.polynomial - result.polynomial) * sign), atoms.back().definition});
    atoms.back().definition = bounded;
    atoms.back().range = result.range;
  }
  return result;
}

NormalForm::Value NormalForm::wrapped(const Value &value, ScalarType type) {
  const Interval limits = type.range();
  if (limits.contains(value.range))
    return value;
  const Interval range = convert(value.range, type);
  if (range != limits)
    return make(value.polynomial + (range.lo - value.range.lo), range);
  const Polynomial &raw = value.polynomial;
  const Int period = powerOfTwo(type.bits);
  const auto [id, isNew] =
      intern({Atom::Kind::Wrap, raw, Polynomial::constant(period), kTrue, range, {}, false, kTrue},
             type.isSigned() ? 1 : 0);
  const Polynomial self = Polynomial::atom(id);
  if (!isNew)
    return {self, range};
  // Beyond one period, only the direction of the wrap is kept.
  const auto beyond = [&](const Polynomial &excess, const Polynomial &lost, Int farthest) {
    if (farthest < 0)
      return kFalse;
    return junction(Kind::All,
                    {nonNegative(excess),
                     farthest < period ? zero(lost - period) : nonNegative(lost - period)});
  };
  atoms[id].definition =
      junction(Kind::Any, {beyond(raw - limits.hi - 1, raw - self, value.range.hi - limits.hi - 1),
                           beyond(-raw + limits.lo - 1, self - raw, limits.lo - 1 - value.range.lo),
                           zero(self - raw)});
  return {self, range};
}

std::pair<NormalForm::Value, NormalForm::Value> NormalForm::floorDivision(const Value &a,
                                                                          const Value &b) {
  const Interval wholeRange = applyExactly(Operator::FloorDivide, a.range, b.range);
  Interval restRange{0, b.range.hi - 1};
  if (a.range.lo >= 0)
    restRange.hi = std::min(restRange.hi, a.range.hi);
  const auto [multiple, rest] = a.polynomial.dividedBy(b.polynomial);
  const Interval leftOver = rangeOf(rest);
  if (rest.isZero() || (leftOver.lo >= 0 && leftOver.hi < b.range.lo))
    return {make(multiple, wholeRange), make(rest, restRange)};
  if (const Interval extra = applyExactly(Operator::FloorDivide, leftOver, b.range);
      extra.isPoint())
    return {make(multiple + extra.lo, wholeRange), make(rest - b.polynomial * extra.lo, restRange)};

  Atom atom{Atom::Kind::Quotient, a.polynomial, b.polynomial, kTrue, wholeRange, {}, false, kTrue};
  const auto [quotientId, isNew] = intern(atom, 0);
  atom.kind = Atom::Kind::Remainder;
  atom.range = restRange;
  const AtomId remainderId = intern(atom, 0).first;
  const Polynomial quotient = Polynomial::atom(quotientId);
  const Polynomial remainder = Polynomial::atom(remainderId);
  if (isNew && remainderId != 0)
    atoms[quotientId].definition = atoms[remainderId].definition =
        junction(Kind::All, {zero(a.polynomial - b.polynomial * quotient - remainder),
                             nonNegative(b.polynomial - remainder - 1)});
  return {{quotient, wholeRange}, {remainder, restRange}};
}

NormalForm::Value NormalForm::division(Expr value, const Value &a, const Value &b) {
  const Operator op = value.op();
  const Interval range = intersect(applyExactly(op, a.range, b.range), value.range());
  if (b.range.hi < 1)
    return unknown(value, value.range());
  const Value divisor{b.polynomial, {std::max<Int>(b.range.lo, 1), b.range.hi}};
  const auto negated = [](const Value &of) { return Value{-of.polynomial, -of.range}; };
  const auto part = [&](const Value &dividend) {
    const auto [quotient, remainder] = floorDivision(dividend, divisor);
    return op == Operator::Remainder ? remainder : quotient;
  };
  Value result;
  if (op == Operator::CeilDivide) {
    result = part({a.polynomial + b.polynomial - 1, a.range + divisor.range - Interval::point(1)});
  } else if (op == Operator::FloorDivide || a.range.lo >= 0) {
    result = part(a);
  } else {
    const FormulaId isPositive = literal(Kind::NonNegative, a);
    result = choice(isPositive, nonNegative(-a.polynomial - 1), part(a), negated(part(negated(a))));
  }
  if (b.range.lo < 0) {
    const FormulaId isPositive = nonNegative(b.polynomial - 1);
    result = choice(isPositive, nonNegative(-b.polynomial), result, unknown(value, value.range()));
  }
  return make(result.polynomial, range);
}

NormalForm::Value NormalForm::bitwise(Expr value, const Value &a, const Value &b) {
  const auto power = [](Int of) { return Value{Polynomial::constant(of), Interval::point(of)}; };
  if (value.is(Operator::ShiftRight) && b.range.isPoint() &&
      Interval{0, kWidestShift}.contains(b.range))
    return floorDivision(a, power(powerOfTwo(static_cast<unsigned>(b.range.lo)))).first;
  for (const auto &[bits, mask] : {std::tie(a, b), std::tie(b, a)}) {
    if (value.is(Operator::BitAnd) && mask.range.isPoint() && mask.range.lo != 0) {
      // A run of ones keeps what lies between two powers of two.
      const Int low = mask.range.lo & -mask.range.lo;
      const Int high = mask.range.lo + low;
      if (high != 0 && !isPowerOfTwo(high))
        continue;
      const Value kept = high == 0 ? bits : floorDivision(bits, power(high)).second;
      return make(floorDivision(kept, power(low)).first.polynomial * low, value.range());
    }
    // To flip all the bits that a value has is to count from the other end.
    if (value.is(Operator::BitXor) && mask.range.isPoint() && isPowerOfTwo(mask.range.lo + 1) &&
        Interval{0, mask.range.lo}.contains(bits.range))
      return make(mask.polynomial - bits.polynomial, {0, mask.range.lo});
    // Bits that cannot meet are simply added.
    const Int unit = bits.polynomial.content() & -bits.polynomial.content();
    if ((value.is(Operator::BitOr) || value.is(Operator::BitXor)) && bits.polynomial.isValid() &&
        mask.range.lo >= 0 && (mask.range.hi < unit || mask.range.hi == 0))
      return make(a.polynomial + b.polynomial, a.range + b.range);
  }
  Atom atom;
  atom.first = a.polynomial;
  atom.second = b.polynomial;
  atom.range = convert(applyExactly(value.op(), a.range, b.range), value.type());
  const int tag = (static_cast<int>(value.op()) * 512) + (value.type().bits * 2) +
                  (value.type().isSigned() ? 1 : 0);
  const AtomId id = intern(atom, tag).first;
  return make(Polynomial::atom(id), atom.range);
}

std::optional<NormalForm::Value> NormalForm::ringOperation(Operator op, const Value &a,
                                                           const Value &b) {
  const Interval range = applyExactly(op, a.range, b.range);
  if (op == Operator::Add || op == Operator::Subtract)
    return make(op == Operator::Add ? a.polynomial + b.polynomial : a.polynomial - b.polynomial,
                range);
  if (op == Operator::Multiply)
    return make(a.polynomial * b.polynomial, range);
  if (!b.range.isPoint() || !Interval{0, kWidestShift}.contains(b.range))
    return std::nullopt;
  return make(a.polynomial * powerOfTwo(static_cast<unsigned>(b.range.lo)), range);
}

// A polynomial equal to the value modulo 2^bits, so that a whole formula wraps only once.
NormalForm::Value NormalForm::congruent(Expr value, unsigned bits) {
  const Value &exact = translate(value);
  if (value.isConstant() && value.type().bits >= bits)
    return make(
        Polynomial::constant(
            convert(value.range(), {ScalarType::Kind::Signed, static_cast<uint8_t>(bits)}).lo),
        {});
  const std::optional<AtomId> id = exact.polynomial.asAtom();
  if (id && atoms[*id].kind == Atom::Kind::Wrap &&
      atoms[*id].second.constantTerm() >= powerOfTwo(bits))
    return make(atoms[*id].first, {});
  return exact;
}

NormalForm::Value NormalForm::arithmetic(Expr value) {
  const Operator op = value.op();
  const ScalarType type = value.type();
  const Value &a = translate(value.operand(0));
  const Value &b = translate(value.operand(1));
  if (op == Operator::Min || op == Operator::Max)
    return extreme(op, a, b);
  if (op == Operator::Divide || op == Operator::FloorDivide || op == Operator::CeilDivide ||
      op == Operator::Remainder)
    return division(value, a, b);
  const std::optional<Value> exact = isRing(op) ? ringOperation(op, a, b) : std::nullopt;
  if (!exact)
    return bitwise(value, a, b);
  if (!type.isUnsigned() && op != Operator::ShiftLeft)
    return *exact;
  const bool holdsWrap = llvm::any_of(
      exact->polynomial.atoms(), [&](AtomId id) { return atoms[id].kind == Atom::Kind::Wrap; });
  if (type.range().contains(exact->range) || (!holdsWrap && op != Operator::Add))
    return wrapped(*exact, type);
  const Value right = op == Operator::ShiftLeft ? b : congruent(value.operand(1), type.bits);
  return wrapped(ringOperation(op, congruent(value.operand(0), type.bits), right).value_or(*exact),
                 type);
}

NormalForm::Value NormalForm::build(Expr value) {
  if (value.isConstant())
    return {Polynomial::constant(value.value()), value.range()};
  if (value.is(ExprKind::Symbol))
    return unknown(value, domainOf(value));
  if (passesOnItsOperand(value))
    return translate(value.operand(0));
  if (!value.type().isInteger() || value.is(ExprKind::EveryEarlier))
    return unknown(value, value.range());
  if (value.is(ExprKind::Select))
    return choice(formula(value.operand(0)), formula(value.operand(0), false),
                  translate(value.operand(1)), translate(value.operand(2)));
  if (value.is(ExprKind::Cast)) {
    const Value &source = translate(value.operand(0));
    return value.type().range().contains(source.range)
               ? source
               : wrapped(congruent(value.operand(0), value.type().bits), value.type());
  }
  const bool isLogic = value.is(ExprKind::Not) || isComparison(value.op()) ||
                       value.is(Operator::And) || value.is(Operator::Or);
  if (isLogic)
    return choice(formula(value), formula(value, false), make(Polynomial::constant(1), {}),
                  make({}, {}));
  return arithmetic(value);
}

const NormalForm::Value &NormalForm::translate(Expr value) {
  if (const auto known = translated.find(value); known != translated.end())
    return *known->second;
  Value built = build(value);
  if (!built.polynomial.isValid())
    built = unknown(value, built.range);
  if (const std::optional<AtomId> id = built.polynomial.asAtom(); id && !atoms[*id].source)
    atoms[*id].source = value;
  translated[value] = &translations.emplace_back(std::move(built));
  return translations.back();
}

} // namespace indexlint::prover
