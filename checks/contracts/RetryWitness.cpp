#include "checks/contracts/RetryWitness.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/CheckLaunch.h"
#include "checks/rules/RuleTable.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

using Fault = Replay::Fault;

/// The conditions under which the launch is the witness's. An argument that is a constant may
/// differ: the accesses tell whether that matters.
std::vector<Expr> pinsFor(const Launch &launch, const Finding &finding) {
  std::vector<Expr> pins;
  const auto pin = [&](Expr value, Int wanted) {
    if (!value.has(SymbolKind::Opaque))
      pins.push_back(equal(value, wanted));
  };
  for (unsigned axis = 0; axis < kAxes && !launch.is(LaunchKind::Assumed); ++axis) {
    pin(launch.grid[axis], finding.replay.grid[axis]);
    pin(launch.block[axis], finding.replay.block[axis]);
  }
  if (launch.is(LaunchKind::Copy))
    pin(launch.transfer.offset + launch.transfer.bytes,
        finding.replay.offset + Int{finding.replay.copiedBytes});
  for (const Argument &argument : launch.arguments)
    for (const Replay::Argument &given : finding.replay.arguments)
      for (const Replay::Scalar &scalar : given.contents)
        if (const auto own = argument.contents.find(scalar.offset);
            argument.name == given.name && own != argument.contents.end() &&
            own->second.type.isInteger() && !own->second.value.isConstant())
          pin(own->second.value, convert(Interval::point(scalar.bits), own->second.type).lo);
  return pins;
}

class Retry {
public:
  Retry(const Suspect &suspect, const Launch &launch, llvm::ArrayRef<std::string> files)
      : suspect(suspect), finding(suspect.finding), pinned(launch), files(files) {
    llvm::append_range(pinned.facts, pinsFor(launch, finding));
  }

  std::optional<Recurrence> run() {
    ExprPool &pool = pinned.dynamicSharedBytes.pool();
    if (pool.allOf(pinned.facts).isFalse())
      return std::nullopt;
    const std::set<Place> counterparts = keepCounterparts();
    const bool isAtAccess =
        std::ranges::count(finding.accesses, suspect.place, &WitnessedAccess::place) != 0;
    if (isAtAccess && counterparts.empty())
      return std::nullopt;
    // A narrowed contract stands for the faults of other rules.
    std::vector<std::string> names;
    for (const RuleInfo &rule : rules::allRules())
      if (finding.doubts.has(Doubt::OldCall) ? rule.group == RuleGroup::Default
                                             : rule.name == finding.rule)
        names.emplace_back(rule.name);
    for (Finding &old : rules::LaunchChecker({names, true}).check(pinned, files).findings) {
      if (old.replay.fault != finding.replay.fault || !assumesNoMore(old))
        continue;
      for (const Place &place : faultyPlacesOf(old))
        if (!isAtAccess || counterparts.contains(place))
          return Recurrence{0, std::move(old), place};
    }
    return std::nullopt;
  }

private:
  bool isSame(prover::Prover &prover, const Access &access, const WitnessedAccess &wanted) const {
    const Buffer &buffer = pinned.bufferOf(access);
    if (buffer.name != wanted.buffer || access.width != wanted.width ||
        (access.kind == AccessKind::Read) != wanted.isRead)
      return false;
    if (!wanted.offset)
      return access.offset.has(SymbolKind::Opaque);
    prover::Question question{equal(access.offset, *wanted.offset), {}};
    if (wanted.isMade)
      question.conditions = access.path;
    if (wanted.bufferBytes && buffer.bytes)
      question.conditions.push_back(equal(*buffer.bytes, *wanted.bufferBytes));
    for (unsigned axis = 0; axis < kAxes && !finding.witness.threads.empty(); ++axis)
      llvm::append_values(
          question.conditions,
          equal(pinned.threadIdx[axis], finding.witness.threads.front().threadIdx[axis]),
          equal(pinned.blockIdx[axis], finding.witness.threads.front().blockIdx[axis]));
    question.mayChooseOpaque = true;
    return prover.findWitness(question).has_value();
  }

  /// Gives the places of the accesses that do what the suspect's does. Where a fault needs no
  /// others, those go, since a rule speaks of only one fault of a buffer.
  std::set<Place> keepCounterparts() {
    prover::Solver solver;
    prover::Prover prover(pinned, solver);
    std::set<Place> counterparts;
    std::vector<Access> kept;
    for (const Access &access : pinned.accesses) {
      bool isKept = access.kind == AccessKind::Atomic || access.isVolatile;
      for (const WitnessedAccess &wanted : finding.accesses) {
        const bool isOwn = wanted.place == suspect.place;
        if ((!isOwn && !llvm::is_contained(finding.replay.sites, wanted.place)) ||
            !isSame(prover, access, wanted))
          continue;
        isKept = true;
        if (isOwn)
          counterparts.insert(placeOf(access.range, files));
      }
      if (isKept)
        kept.push_back(access);
    }
    if (llvm::is_contained(
            {Fault::OutOfBounds, Fault::OutOfPart, Fault::Overlap, Fault::Race, Fault::Misaligned},
            finding.replay.fault) &&
        !finding.accesses.empty())
      pinned.accesses = std::move(kept);
    return counterparts;
  }

  bool assumesNoMore(const Finding &old) const {
    const auto blamesCaller = [](const Finding &any) {
      return any.doubts.has(Doubt::UnseenCaller) || any.doubts.has(Doubt::ChosenParameter) ||
             any.doubts.has(Doubt::OldCall);
    };
    const auto isAdded = [&](Doubt doubt) {
      return old.doubts.has(doubt) && !finding.doubts.has(doubt);
    };
    return (finding.severity != Severity::Error || old.severity == Severity::Error) &&
           (!blamesCaller(old) || blamesCaller(finding)) &&
           llvm::none_of(std::array{Doubt::UnmodelledValue, Doubt::UnreadSize, Doubt::UnreachedCode,
                                    Doubt::ParseError},
                         isAdded);
  }

  const Suspect &suspect;
  const Finding &finding;
  Launch pinned;
  llvm::ArrayRef<std::string> files;
};

} // namespace

std::optional<Recurrence> retryWitness(const Suspect &suspect, const Launch &launch,
                                       llvm::ArrayRef<std::string> files) {
  return launch.kernel->name == suspect.finding.kernel ? Retry(suspect, launch, files).run()
                                                       : std::nullopt;
}

} // namespace indexlint::contracts
