#pragma once

#include "checks/model/symbolic/Expr.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

#include <optional>
#include <vector>

namespace indexlint {

/// Owns expressions and makes them. It works out ranges and constants, but rewrites only logic,
/// so that arithmetic keeps the shape that the source gave it.
class ExprPool {
public:
  ExprPool() = default;
  ExprPool(const ExprPool &) = delete;
  ExprPool &operator=(const ExprPool &) = delete;
  ExprPool(ExprPool &&) = delete;
  ExprPool &operator=(ExprPool &&) = delete;
  ~ExprPool() = default;

  Expr constant(Int value, ScalarType type = kExact);
  Expr boolean(bool value) { return constant(value ? 1 : 0, kBool); }
  Expr real(double value, ScalarType type);
  Expr null() { return constant(0, kPointer); }
  Expr symbol(Symbol symbol, ScalarType type, llvm::ArrayRef<Expr> operands = {},
              SourceRange place = {});
  Expr binary(Operator op, ScalarType type, Expr a, Expr b, SourceRange place = {});
  Expr negation(Expr condition);
  Expr cast(ScalarType type, Expr value, SourceRange place = {});
  Expr select(Expr condition, Expr whenTrue, Expr whenFalse);
  Expr named(llvm::StringRef name, SourceRange place, Expr value, bool isParameter = false);
  Expr extent(ExprKind blockOrGrid, unsigned axis, Expr value);
  Expr rounded(ExprKind ceilOrFloor, Expr value);
  Expr address(uint32_t object, Expr offset, llvm::ArrayRef<Expr> subobject = {});
  /// The address with another offset.
  Expr moved(Expr original, Expr offset) {
    return address(original.index(), offset, original.operands().drop_front());
  }
  Expr function(uint32_t index);
  Expr everyEarlier(Expr count, Expr counter, Expr condition);

  /// The id that the next expression gets.
  uint32_t size() const { return nextId; }

  /// A copy of the text that lives as long as the expressions.
  llvm::StringRef keep(const llvm::Twine &text) { return llvm::StringSaver(arena).save(text); }

  Expr allOf(llvm::ArrayRef<Expr> conditions);
  Expr anyOf(llvm::ArrayRef<Expr> conditions);

  /// `original` with other operands.
  Expr rebuild(Expr original, llvm::ArrayRef<Expr> operands);

  /// Marks by expression id, for `walk`. Walks nest, and each borrows a set that earlier ones left.
  struct Marks {
    std::vector<uint32_t> roundOf;
    uint32_t round = 0;
  };
  llvm::SmallVector<Marks> spareMarks;

private:
  Expr make(ExprNode node, llvm::ArrayRef<Expr> operands);
  Expr floatArithmetic(Operator op, ScalarType type, Expr a, Expr b);
  std::optional<Expr> simplifyLogic(Operator op, Expr a, Expr b);
  std::optional<Expr> selectAsExtreme(Expr condition, Expr whenTrue, Expr whenFalse);

  llvm::BumpPtrAllocator arena;
  llvm::DenseMap<uint64_t, Expr> constants;
  uint32_t nextId = 0;
};

} // namespace indexlint
