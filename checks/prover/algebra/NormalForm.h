#pragma once

#include "checks/model/symbolic/Expr.h"
#include "checks/prover/algebra/Polynomial.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

namespace indexlint::prover {

using FormulaId = uint32_t;

/// A condition with its negations pushed into the comparisons.
struct Formula {
  enum class Kind : uint8_t { All, Any, NonNegative, Zero, NonZero };

  Kind kind = Kind::All;
  Polynomial value;
  std::vector<FormulaId> parts;

  bool operator<(const Formula &other) const {
    return std::tie(kind, value, parts) < std::tie(other.kind, other.value, other.parts);
  }
};

/// What polynomials cannot express stays a variable, tied to its operands by `definition`.
struct Atom {
  enum class Kind : uint8_t {
    Symbol,
    Quotient,  ///< `first / second` rounded down, for a positive divisor.
    Remainder, ///< The rest of that division.
    Choice,    ///< `condition ? first : second`
    Wrap,      ///< `first`, wrapped into `range` by a multiple of `second`.
    Unknown,   ///< Known only by its range, and by being the same for the same operands.
  };

  Kind kind = Kind::Unknown;
  Polynomial first;
  Polynomial second;
  FormulaId condition = 0;
  Interval range;
  /// A value that it equals; for a symbol, that symbol.
  std::optional<Expr> source;
  /// Whether it differs between threads or iterations.
  bool isVarying = false;
  FormulaId definition = 0;
};

/// Turns values into polynomials over hash-consed atoms, so that equal values look the same.
/// Signed arithmetic is taken as exact; unsigned arithmetic wraps unless ranges rule that out.
class NormalForm {
public:
  static constexpr FormulaId kTrue = 0;
  static constexpr FormulaId kFalse = 1;

  explicit NormalForm(std::function<Interval(Expr)> domainOf);

  const Polynomial &polynomial(Expr value) { return translate(value).polynomial; }
  Interval range(Expr value) { return translate(value).range; }
  FormulaId formula(Expr condition, bool holds = true);

  /// Grows with the work done.
  int64_t size() const { return static_cast<int64_t>(translations.size() + formulas.size()); }
  const Atom &atom(AtomId id) const { return atoms[id]; }
  const Formula &operator[](FormulaId id) const { return formulas[id]; }
  /// The way back, where every atom has a source.
  std::optional<Expr> expressionOf(const Polynomial &value, ExprPool &pool) const;
  Interval rangeOf(const Polynomial &value) const;

private:
  struct Value {
    Polynomial polynomial;
    Interval range;
  };
  using AtomKey = std::tuple<Atom::Kind, int, Polynomial, Polynomial>;

  const Value &translate(Expr value);
  Value build(Expr value);
  Value arithmetic(Expr value);
  Value congruent(Expr value, unsigned bits);
  std::optional<Value> ringOperation(Operator op, const Value &a, const Value &b);
  Value division(Expr value, const Value &a, const Value &b);
  Value bitwise(Expr value, const Value &a, const Value &b);
  std::pair<Value, Value> floorDivision(const Value &a, const Value &b);
  Value extreme(Operator op, const Value &a, const Value &b);
  Value choice(FormulaId condition, FormulaId otherwise, const Value &a, const Value &b);
  Value wrapped(const Value &value, ScalarType type);
  Value unknown(Expr value, Interval range);
  Value make(Polynomial polynomial, Interval range) const;
  /// The atom with this key, and whether it is new and so still lacks its definition.
  std::pair<AtomId, bool> intern(Atom atom, int tag);

  FormulaId comparison(Expr condition, bool holds);
  FormulaId literal(Formula::Kind kind, const Value &value);
  FormulaId nonNegative(const Polynomial &value);
  FormulaId zero(const Polynomial &value);
  FormulaId junction(Formula::Kind kind, llvm::ArrayRef<FormulaId> parts);
  FormulaId intern(Formula formula);
  bool varies(const Polynomial &value) const;
  bool varies(FormulaId id) const { return varyingFormulas[id]; }

  std::function<Interval(Expr)> domainOf;
  std::deque<Atom> atoms;
  std::deque<Formula> formulas;
  std::vector<bool> varyingFormulas;
  std::map<AtomKey, AtomId> atomIds;
  std::map<Formula, FormulaId> formulaIds;
  std::deque<Value> translations;
  llvm::DenseMap<Expr, const Value *> translated;
  std::array<llvm::DenseMap<Expr, FormulaId>, 2> conditions;
};

} // namespace indexlint::prover
