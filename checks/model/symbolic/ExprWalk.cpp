#include "checks/model/symbolic/ExprWalk.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

void addConjuncts(Expr condition, bool holds, std::vector<Expr> &conjuncts) {
  const Expr bare = condition.unnamed();
  if (bare.is(ExprKind::Not)) {
    addConjuncts(bare.operand(0), !holds, conjuncts);
  } else if (bare.is(holds ? Operator::And : Operator::Or)) {
    addConjuncts(bare.operand(0), holds, conjuncts);
    addConjuncts(bare.operand(1), holds, conjuncts);
  } else if (const Expr literal = holds ? bare : !bare; !literal.isTrue()) {
    conjuncts.push_back(literal);
  }
}

} // namespace

void walk(llvm::ArrayRef<Expr> roots, llvm::function_ref<bool(Expr)> visit) {
  if (roots.empty())
    return;
  ExprPool &pool = roots.front().pool();
  ExprPool::Marks marks =
      pool.spareMarks.empty() ? ExprPool::Marks() : pool.spareMarks.pop_back_val();
  marks.roundOf.resize(pool.size());
  ++marks.round;
  llvm::SmallVector<Expr, 32> pending(llvm::reverse(roots));
  while (!pending.empty()) {
    const Expr next = pending.pop_back_val();
    if (std::exchange(marks.roundOf[next.id()], marks.round) == marks.round || !visit(next))
      continue;
    for (const Expr operand : llvm::reverse(next.operands()))
      pending.push_back(operand);
  }
  pool.spareMarks.push_back(std::move(marks));
}

void walkInPart(llvm::ArrayRef<Expr> roots,
                llvm::function_ref<bool(Expr node, std::vector<Expr> &later)> visit) {
  std::vector<Expr> later(roots);
  ExprSet seen;
  while (!later.empty())
    walk(std::exchange(later, {}),
         [&](Expr node) { return seen.insert(node) && visit(node, later); });
}

ExprSet symbolsOf(llvm::ArrayRef<Expr> roots, Traits wanted) {
  ExprSet symbols;
  walk(roots, [&](Expr node) {
    if (!node.has(wanted))
      return false;
    if (node.is(ExprKind::Symbol))
      symbols.insert(node);
    return !node.is(ExprKind::Symbol);
  });
  return symbols;
}

ExprSet symbolsOf(llvm::ArrayRef<Expr> roots) { return symbolsOf(roots, traitsOf(roots)); }

Traits traitsOf(llvm::ArrayRef<Expr> values) {
  Traits all;
  for (const Expr value : values)
    all |= value.traits();
  return all;
}

std::vector<Expr> conjunctsOf(llvm::ArrayRef<Expr> conditions) {
  std::vector<Expr> conjuncts;
  for (const Expr condition : conditions)
    addConjuncts(condition, true, conjuncts);
  return conjuncts;
}

Expr Rewriter::operator()(Expr expr) {
  if (const auto known = copies.find(expr); known != copies.end())
    return known->second;
  const std::optional<Expr> replacement = rule(expr);
  const Expr copy = replacement ? *replacement : expr.pool().rebuild(expr, operandsOf(expr));
  copies[expr] = copy;
  return copy;
}

std::vector<Expr> Rewriter::operator()(llvm::ArrayRef<Expr> exprs) {
  std::vector<Expr> rewritten;
  rewritten.reserve(exprs.size());
  for (const Expr expr : exprs)
    rewritten.push_back((*this)(expr));
  return rewritten;
}

llvm::SmallVector<Expr, 3> Rewriter::operandsOf(Expr expr) {
  llvm::SmallVector<Expr, 3> operands;
  for (const Expr operand : expr.operands())
    operands.push_back((*this)(operand));
  return operands;
}

Rewriter substituting(llvm::DenseMap<Expr, Expr> replacements) {
  Traits affected;
  for (const auto &entry : replacements)
    affected |= entry.first.traits();
  return Rewriter(
      [affected, replacements = std::move(replacements)](Expr node) -> std::optional<Expr> {
        if (const auto found = replacements.find(node); found != replacements.end())
          return found->second;
        if (!node.has(affected) || node.is(ExprKind::Symbol))
          return node;
        return std::nullopt;
      });
}

} // namespace indexlint
