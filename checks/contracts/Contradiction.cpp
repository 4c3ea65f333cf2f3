#include "checks/contracts/Contradiction.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/prover/Prover.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::contracts {
namespace {

bool contradict(const Launch &launch, llvm::ArrayRef<StatedFact> facts, prover::Solver &solver) {
  ExprPool &pool = launch.dynamicSharedBytes.pool();
  Launch bare;
  bare.grid.axes.fill(pool.constant(1));
  bare.block = bare.grid;
  bare.dynamicSharedBytes = pool.constant(0);
  std::vector<Expr> conditions;
  for (const StatedFact &fact : facts)
    conditions.push_back(fact.condition);
  // As plain numbers, to which no guess at ordinary sizes applies.
  Rewriter freed([&](Expr node) -> std::optional<Expr> {
    if (!node.is(ExprKind::Symbol) || !node.has(Traits::sizes()))
      return node.is(ExprKind::Symbol) ? std::optional(node) : std::nullopt;
    Symbol number = node.symbol();
    number.kind = SymbolKind::Counter;
    return pool.symbol(number, node.type());
  });
  return prover::Prover(bare, solver).ask({pool.allOf(freed(conditions)), {}, false}).isImpossible;
}

} // namespace

std::optional<std::string> findContradiction(const Launch &launch, prover::Solver &solver) {
  if (launch.statedFacts.empty() || !contradict(launch, launch.statedFacts, solver))
    return std::nullopt;
  std::vector<StatedFact> needed = launch.statedFacts;
  for (size_t at = needed.size(); at-- > 0;) {
    std::vector<StatedFact> fewer = needed;
    fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(at));
    if (contradict(launch, fewer, solver))
      needed = std::move(fewer);
  }
  std::string message = needed.back().origin.str() + ": this fact ";
  if (needed.size() == 1)
    return message + "does not hold on the way to the launch of '" + launch.kernel->name + "'";
  message += "contradicts";
  llvm::ListSeparator separator(" and");
  for (const StatedFact &fact : llvm::drop_end(needed))
    message += (llvm::StringRef(separator) + " the one at " + fact.origin).str();
  return message;
}

} // namespace indexlint::contracts
