#include "checks/execute/WitnessRunner.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/execute/Restore.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cmath>

namespace indexlint::execute {
namespace {

using Kind = Replay::Fault;

constexpr int64_t kMostSteps = 30'000'000;
/// What a witness gets when earlier ones have used up the file's steps.
constexpr int64_t kFewestSteps = 100'000;

/// What one block may take, and how often one place is run in vain.
constexpr int64_t kMostStepsOfBlock = 4'000'000;
constexpr unsigned kMostVainBlocks = 2;

/// For a search for data, and for one try of it.
constexpr int64_t kStepsOfSearch = 1'000'000;
constexpr int64_t kStepsOfTry = 200'000;
constexpr uint64_t kMostTries = 64;

/// The first tries give all elements one value each, and the later ones mix them.
Word dataOfTry(const Choices::Element &element, llvm::ArrayRef<Int> hints, uint64_t attempt) {
  static constexpr std::array kNumbers{1.0, 0.0, 2.0,  -1.0,     1e3,
                                       0.5, 1e6, -1e6, HUGE_VAL, double{NAN}};
  const size_t count = hints.size() + (element.type.isFloat() ? kNumbers.size() : 5);
  uint64_t pick = attempt;
  if (attempt >= hints.size() + kNumbers.size()) {
    pick = scatter(element, attempt);
    pick = !hints.empty() && pick % 2 == 0 ? 0 : pick / 2;
  }
  pick %= count;
  if (pick >= hints.size())
    return element.type.isFloat()
               ? wordOf(kNumbers[pick - hints.size()], element.type)
               : convertWord(wordOf(kNumbers[pick - hints.size()], kInt64), kInt64, element.type);
  return convertWord({static_cast<uint64_t>(hints[pick])}, kInt64, element.type);
}

/// For these a rule finds only a candidate, and it takes the whole block to tell.
bool needsBlock(Kind fault) { return fault == Kind::UnsetRead || fault == Kind::WarpMask; }

/// The threads of one witness, and the places at which they should go wrong.
struct Attempt {
  using Observer = std::function<bool(SourceRange, Word address, uint64_t bytes)>;

  Machine &machine;
  Machine::Watcher &watcher;
  llvm::ArrayRef<ThreadId> threads;
  llvm::ArrayRef<SourceRange> sites;
  /// Where two threads should meet.
  int64_t offset;

  /// Returns whether the observer has seen enough.
  bool watch(const ThreadId &thread, const Observer &observes) const {
    bool isSeen = false;
    watcher.observes = [&](SourceRange range, Word address, uint64_t bytes) {
      return isSeen = isSeen || observes(range, address, bytes);
    };
    machine.runThread(thread);
    watcher.observes = nullptr;
    return isSeen;
  }

  bool isAtSite(SourceRange range, Word address) const {
    const bool isNamed = llvm::is_contained(sites, range);
    machine.isUncertain |= isNamed && !address.isKnown();
    return isNamed;
  }

  /// For a buffer of unknown size, to get to the access is all that can be shown.
  bool leavesBounds() const {
    return watch(threads[0], [&](SourceRange range, Word address, uint64_t bytes) {
      const Memory::Region *region = machine.memory.find(address.bits);
      return isAtSite(range, address) && (region == nullptr || region->bytes == kEndless ||
                                          !region->holds(offsetOf(address.bits), bytes));
    });
  }

  bool arrives(std::optional<int64_t> place = std::nullopt) const {
    return watch(threads[0], [&](SourceRange range, Word address, uint64_t) {
      return isAtSite(range, address) && (!place || offsetOf(address.bits) == place);
    });
  }

  /// The first thread that does says which element that is.
  bool arrivesAt(std::optional<uint64_t> &element) const {
    return watch(threads[0], [&](SourceRange range, Word address, uint64_t bytes) {
      const Memory::Region *region = machine.memory.find(address.bits);
      if (!isAtSite(range, address) || !address.isKnown() || region == nullptr ||
          !region->holds(offsetOf(address.bits), bytes))
        return false;
      element = element.value_or(address.bits);
      return element == address.bits;
    });
  }

  bool usesInvalidPointer() const {
    return watch(threads[0], [&](SourceRange range, Word address, uint64_t bytes) {
      const Memory::Region *region = machine.memory.find(address.bits);
      return isAtSite(range, address) &&
             (region == nullptr ? (address.marks & kUnknown) == 0
                                : !region->holds(offsetOf(address.bits), bytes));
    });
  }

  bool meet() const {
    std::map<uint64_t, uint64_t> touched;
    constexpr size_t kMostTouched = 100'000;
    constexpr size_t kMostAfterMatch = 64;
    size_t touchesSinceMatch = 0;
    machine.isUncertain |= watch(threads[0], [&](SourceRange range, Word address, uint64_t bytes) {
      if (!isAtSite(range, address))
        return false;
      uint64_t &end = touched[address.bits];
      end = std::max(end, address.bits + bytes);
      // A copy reads and writes at one place, so the first match may be of its other end.
      if (touchesSinceMatch > 0 || (range == sites.front() && offsetOf(address.bits) == offset))
        ++touchesSinceMatch;
      return touched.size() == kMostTouched || touchesSinceMatch == kMostAfterMatch;
    });
    return watch(threads[1], [&](SourceRange range, Word address, uint64_t bytes) {
      if (!isAtSite(range, address))
        return false;
      const auto next = touched.lower_bound(address.bits + bytes);
      return next != touched.begin() && std::prev(next)->second > address.bits;
    });
  }

  bool hasFaultAtSite(Kind kind) const {
    return llvm::any_of(machine.faults, [&](const Fault &fault) {
      return fault.kind == kind && llvm::is_contained(sites, fault.site->range);
    });
  }

  /// Whether the second thread makes anything of what it reads at the element.
  bool usesRead(int64_t bytes) const {
    watcher.suspects = [&](SourceRange range, Word address, uint64_t loaded) {
      const int64_t at = offsetOf(address.bits);
      return range == sites.back() && std::cmp_greater(loaded, offset - at) && at < offset + bytes;
    };
    watch(threads[1], [&](SourceRange, Word, uint64_t) { return hasFaultAtSite(Kind::UnsetRead); });
    return hasFaultAtSite(Kind::UnsetRead);
  }

  /// Whether a mask does not fit its lanes, or a value from unset memory or an absent lane is used.
  bool showsInBlock(Kind kind) const {
    watcher.isAlone = false;
    watcher.observes = [&](SourceRange, Word, uint64_t) { return hasFaultAtSite(kind); };
    watcher.suspects = [&](SourceRange range, Word address, uint64_t) {
      const Memory::Region *region = machine.memory.find(address.bits);
      return llvm::is_contained(sites, range) && region != nullptr &&
             region->holds(offsetOf(address.bits), 1) &&
             machine.memory.load(address.bits, 1).marks == kUnset;
    };
    machine.runBlock(threads[0].blockIdx);
    return hasFaultAtSite(kind);
  }

  /// Whether the two come to the barrier at different points among all their barriers.
  bool diverge() const {
    std::array<std::vector<SourceRange>, 2> passed;
    for (auto [thread, barriers] : llvm::zip(threads, passed))
      watch(thread, [&](SourceRange range, Word, uint64_t bytes) {
        if (bytes == 0)
          barriers.push_back(range);
        return false;
      });
    return passed[0] != passed[1];
  }

  bool shows(Kind fault) const {
    if (fault == Kind::OutOfBounds)
      return leavesBounds();
    if (fault == Kind::OutOfPart || fault == Kind::Misaligned)
      return arrives(offset);
    if (fault == Kind::InvalidPointer)
      return usesInvalidPointer();
    if (fault == Kind::None || threads.size() < 2)
      return arrives();
    return fault == Kind::DivergentBarrier ? diverge() : meet();
  }
};

} // namespace

std::optional<Doubts> WitnessRunner::run(const Launch &launch, const Finding &finding,
                                         const analyses::Expectation &expectation) {
  const bool isWholeBlock = needsBlock(expectation.fault);
  if (isWholeBlock && vainBlocks[expectation.sites.front()] == kMostVainBlocks)
    return std::nullopt;
  const int64_t allowed =
      std::clamp(stepsLeft / 2, kFewestSteps, isWholeBlock ? kMostStepsOfBlock : kMostSteps);
  const Triple &block = finding.replay.block;
  if (const Int count = Int{block[0]} * block[1] * block[2];
      isWholeBlock && (count <= 0 || count > kMaxThreadsPerBlock))
    return std::nullopt;
  Machine machine(table, allowed);
  const Attempt attempt{machine, machine.watcher.emplace(), finding.witness.threads,
                        expectation.sites, finding.replay.offset};
  std::vector<RegionId> regions;
  const Grid grid =
      restoreLaunch(machine, {launch.kernel, launch.kernelUnitIndex}, finding.replay, regions);
  machine.beginLaunch(grid);
  const bool isShown =
      isWholeBlock ? attempt.showsInBlock(expectation.fault) : attempt.shows(expectation.fault);
  const bool isDropped = isShown && expectation.fault == Kind::Race && finding.replay.buffer &&
                         !attempt.usesRead(finding.replay.elementBytes) && machine.fuel > 0;
  stepsLeft -= allowed - machine.fuel;
  if (!isShown && isWholeBlock)
    ++vainBlocks[expectation.sites.front()];
  if (isDropped || (!isShown && (isWholeBlock || !machine.isUncertain)))
    return std::nullopt;
  return (isShown ? Doubts() : Doubt::NotExecuted)
      .with(machine.hasPassedErrors ? Doubt::ParseError : Doubts());
}

bool WitnessRunner::findData(const Launch &launch, prover::Witness &witness,
                             const analyses::DataQuery &query) {
  const Replay replay = analyses::makeReplay(launch, table.linker.files(), witness, {});
  const int64_t floor = stepsLeft - std::min(stepsLeft / 2, kStepsOfSearch);
  for (uint64_t number = 0; number < kMostTries && stepsLeft > floor; ++number) {
    Machine machine(table, kStepsOfTry);
    machine.choices = {.data = [&](const Choices::Element &element) {
      return dataOfTry(element, query.hints, number);
    }};
    Machine::Watcher &watcher = machine.watcher.emplace();
    std::vector<RegionId> regions;
    const Grid grid =
        restoreLaunch(machine, {launch.kernel, launch.kernelUnitIndex}, replay, regions);
    machine.beginLaunch(grid);
    std::optional<uint64_t> element;
    const bool isShown = llvm::all_of(query.arrivals, [&](const auto &each) {
      const Attempt attempt{machine, watcher, each.thread, each.site, 0};
      return query.mustMeet ? attempt.arrivesAt(element) : attempt.arrives(each.offset);
    });
    stepsLeft -= kStepsOfTry - machine.fuel;
    if (isShown && !machine.hasGuessedBranch) {
      const std::vector<BufferId> buffers = analyses::replayedBuffersOf(launch);
      for (const auto &[address, type, value] : machine.chosenElements)
        if (const auto region = llvm::find(regions, regionOf(address)); region != regions.end())
          witness.data.push_back({buffers[region - regions.begin()], offsetOf(address), type,
                                  static_cast<int64_t>(value.bits), realOf(value, type)});
      witness.basis |= Traits::of(Opacity::Loaded);
      return true;
    }
    if (!machine.hasChosenData)
      break;
  }
  return false;
}

void WitnessRunner::check(const Launch &launch, analyses::LaunchReport &report) {
  for (size_t at = report.findings.size(); at-- > 0;) {
    Finding &finding = report.findings[at];
    const analyses::Expectation &expectation = report.evidence[at].expectation;
    // A refused launch runs no thread, and an unwritten element is a proof about all of them.
    if (finding.witness.threads.empty() || expectation.sites.empty() ||
        expectation.fault == Kind::Unwritten ||
        (finding.severity == Severity::Note && !needsBlock(expectation.fault)))
      continue;
    const std::optional<Doubts> doubts = run(launch, finding, expectation);
    if (doubts) {
      analyses::addDoubts(finding, *doubts);
      if (finding.severity != Severity::Note)
        continue;
    }
    for (const SourceRange site : expectation.sites)
      if (const auto verdict = report.verdicts.find(site);
          !needsBlock(expectation.fault) && verdict != report.verdicts.end() &&
          verdict->second == BoundsVerdict::Refuted)
        verdict->second = doubts ? BoundsVerdict::NotEveryWay : BoundsVerdict::WitnessFailed;
    if (!doubts || !keepsNotes) {
      report.findings.erase(report.findings.begin() + static_cast<ptrdiff_t>(at));
      report.evidence.erase(report.evidence.begin() + static_cast<ptrdiff_t>(at));
    }
  }
}

} // namespace indexlint::execute
