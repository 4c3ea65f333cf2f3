#pragma once

#include "checks/model/program/Interval.h"
#include "checks/model/program/Operator.h"
#include "checks/model/program/ScalarType.h"
#include "checks/model/program/SourceRange.h"
#include "checks/model/symbolic/Symbol.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace indexlint {

class Expr;
class ExprPool;

enum class ExprKind : uint8_t {
  Constant,
  Symbol,
  Binary,
  Not,
  Cast,
  Select,
  Named,    ///< Its operand, as held by a variable of the source. The index is 1 for a parameter.
  BlockDim, ///< Its operand, as read from `blockDim`; the index is the axis.
  GridDim,
  Ceil, ///< Floating-point rounding.
  Floor,
  Address,  ///< The operand is a byte offset into the object that the index names. A second one
            ///< numbers its subobject.
  Function, ///< A pointer to the function that the index names.
  /// (count, counter, condition): the condition holds for every counter below the count.
  EveryEarlier,
};

struct ExprNode {
  Interval range;
  ExprPool *pool = nullptr;
  const Expr *operands = nullptr;
  const Symbol *symbol = nullptr;
  llvm::StringRef name;
  std::optional<double> real;
  SourceRange place;
  uint32_t id = 0;
  uint32_t index = 0;
  Traits traits;
  Traits influences;
  uint16_t operandCount = 0;
  uint16_t loopDepth = 0;
  ScalarType type;
  ExprKind kind = ExprKind::Constant;
  Operator op = Operator::Add;
};

/// An immutable value that keeps its history: `(n + p - 1) / p` stays a division of named values
/// even when it is known to be 32. Equality is identity.
class Expr {
public:
  Expr() = default;
  explicit Expr(const ExprNode *node) : node(node) {}

  ExprKind kind() const { return node->kind; }
  ScalarType type() const { return node->type; }
  Operator op() const { return node->op; }
  uint32_t id() const { return node->id; }
  uint32_t index() const { return node->index; }
  llvm::StringRef name() const { return node->symbol != nullptr ? node->symbol->name : node->name; }
  SourceRange place() const { return node->place; }
  const Symbol &symbol() const { return *node->symbol; }
  llvm::ArrayRef<Expr> operands() const { return {node->operands, node->operandCount}; }
  Expr operand(unsigned position) const { return node->operands[position]; }
  ExprPool &pool() const { return *node->pool; }
  const ExprNode *get() const { return node; }

  bool is(ExprKind wanted) const { return kind() == wanted; }
  bool is(Operator wanted) const { return is(ExprKind::Binary) && op() == wanted; }
  bool is(SymbolKind wanted) const { return is(ExprKind::Symbol) && symbol().kind == wanted; }

  /// Holds for all values of the unknowns, unless signed arithmetic overflows.
  Interval range() const { return node->range; }
  bool isConstant() const { return node->range.isPoint(); }
  bool isConstant(Int wanted) const { return isConstant() && value() == wanted; }
  Int value() const { return node->range.lo; }
  std::optional<double> real() const { return node->real; }
  bool isTrue() const { return node->range.isTrue(); }
  bool isFalse() const { return node->range.isFalse(); }

  /// The unknowns that the value is computed from.
  Traits traits() const { return node->traits; }
  /// Those, and the ones behind its opaque parts, such as the index of a load.
  Traits influences() const { return node->influences; }
  bool has(Traits wanted) const { return traits().hasAny(wanted); }
  bool has(SymbolKind wanted) const { return has(Traits::of(wanted)); }
  uint16_t loopDepth() const { return node->loopDepth; }

  /// The value under any names.
  Expr unnamed() const;
  /// The value under any names and integer conversions; for recognising shapes, not for arithmetic.
  Expr core() const;

  bool operator==(const Expr &) const = default;

private:
  const ExprNode *node = nullptr;
};

// Exact arithmetic, in which rules phrase their questions.
Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);
Expr operator%(Expr a, Expr b);
Expr operator<(Expr a, Expr b);
Expr operator<=(Expr a, Expr b);
Expr operator&&(Expr a, Expr b);
Expr operator||(Expr a, Expr b);
Expr operator!(Expr a);
Expr equal(Expr a, Expr b);
inline Expr operator>(Expr a, Expr b) { return b < a; }
inline Expr operator>=(Expr a, Expr b) { return b <= a; }

/// A constant in the same pool as `sibling`.
Expr constantBeside(Expr sibling, Int value);
inline Expr operator+(Expr a, Int b) { return a + constantBeside(a, b); }
inline Expr operator-(Expr a, Int b) { return a - constantBeside(a, b); }
inline Expr operator*(Expr a, Int b) { return a * constantBeside(a, b); }
inline Expr operator/(Expr a, Int b) { return a / constantBeside(a, b); }
inline Expr operator%(Expr a, Int b) { return a % constantBeside(a, b); }
inline Expr operator<(Expr a, Int b) { return a < constantBeside(a, b); }
inline Expr operator<=(Expr a, Int b) { return a <= constantBeside(a, b); }
inline Expr operator>(Expr a, Int b) { return a > constantBeside(a, b); }
inline Expr operator>=(Expr a, Int b) { return a >= constantBeside(a, b); }
inline Expr equal(Expr a, Int b) { return equal(a, constantBeside(a, b)); }

} // namespace indexlint

template <> struct llvm::DenseMapInfo<indexlint::Expr> {
  using NodeInfo = DenseMapInfo<const indexlint::ExprNode *>;
  static indexlint::Expr getEmptyKey() { return indexlint::Expr(NodeInfo::getEmptyKey()); }
  static indexlint::Expr getTombstoneKey() { return indexlint::Expr(NodeInfo::getTombstoneKey()); }
  // By number, not by address, so that maps iterate in the same order on every run.
  static unsigned getHashValue(indexlint::Expr expr) { return expr.id() * 37U; }
  static bool isEqual(indexlint::Expr a, indexlint::Expr b) { return a == b; }
};
