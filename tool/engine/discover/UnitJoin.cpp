#include "tool/engine/discover/UnitJoin.h"

#include "checks/link/Outline.h"
#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <algorithm>
#include <array>
#include <map>

namespace indexlint::engine {
namespace {

using Entry = link::CallGraph::Entry;

/// Why a file is asked for. Each reason has its own limit, since each file costs a parse.
enum class Reason : uint8_t {
  CallsLauncher,
  LaunchesKernel,
  DefinesDeviceCode,
  DefinesHostCode,
  HelpsJoinedFile,
  CallsCaller,
};
constexpr std::array<size_t, 6> kMostFiles{16, 6, 32, 12, 4, 16};
/// More definers of one name than this are alternatives, of which none would be joined.
constexpr size_t kMostOverloadFiles = 3;

bool isListed(llvm::ArrayRef<std::string> sorted, const std::string &name) {
  return std::ranges::binary_search(sorted, name);
}

/// The search for the files to join to one unit.
class Join {
public:
  Join(UnitPool &pool, Neighbours &neighbours, size_t home)
      : pool(pool), neighbours(neighbours), home(home), hasMain(lowered(home).outline.hasMain) {}

  void begin() {
    const link::CallGraph calls = lowered(home).outline.calls;
    const llvm::BitVector leading = calls.withCallers(calls.select(std::mem_fn(&Entry::hasLaunch)));
    llvm::BitVector roots =
        calls.select([](const Entry &entry) { return entry.isKernel && entry.isDefined; });
    roots |= leading;
    std::map<std::pair<WrittenName, bool>, bool> sought;
    for (const unsigned index : roots.set_bits()) {
      const Entry &entry = calls.entries[index];
      if (entry.linkName.empty())
        continue;
      offered.insert(entry.linkName);
      // Unless a caller is a whole program, only sizes can tell more than "a parameter".
      const bool wantsAnyUser = entry.isKernel || entry.takesSizes;
      const WrittenName name = WrittenName::of(entry.linkName);
      const auto [isWhole, isNew] = sought.try_emplace({name, wantsAnyUser});
      if (isNew)
        isWhole->second = seekUsers(
            name, wantsAnyUser, entry.isKernel ? Reason::LaunchesKernel : Reason::CallsLauncher);
      // A kernel's other launches belong to the files that they are in.
      if (!isWhole->second && !entry.isKernel)
        pool.units[home].lowered.outline.usedByUnjoinedFiles.push_back(entry.linkName);
    }
    llvm::BitVector classes(calls.entries.size());
    for (const unsigned index : leading.set_bits())
      if (const std::optional<uint32_t> first = calls.entries[index].firstMethod)
        classes.set(*first);
    for (const unsigned first : classes.set_bits())
      for (const uint32_t preparer : calls.entries[first].preparers)
        roots.set(preparer);
    seekDefiners(home, roots);
  }

  /// Joins those of the files asked for that turned out to be related, and goes on from them.
  void advance(bool seeksDefiners) {
    std::vector<std::pair<size_t, llvm::BitVector>> entered;
    std::vector<std::pair<size_t, llvm::BitVector>> callers;
    for (const size_t candidate : candidates.takeVector()) {
      const LoweredFile &file = lowered(candidate);
      if (pool.units[candidate].failure || (hasMain && file.outline.hasMain))
        continue;
      llvm::BitVector roots =
          file.outline.calls.withCallers(file.outline.calls.select([&](const Entry &entry) {
            return !entry.isDefined && offered.contains(entry.linkName);
          }));
      callers.emplace_back(candidate, roots);
      roots |= file.outline.calls.select(
          [&](const Entry &entry) { return entry.isDefined && needed.contains(entry.linkName); });
      if (roots.none())
        continue;
      if (!llvm::is_contained(pool.units[home].joined, candidate))
        pool.units[home].joined.push_back(candidate);
      entered.emplace_back(candidate, std::move(roots));
    }
    for (const auto &[unit, leading] : callers)
      seekFurtherCallers(unit, leading);
    if (seeksDefiners)
      for (const auto &[unit, roots] : entered)
        seekDefiners(unit, roots);
  }

  bool isDone() const { return candidates.empty(); }

private:
  const LoweredFile &lowered(size_t unit) const { return pool.units[unit].lowered; }

  /// Whether all of them were within the limit.
  bool seekUsers(WrittenName function, bool wantsAnyUser, Reason reason) {
    const std::string file = support::canonicalPath(pool.units[home].file);
    bool isWhole = true;
    for (const ScannedSource *user : neighbours.usersOf(file, hasMain, function)) {
      if (!wantsAnyUser && !user->scan.defines(hashOfName("main")))
        continue;
      isWhole = ask(user->path, reason) && isWhole;
    }
    return isWhole;
  }

  /// Of a function's users either all are joined or none, since some would be taken for all.
  void seekFurtherCallers(size_t unit, const llvm::BitVector &leading) {
    const std::string file = support::canonicalPath(pool.units[unit].file);
    for (const unsigned index : leading.set_bits()) {
      const Entry entry = lowered(unit).outline.calls.entries[index];
      if (!entry.isDefined || entry.linkName.empty() || !offered.insert(entry.linkName).second)
        continue;
      std::vector<const ScannedSource *> users =
          neighbours.usersOf(file, hasMain, WrittenName::of(entry.linkName));
      llvm::erase_if(users, [&](const ScannedSource *user) {
        return !entry.takesSizes && !user->scan.defines(hashOfName("main"));
      });
      const auto reason = static_cast<size_t>(Reason::CallsCaller);
      const size_t fresh =
          llvm::count_if(users, [&](auto *user) { return !asked.contains(user->path); });
      if (counts[reason] + fresh > kMostFiles[reason])
        pool.units[home].lowered.outline.usedByUnjoinedFiles.push_back(entry.linkName);
      else
        for (const ScannedSource *user : users)
          ask(user->path, Reason::CallsCaller);
    }
  }

  void seekDefiners(size_t user, const llvm::BitVector &roots) {
    const std::string file = support::canonicalPath(pool.units[user].file);
    const bool isProgram = hasMain || lowered(user).outline.hasMain;
    std::vector<std::pair<std::string, Reason>> wanted;
    const link::CallGraph &calls = lowered(user).outline.calls;
    const llvm::BitVector onDevice = calls.withCallees(calls.select(std::mem_fn(&Entry::isKernel)));
    const llvm::BitVector reached = calls.withCallees(roots);
    const llvm::BitVector helping =
        user == home ? reached
                     : calls.withCallees(llvm::BitVector(roots).reset(calls.dispatchers()));
    const Reason onHost = user == home ? Reason::DefinesHostCode : Reason::HelpsJoinedFile;
    for (const unsigned index : reached.set_bits()) {
      const Entry &entry = calls.entries[index];
      const Reason reason = onDevice.test(index) ? Reason::DefinesDeviceCode : onHost;
      // All of a large program is within reach of its other files; only sizes are worth the parse.
      const bool mayMatter = reason != Reason::HelpsJoinedFile || entry.givesValue ||
                             (entry.takesSizes && helping.test(index));
      if (mayMatter && !entry.isDefined && !entry.linkName.empty() &&
          !isListed(lowered(home).outline.defines, entry.linkName) &&
          needed.insert(entry.linkName).second)
        wanted.emplace_back(entry.linkName, reason);
    }
    llvm::sort(wanted);
    for (const auto &[linkName, reason] : wanted)
      if (const std::vector<std::string> definers =
              neighbours.definersFor(file, isProgram, WrittenName::of(linkName));
          definers.size() <= kMostOverloadFiles)
        for (const std::string &definer : definers)
          ask(definer, reason);
  }

  /// Whether it is within the limit.
  bool ask(const std::string &file, Reason reason) {
    size_t &count = counts[static_cast<size_t>(reason)];
    if (!asked.contains(file)) {
      if (count == kMostFiles[static_cast<size_t>(reason)])
        return false;
      ++count;
      asked.insert(file);
    }
    if (const size_t unit = pool.request(file, Role::Definer); unit != home)
      candidates.insert(unit);
    return true;
  }

  UnitPool &pool;
  Neighbours &neighbours;
  size_t home;
  bool hasMain;
  /// Link names: the unit's own launchers and kernels, and what it and its joined files lack.
  llvm::StringSet<> offered;
  llvm::StringSet<> needed;
  llvm::StringSet<> asked;
  std::array<size_t, kMostFiles.size()> counts{};
  llvm::SetVector<size_t> candidates;
};

} // namespace

void joinUnits(UnitPool &pool, Neighbours &neighbours) {
  std::vector<Join> joins;
  for (const auto [index, unit] : llvm::enumerate(pool.units))
    if (unit.needsAnalysis())
      joins.emplace_back(pool, neighbours, index);
  for (Join &join : joins)
    join.begin();
  for (int round = 1; !llvm::all_of(joins, std::mem_fn(&Join::isDone)); ++round) {
    pool.lowerAll();
    for (Join &join : joins)
      join.advance(round < kRoundsOfDefiners);
  }
}

} // namespace indexlint::engine
