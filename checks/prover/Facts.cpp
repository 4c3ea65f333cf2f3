#include "checks/prover/Facts.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {
namespace {

bool concerns(Expr test, const ExprSet &relevant) {
  bool isShared = false;
  walk(test, [&](Expr node) {
    if (!node.is(ExprKind::Symbol))
      return !node.isConstant();
    isShared |=
        relevant.contains(node) && !node.is(SymbolKind::ArgumentCount) && !node.type().isBool();
    return node.is(SymbolKind::Opaque) && (node.symbol().opacity == Opacity::Unmodelled ||
                                           node.symbol().opacity == Opacity::Computed);
  });
  return isShared;
}

/// Whether it compares with a size that the caller is free to choose, as a check of strides does.
bool hasFreeSide(Expr test, const ExprSet &relevant) {
  return test.is(Operator::Equal) && llvm::any_of(test.operands(), [&](Expr side) {
           const Expr size = side.core();
           return size.is(ExprKind::Symbol) && size.has(Traits::sizes()) &&
                  !relevant.contains(size);
         });
}

using Relaxed = std::array<llvm::DenseMap<Expr, Expr>, 2>;

Expr relax(Expr condition, bool holds, const ExprSet &relevant, Relaxed &done) {
  condition = condition.unnamed();
  if (!condition.has(SymbolKind::Opaque))
    return holds ? condition : !condition;
  if (condition.is(ExprKind::Not))
    return relax(condition.operand(0), !holds, relevant, done);
  if (const auto known = done[holds ? 1 : 0].find(condition); known != done[holds ? 1 : 0].end())
    return known->second;
  Expr result = condition.pool().boolean(true);
  if (condition.is(Operator::And) || condition.is(Operator::Or)) {
    const Expr a = relax(condition.operand(0), holds, relevant, done);
    const Expr b = relax(condition.operand(1), holds, relevant, done);
    result = condition.is(Operator::And) == holds ? a && b : a || b;
  } else if (condition.is(ExprKind::Select) && condition.type().isBool()) {
    const auto arm = [&](bool isTaken) {
      return relax(condition.operand(0), isTaken, relevant, done) &&
             relax(condition.operand(isTaken ? 1 : 2), holds, relevant, done);
    };
    result = arm(true) || arm(false);
  } else if (concerns(condition, relevant) && !hasFreeSide(condition, relevant)) {
    result = holds ? condition : !condition;
  }
  return done[holds ? 1 : 0][condition] = result;
}

} // namespace

void Facts::add(Expr condition) {
  for (const Expr conjunct : conjunctsOf(condition))
    entries.emplace_back(conjunct, symbolsOf(conjunct));
}

std::vector<Expr> Facts::all() const {
  const auto conditions = llvm::make_first_range(entries);
  return {conditions.begin(), conditions.end()};
}

std::vector<Expr> Facts::connectedTo(ExprSet &symbols) const {
  std::vector<Expr> connected;
  std::vector<bool> isTaken(entries.size());
  for (bool isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (const auto [position, entry] : llvm::enumerate(entries)) {
      const auto &[condition, own] = entry;
      if (isTaken[position] ||
          (!own.empty() && llvm::none_of(own, [&](Expr each) { return symbols.contains(each); })))
        continue;
      isTaken[position] = true;
      isGrowing = true;
      connected.push_back(condition);
      symbols.insert_range(own);
    }
  }
  return connected;
}

Expr withoutUnrelatedTests(Expr condition, const ExprSet &relevant) {
  Relaxed done;
  return relax(condition, true, relevant, done);
}

} // namespace indexlint::prover
