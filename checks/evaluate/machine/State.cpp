#include "checks/evaluate/machine/State.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint::evaluate {

void State::assume(Expr condition) {
  if (condition.isFalse())
    *this = dead();
  else if (isLive && !condition.isTrue())
    path.push_back(condition);
}

State merge(Memory &memory, State first, State second) {
  if (!first.isLive || !second.isLive)
    return first.isLive ? std::move(first) : std::move(second);
  const auto [firstOwn, secondOwn] = std::ranges::mismatch(first.path, second.path);
  const llvm::ArrayRef<Expr> onlyFirst(std::to_address(firstOwn), first.path.end() - firstOwn);
  const llvm::ArrayRef<Expr> onlySecond(std::to_address(secondOwn), second.path.end() - secondOwn);
  if (onlyFirst.empty() || onlySecond.empty())
    return onlyFirst.empty() ? std::move(first) : std::move(second);

  ExprPool &pool = onlyFirst.front().pool();
  // Where the paths parted at one branch, that branch alone tells them apart.
  const bool partedAtBranch = (onlyFirst.front() || onlySecond.front()).isTrue();
  const Expr isFirst = partedAtBranch ? onlyFirst.front() : pool.allOf(onlyFirst);
  State merged{
      true, {first.path.begin(), firstOwn}, memory.merge(isFirst, first.store, second.store)};
  merged.assume(pool.allOf(onlyFirst) || pool.allOf(onlySecond));
  return merged;
}

State merge(Memory &memory, std::vector<State> states) {
  State merged = State::dead();
  for (State &state : llvm::reverse(states))
    merged = merge(memory, std::move(state), std::move(merged));
  return merged;
}

} // namespace indexlint::evaluate
