#include "checks/prover/search/Witness.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {

std::optional<Int> Witness::valueOf(Expr expr) const {
  Valuation valuation;
  const Valuation::Slot result = valuation.add(expr);
  for (const auto &[symbol, slot] : valuation.symbols()) {
    if (const auto known = values.find(symbol); known != values.end())
      valuation.set(slot, Interval::point(known->second));
    else if (symbol.has(Traits::coordinates() | Traits::of(SymbolKind::Counter)))
      valuation.set(slot, Interval::point(0));
  }
  valuation.update();
  const Interval range = convert(valuation[result], expr.type());
  return range.isPoint() ? std::optional(range.lo) : std::nullopt;
}

std::optional<bool> Witness::meets(llvm::ArrayRef<Expr> conditions) const {
  bool isOpen = false;
  for (const Expr condition : conjunctsOf(conditions)) {
    const std::optional<Int> truth = valueOf(condition);
    if (truth == 0)
      return false;
    isOpen |= !truth && !condition.has(SymbolKind::Opaque);
  }
  return isOpen ? std::nullopt : std::optional(true);
}

std::vector<Expr> Witness::pinnedSizes() const {
  std::vector<Expr> pins;
  for (const auto &[symbol, value] : values) {
    if (!symbol.symbol().isPerThread)
      pins.push_back(equal(symbol, value));
  }
  llvm::sort(pins, [](Expr a, Expr b) { return a.id() < b.id(); });
  return pins;
}

} // namespace indexlint::prover
