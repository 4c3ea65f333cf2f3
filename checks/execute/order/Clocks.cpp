#include "checks/execute/order/Clocks.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {

Clock Clocks::add(const Part &part) {
  work += 2;
  parts.push_back(part);
  return static_cast<Clock>(parts.size() - 1);
}

Clock Clocks::entry(uint64_t agent, uint32_t time) { return add({agent, time}); }

void Clocks::join(Clock &clock, Clock other) {
  const Clock older = std::min(clock, other);
  clock = std::max(clock, other);
  if (older == 0 || older == clock || parts[clock].first == older || parts[clock].second == older)
    return;
  const auto [known, isNew] = joins.try_emplace({older, clock});
  if (isNew)
    known->second = add({0, std::max(parts[older].latest, parts[clock].latest), older, clock});
  clock = known->second;
}

void Clocks::visit(Clock clock) {
  if (std::exchange(parts[clock].walk, walks) != walks)
    frontier.emplace(parts[clock].latest, clock);
}

bool Clocks::covers(Clock clock, llvm::ArrayRef<uint64_t> agents, uint32_t time) {
  if (parts[clock].latest <= time)
    return false;
  if (std::exchange(walked, clock) != clock) {
    ++walks;
    frontier = {};
    times.shrink_and_clear();
    visit(clock);
  }
  if (llvm::any_of(agents, [&](uint64_t agent) { return times.lookup(agent) > time; }))
    return true;
  while (!frontier.empty() && frontier.top().first > time) {
    const Part &part = parts[frontier.top().second];
    frontier.pop();
    work += 3;
    if (part.first != 0) {
      visit(part.first);
      visit(part.second);
    } else if (times.try_emplace(part.agent, part.latest); llvm::is_contained(agents, part.agent)) {
      return true;
    }
  }
  return false;
}

} // namespace indexlint::execute
