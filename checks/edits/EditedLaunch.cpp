#include "checks/edits/EditedLaunch.h"

#include "checks/edits/Switches.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::edits {
namespace {

Rewriter switching(bool isFixed) {
  return Rewriter([isFixed](Expr node) -> std::optional<Expr> {
    if (fixSwitchedBy(node))
      return node.pool().boolean(isFixed);
    return node.is(ExprKind::Symbol) || !node.has(SymbolKind::Opaque) ? std::optional(node)
                                                                      : std::nullopt;
  });
}

} // namespace

bool Dependents::contains(Expr value) {
  if (const auto found = known.find(value); found != known.end())
    return found->second;
  const bool depends = isSource(value) || (passesOn(value) && containsAny(value.operands()));
  return known[value] = depends;
}

bool Dependents::containsAny(llvm::ArrayRef<Expr> values) {
  return llvm::any_of(values, [&](Expr value) { return contains(value); });
}

EditedLaunch::EditedLaunch(const Launch &launch, llvm::ArrayRef<std::string> files,
                           prover::Solver &solver)
    : launch(launch), pool(launch.dynamicSharedBytes.pool()), prover(launch, solver),
      before(switching(false)), after(switching(true)), files(files) {}

bool EditedLaunch::isNever(Expr claim, std::vector<Expr> conditions) {
  const prover::Question question{claim, std::move(conditions)};
  return prover.ask(question).isImpossible && prover.isImpossibleAtAnySize(question);
}

Expr EditedLaunch::isOutOfBounds(const Access &access) const {
  const std::optional<Expr> bytes = launch.bufferOf(access).bytes;
  return bytes ? access.offset < 0 || access.offset + access.width > *bytes : pool.boolean(false);
}

std::vector<Expr> EditedLaunch::allValues() const {
  std::vector<Expr> values;
  for (const Access &access : launch.accesses) {
    values.push_back(access.offset);
    llvm::append_range(values, llvm::concat<const Expr>(access.path, access.stored));
  }
  for (const Barrier &barrier : launch.barriers)
    llvm::append_range(values, barrier.path);
  for (const BlindSpot &spot : launch.blindSpots)
    llvm::append_range(values, spot.path);
  for (const WarpCall &call : launch.warpCalls) {
    llvm::append_values(values, call.mask, call.lane, call.width);
    llvm::append_range(values, call.path);
  }
  return values;
}

} // namespace indexlint::edits
