#include "tool/engine/discover/Dependents.h"

#include "checks/support/files/Paths.h"
#include "tool/engine/discover/UnitJoin.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace indexlint::engine {
namespace {

using Entry = link::CallGraph::Entry;

/// Beyond one for each input. Past that it is cheaper to ask every input what it is joined to.
constexpr size_t kSpareParses = 16;

/// `Join` in reverse, and generously: it finds the files that may be joined to the sources.
class Walk {
public:
  Walk(UnitPool &pool, Neighbours &neighbours) : pool(pool), neighbours(neighbours) {}

  /// Nothing if it would lower more than `mostUnits`.
  std::optional<std::set<size_t>> from(const std::set<std::string> &sources, size_t mostUnits) {
    for (const std::string &source : sources)
      candidates.insert(pool.request(source, Role::Definer));
    if (pool.units.size() > mostUnits)
      return std::nullopt;
    pool.lowerAll();
    for (const size_t unit : std::set(candidates)) {
      const llvm::BitVector defined = outline(unit).calls.select(std::mem_fn(&Entry::isDefined));
      seekCallees(unit, defined, outline(unit).hasMain);
      seekUsers(unit, defined, 1);
    }
    while (!pending.empty()) {
      if (pool.units.size() > mostUnits)
        return std::nullopt;
      pool.lowerAll();
      for (const auto &[step, linkNames] : std::exchange(pending, {}))
        take(step, linkNames);
    }
    return std::move(candidates);
  }

private:
  struct Step {
    size_t unit = 0;
    /// From the sources up to a user; 0 for a step down to a definer.
    int round = 0;
    bool isFromMain = false;

    auto operator<=>(const Step &) const = default;
  };

  const link::Outline &outline(size_t unit) const { return pool.units[unit].lowered.outline; }
  std::string pathOf(size_t unit) const { return support::canonicalPath(pool.units[unit].file); }

  void plan(const Step &step, const std::string &linkName) {
    if (planned.emplace(step, linkName).second)
      pending[step].insert(linkName);
  }

  void take(const Step &step, const std::set<std::string> &linkNames) {
    const link::CallGraph calls = outline(step.unit).calls;
    const auto isNamed = [&](const Entry &entry) {
      return entry.isDefined == (step.round == 0) && linkNames.contains(entry.linkName);
    };
    const llvm::BitVector named = calls.select(isNamed);
    if (named.none())
      return;
    if (step.round == 0) {
      if (calls.withCallees(named).anyCommon(
              calls.select([](const Entry &entry) { return entry.hasLaunch || entry.isKernel; })))
        candidates.insert(step.unit);
      seekCallees(step.unit, named, step.isFromMain);
      return;
    }
    candidates.insert(step.unit);
    if (step.round < kRoundsOfDefiners)
      seekUsers(step.unit, calls.withCallers(named), step.round + 1);
    // What a function gives its caller may go on to that caller's other callees.
    llvm::BitVector helped = calls.withCallers(
        calls.select([&](const Entry &entry) { return isNamed(entry) && entry.takesSizes; }));
    helped.reset(calls.dispatchers());
    helped |= calls.withCallers(
        calls.select([&](const Entry &entry) { return isNamed(entry) && entry.givesValue; }));
    seekCallees(step.unit, helped, outline(step.unit).hasMain);
  }

  void seekCallees(size_t unit, const llvm::BitVector &roots, bool isFromMain) {
    const llvm::BitVector reached = outline(unit).calls.withCallees(roots);
    for (const unsigned index : reached.set_bits())
      if (const Entry entry = outline(unit).calls.entries[index];
          !entry.isDefined && !entry.linkName.empty() &&
          (isFromMain || entry.takesSizes || entry.isKernel))
        for (const std::string &definer : neighbours.definersFor(
                 pathOf(unit), outline(unit).hasMain, WrittenName::of(entry.linkName)))
          plan({.unit = pool.request(definer, Role::Definer), .isFromMain = isFromMain},
               entry.linkName);
  }

  void seekUsers(size_t unit, const llvm::BitVector &functions, int round) {
    for (const unsigned index : functions.set_bits())
      if (const Entry entry = outline(unit).calls.entries[index];
          entry.isDefined && !entry.linkName.empty())
        for (const ScannedSource *user : neighbours.usersOf(pathOf(unit), outline(unit).hasMain,
                                                            WrittenName::of(entry.linkName)))
          plan({.unit = pool.request(user->path, Role::Definer), .round = round}, entry.linkName);
  }

  UnitPool &pool;
  Neighbours &neighbours;
  std::set<size_t> candidates;
  std::set<std::pair<Step, std::string>> planned;
  std::map<Step, std::set<std::string>> pending;
};

} // namespace

std::set<std::string> findDependents(const std::set<std::string> &sources, const Inputs &inputs,
                                     SourceIndex &index, LowerUnits lower) {
  Neighbours neighbours(index);
  std::optional<UnitPool> pool(std::in_place, inputs, lower);
  std::optional<std::set<size_t>> candidates =
      Walk(*pool, neighbours).from(sources, inputs.files().size() + kSpareParses);
  if (!candidates) {
    pool.emplace(inputs, lower);
    candidates.emplace();
    for (const std::string &file : inputs.files())
      if (!support::isHeader(file))
        candidates->insert(pool->request(file, Role::Definer));
    pool->lowerAll();
  }
  for (const size_t candidate : *candidates)
    pool->units[candidate].role = Role::Input;
  joinUnits(*pool, neighbours);

  std::set<std::string> dependents = sources;
  for (const Unit &unit : pool->units) {
    const auto isSource = [&](size_t other) { return sources.contains(pool->units[other].file); };
    if (!sources.contains(unit.file) && llvm::none_of(unit.joined, isSource))
      continue;
    dependents.insert(unit.file);
    // Such a file is checked only for the sake of the inputs that it is joined to.
    if (!inputs.contains(unit.file))
      for (const size_t joined : unit.joined)
        dependents.insert(pool->units[joined].file);
  }
  return dependents;
}

} // namespace indexlint::engine
