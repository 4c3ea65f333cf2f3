#pragma once

#include "checks/model/symbolic/Expr.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

#include <functional>
#include <optional>
#include <vector>

namespace indexlint {

using ExprSet = llvm::SetVector<Expr>;

/// Visits each node once, parents first, and enters those for which `visit` returns true.
void walk(llvm::ArrayRef<Expr> roots, llvm::function_ref<bool(Expr)> visit);

/// As `walk`, but `visit` may enter only part of a node, by adding that part to `later`.
void walkInPart(llvm::ArrayRef<Expr> roots,
                llvm::function_ref<bool(Expr node, std::vector<Expr> &later)> visit);

/// The unknowns with one of the `wanted` traits that the values are computed from.
ExprSet symbolsOf(llvm::ArrayRef<Expr> roots, Traits wanted);
ExprSet symbolsOf(llvm::ArrayRef<Expr> roots);

/// Equal for the unknowns that differ only if code that is not followed has changed the value.
inline uint32_t originOf(Expr unknown) { return unknown.symbol().formerly.value_or(unknown.id()); }

Traits traitsOf(llvm::ArrayRef<Expr> values);

/// The conditions, with every `a && b` and `!(a || b)` taken apart.
std::vector<Expr> conjunctsOf(llvm::ArrayRef<Expr> conditions);

/// Copies expressions with some nodes replaced. A node met twice gets the same copy.
class Rewriter {
public:
  /// Returns the node's replacement (which may be itself), or nothing to rewrite its operands.
  using Rule = std::function<std::optional<Expr>(Expr)>;

  explicit Rewriter(Rule rule) : rule(std::move(rule)) {}

  Expr operator()(Expr expr);
  std::vector<Expr> operator()(llvm::ArrayRef<Expr> exprs);
  /// The node's operands, rewritten.
  llvm::SmallVector<Expr, 3> operandsOf(Expr expr);

private:
  Rule rule;
  llvm::DenseMap<Expr, Expr> copies;
};

/// A rewriter that replaces the given symbols wherever they take part in arithmetic.
Rewriter substituting(llvm::DenseMap<Expr, Expr> replacements);

} // namespace indexlint
