#include "checks/analyses/threads/Uses.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// When a value depends on what one place of the source loads.
class Dependence {
public:
  explicit Dependence(const Access &read) : read(read), pool(read.offset.pool()) {}

  Expr of(llvm::ArrayRef<Expr> values) {
    Expr depends = pool.boolean(false);
    for (const Expr value : values)
      depends = depends || of(value);
    return depends;
  }

private:
  Expr of(Expr value) {
    if (!value.influences().hasAny(Traits::of(Opacity::Loaded)))
      return pool.boolean(false);
    if (const auto found = known.find(value); found != known.end())
      return found->second;
    const Expr depends = compute(value);
    return known[value] = depends;
  }

  Expr compute(Expr value) {
    if (value.is(ExprKind::Symbol) && value.place() == read.range &&
        value.symbol().buffer == read.buffer)
      return pool.boolean(true);
    if (value.is(ExprKind::Select) && !value.operand(0).has(SymbolKind::Opaque))
      return pool.select(value.operand(0), of(value.operand(1)), of(value.operand(2)));
    const Expr depends = of(value.operands());
    // What lies behind an opaque value may be about another round of a loop.
    return value.is(ExprKind::Symbol) ? pool.boolean(!depends.isFalse()) : depends;
  }

  const Access &read;
  ExprPool &pool;
  llvm::DenseMap<Expr, Expr> known;
};

} // namespace

Uses usesOf(const Launch &launch, const Access &read) {
  ExprPool &pool = read.offset.pool();
  Dependence dependence(read);
  Expr isKept = pool.boolean(false);
  bool isTested = false;
  for (const Access &access : launch.accesses) {
    isTested |= !dependence.of(access.path).isFalse();
    const Expr depends =
        dependence.of(access.stored) || dependence.of(llvm::ArrayRef(access.offset));
    if (depends.isFalse())
      continue;
    std::vector<Expr> path = conjunctsOf(access.path);
    llvm::erase_if(path, [](Expr test) { return test.has(SymbolKind::Opaque); });
    isKept = isKept ||
             (launch.bufferOf(access).space == MemorySpace::Local ? depends
                                                                  : depends && pool.allOf(path));
  }
  return {isTested || isKept.isFalse() ? pool.boolean(true) : isKept, isTested && isKept.isFalse()};
}

} // namespace indexlint::analyses
