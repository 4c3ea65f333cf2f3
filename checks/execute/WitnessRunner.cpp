#include "checks/execute/WitnessRunner.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/execute/Interpreter.h"

#include "llvm/ADT/STLExtras.h"

#include "checks/execute/BlockRun.h"
#include "checks/model/program/Target.h"
#include <algorithm>

namespace indexlint::execute {
namespace {

using Fault = Replay::Fault;

constexpr int64_t kMostSteps = 30'000'000;
/// What a witness gets when earlier ones have used up the file's steps.
constexpr int64_t kFewestSteps = 100'000;

/// What one block may take, and how often one place is run in vain.
constexpr int64_t kMostStepsOfBlock = 4'000'000;
constexpr unsigned kMostVainBlocks = 2;

/// For these a rule finds only a candidate, and it takes the whole block to tell.
bool needsBlock(Fault fault) { return fault == Fault::UnsetRead || fault == Fault::WarpMask; }

/// The threads of one witness, and the places at which they should go wrong.
struct Attempt {
  Interpreter &interpreter;
  llvm::ArrayRef<ThreadId> threads;
  llvm::ArrayRef<SourceRange> sites;
  /// Where two threads should meet.
  uint64_t offset;

  bool isAtSite(SourceRange range, Word address) const {
    const bool isNamed = llvm::is_contained(sites, range);
    interpreter.isUncertain |= isNamed && address.isInvented;
    return isNamed;
  }

  /// For a buffer of unknown size, to get to the access is all that can be shown.
  bool leavesBounds() const {
    bool isSeen = false;
    interpreter.run(threads[0], [&](SourceRange range, Word address, uint64_t bytes) {
      return isSeen =
                 isAtSite(range, address) && (interpreter.regions.isOutOfBounds(address, bytes) ||
                                              !interpreter.regions.hasKnownSize(address));
    });
    return isSeen;
  }

  bool arrives(std::optional<uint64_t> place = std::nullopt) const {
    bool isSeen = false;
    interpreter.run(threads[0], [&](SourceRange range, Word address, uint64_t) {
      return isSeen = isAtSite(range, address) && address.bits == place.value_or(address.bits);
    });
    return isSeen;
  }

  bool usesInvalidPointer() const {
    bool isSeen = false;
    interpreter.run(threads[0], [&](SourceRange range, Word address, uint64_t bytes) {
      return isSeen = isAtSite(range, address) &&
                      (address.region == 0 ? !address.isInvented
                                           : interpreter.regions.isOutOfBounds(address, bytes));
    });
    return isSeen;
  }

  bool meet() const {
    std::map<std::pair<uint32_t, uint64_t>, uint64_t> touched;
    constexpr size_t kMostTouched = 100'000;
    constexpr size_t kMostAfterMatch = 64;
    size_t touchesSinceMatch = 0;
    interpreter.run(threads[0], [&](SourceRange range, Word address, uint64_t bytes) {
      if (!isAtSite(range, address))
        return false;
      uint64_t &end = touched[{address.region, address.bits}];
      end = std::max(end, address.bits + bytes);
      // A copy reads and writes at one place, so the first match may be of its other end.
      if (touchesSinceMatch > 0 || (range == sites.front() && address.bits == offset))
        ++touchesSinceMatch;
      const bool isCut = touched.size() == kMostTouched || touchesSinceMatch == kMostAfterMatch;
      interpreter.isUncertain |= isCut;
      return isCut;
    });
    bool isSeen = false;
    interpreter.run(threads[1], [&](SourceRange range, Word address, uint64_t bytes) {
      if (!isAtSite(range, address))
        return false;
      const auto next = touched.lower_bound({address.region, address.bits + bytes});
      return isSeen = next != touched.begin() && std::prev(next)->first.first == address.region &&
                      std::prev(next)->second > address.bits;
    });
    return isSeen;
  }

  /// Whether the second thread makes anything of what it reads at the element.
  bool usesRead(uint64_t bytes) const {
    interpreter.isSuspect = [&](SourceRange range, Word address, uint64_t loaded) {
      return range == sites.back() && address.bits + loaded > offset &&
             address.bits < offset + bytes;
    };
    interpreter.run(threads[1],
                    [&](SourceRange, Word, uint64_t) { return interpreter.hasUsedGarbage; });
    return interpreter.hasUsedGarbage;
  }

  /// Whether the two come to the barrier at different points among all their barriers.
  bool diverge() const {
    std::array<std::vector<SourceRange>, 2> passed;
    for (auto [thread, barriers] : llvm::zip(threads, passed))
      interpreter.run(thread, [&](SourceRange range, Word, uint64_t bytes) {
        if (bytes == 0)
          barriers.push_back(range);
        return false;
      });
    return passed[0] != passed[1];
  }

  bool shows(Fault fault) const {
    if (fault == Fault::OutOfBounds)
      return leavesBounds();
    if (fault == Fault::OutOfPart || fault == Fault::Misaligned)
      return arrives(offset);
    if (fault == Fault::InvalidPointer)
      return usesInvalidPointer();
    if (fault == Fault::None || threads.size() < 2)
      return arrives();
    return fault == Fault::DivergentBarrier ? diverge() : meet();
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
  int64_t steps = allowed;
  Interpreter interpreter(linker, {launch.kernel, launch.kernelUnitIndex}, finding.replay, steps);
  const Attempt trial{interpreter, finding.witness.threads, expectation.sites,
                      static_cast<uint64_t>(finding.replay.offset)};
  const bool isShown = isWholeBlock
                           ? blockShowsFault(interpreter, finding.witness.threads[0].blockIdx,
                                             finding.replay.block, expectation.sites)
                           : trial.shows(expectation.fault);
  const bool isDropped = isShown && expectation.fault == Fault::Race && finding.replay.buffer &&
                         !trial.usesRead(finding.replay.elementBytes) && steps > 0;
  stepsLeft -= allowed - steps;
  if (!isShown && isWholeBlock)
    ++vainBlocks[expectation.sites.front()];
  if (isDropped || (!isShown && (isWholeBlock || !interpreter.isUncertain)))
    return std::nullopt;
  return (isShown ? Doubts() : Doubt::NotExecuted)
      .with(interpreter.hasPassedErrors ? Doubt::ParseError : Doubts());
}

void WitnessRunner::check(const Launch &launch, analyses::LaunchReport &report) {
  for (size_t at = report.findings.size(); at-- > 0;) {
    Finding &finding = report.findings[at];
    const analyses::Expectation &expectation = report.evidence[at].expectation;
    // A refused launch runs no thread, and an unwritten element is a proof about all of them.
    if (finding.witness.threads.empty() || expectation.sites.empty() ||
        expectation.fault == Fault::Unwritten ||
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
