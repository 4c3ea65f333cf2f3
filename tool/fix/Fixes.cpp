#include "tool/fix/Fixes.h"

#include "checks/model/symbolic/BoundsVerdict.h"
#include "checks/support/files/Paths.h"
#include "tool/fix/Proposals.h"
#include "tool/fix/edits/Encoding.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace indexlint::fix {
namespace {

/// One change may call for the next: a grid that is rounded up for a guard on each axis.
constexpr int kMostSteps = 4;
constexpr int kMostTrials = 10;

/// What makes a finding the same one before and after a change.
struct Identity {
  std::string rule;
  std::string kernel;
  std::string path;
  uint32_t line = 0;

  auto operator<=>(const Identity &) const = default;
};

/// What the analysis says of some files with a patch.
struct Verdict {
  /// Without notes, which rest on guesses.
  std::map<Identity, Finding> findings;
  Census census;
  size_t problems = 0;
};

/// The accesses that got no answer, among which a finding could vanish without a cure. Those of a
/// launch that fails count too, since curing the launch is what first puts them to the prover.
uint64_t abandoned(const Census &census) {
  uint64_t count = 0;
  for (const BoundsVerdict verdict :
       {BoundsVerdict::OutOfWork, BoundsVerdict::TooHard, BoundsVerdict::LaunchFails})
    if (const auto entry = census.undecidedByCause.find(causeOf(verdict).str());
        entry != census.undecidedByCause.end())
      count += entry->second;
  return count;
}

bool understandsLess(const Verdict &after, const Verdict &before) {
  return after.problems > before.problems ||
         after.census.incompleteFiles > before.census.incompleteFiles ||
         after.census.parseErrors > before.census.parseErrors ||
         after.census.skippedLaunches.size() > before.census.skippedLaunches.size() ||
         after.census.launches < before.census.launches ||
         abandoned(after.census) > abandoned(before.census);
}

/// A finding that should be gone, or that is new or worse. Null if there is none.
const Finding *objectionTo(const Verdict &after, const Verdict &before,
                           const std::set<Identity> &targets) {
  for (const auto &[identity, finding] : after.findings) {
    const auto earlier = before.findings.find(identity);
    if (targets.contains(identity) || earlier == before.findings.end() ||
        finding.severity > earlier->second.severity)
      return &finding;
  }
  return nullptr;
}

/// A proposal that the analysis of its finding's file has confirmed.
struct Cure {
  size_t finding = 0;
  Identity identity;
  Proposal proposal;
};

class CureSearch {
public:
  explicit CureSearch(Relint relint) : relint(relint) {}

  llvm::Expected<std::vector<FixedFile>> run(outcome::Report &report) {
    std::vector<Cure> cures;
    for (const auto [index, reported] : llvm::enumerate(report.findings))
      if (std::optional<Cure> cure = cureOf(reported.finding, index))
        cures.push_back(std::move(*cure));
    if (!cures.empty() && !holdTogether(cures)) {
      for (Cure &cure : std::exchange(cures, {})) {
        cures.push_back(std::move(cure));
        if (!holdTogether(cures))
          cures.pop_back();
      }
    }
    if (failure)
      return llvm::createStringError("cannot check the fixes: " + *failure);
    for (const Cure &cure : cures)
      report.findings[cure.finding].fix =
          outcome::Fix{cure.proposal.title, sources.editsOf(cure.proposal.patch)};
    return filesOf(cures);
  }

private:
  /// A file to lint on its own, or nothing for all of the user's inputs.
  using Subject = std::optional<std::string>;

  Identity identify(const Finding &finding, const Patch &patch) {
    return {finding.rule, finding.kernel, support::canonicalPath(finding.place.file),
            sources.placeBefore(finding.place, patch).line};
  }

  Verdict analyse(const Patch &patch, const Subject &subject) {
    llvm::Expected<outcome::Report> report =
        relint(sources.textsWith(patch),
               subject ? llvm::ArrayRef(*subject) : llvm::ArrayRef<std::string>());
    if (!report) {
      failure = llvm::toString(report.takeError());
      return {};
    }
    Verdict verdict{{}, std::move(report->census), report->problems.size()};
    for (const outcome::ReportedFinding &reported : report->findings)
      if (reported.finding.severity != Severity::Note)
        verdict.findings.try_emplace(identify(reported.finding, patch), reported.finding);
    return verdict;
  }

  const Verdict &unchanged(const Subject &subject) {
    if (!verdicts.contains(subject))
      verdicts[subject] = analyse({}, subject);
    return verdicts[subject];
  }

  bool canBeEncoded(const Patch &patch) {
    return llvm::all_of(patch, [&](const auto &entry) {
      const SourceFile &file = *sources.open(entry.first);
      return encoded(file.bytes, file.text, entry.second).has_value();
    });
  }

  std::optional<Cure> cureOf(const Finding &finding, size_t index) {
    if (proposalsFor(finding, {}, sources).empty())
      return std::nullopt;
    const Identity identity = identify(finding, {});
    Subject subject = finding.replay.unit;
    if (subject->empty() || !unchanged(subject).findings.contains(identity))
      subject.reset();
    if (!unchanged(subject).findings.contains(identity))
      return std::nullopt;
    trialsLeft = kMostTrials;
    std::optional<Proposal> proposal = extend({}, finding, identity, subject, kMostSteps);
    return proposal ? std::optional(Cure{index, identity, std::move(*proposal)}) : std::nullopt;
  }

  /// Adds to `base` what answers the objection to it, until there is none.
  std::optional<Proposal> extend(const Proposal &base, const Finding &objection,
                                 const Identity &target, const Subject &subject, int stepsLeft) {
    for (const Proposal &step : proposalsFor(objection, base.patch, sources)) {
      const std::optional<Patch> patch = combined(base.patch, step.patch);
      if (!patch || patch == base.patch || !canBeEncoded(*patch) || trialsLeft-- <= 0)
        continue;
      Proposal tried{*patch, base.title};
      if (!llvm::StringRef(tried.title).contains(step.title))
        tried.title += (tried.title.empty() ? "" : ", and ") + step.title;
      const Verdict verdict = analyse(tried.patch, subject);
      if (understandsLess(verdict, unchanged(subject)))
        continue;
      const Finding *next = objectionTo(verdict, unchanged(subject), {target});
      if (next == nullptr)
        return tried;
      if (stepsLeft > 1)
        if (std::optional<Proposal> longer = extend(tried, *next, target, subject, stepsLeft - 1))
          return longer;
    }
    return std::nullopt;
  }

  static std::optional<Patch> patchOf(llvm::ArrayRef<Cure> cures) {
    std::optional<Patch> patch = Patch();
    for (const Cure &cure : cures)
      patch = patch ? combined(std::move(*patch), cure.proposal.patch) : std::nullopt;
    return patch;
  }

  /// On all inputs, since a change to a header or a helper reaches other files.
  bool holdTogether(llvm::ArrayRef<Cure> cures) {
    const std::optional<Patch> patch = patchOf(cures);
    if (!patch || !canBeEncoded(*patch))
      return false;
    std::set<Identity> targets;
    for (const Cure &cure : cures)
      targets.insert(cure.identity);
    const Verdict &before = unchanged(std::nullopt);
    const Verdict after = analyse(*patch, std::nullopt);
    return !understandsLess(after, before) && objectionTo(after, before, targets) == nullptr;
  }

  std::vector<FixedFile> filesOf(llvm::ArrayRef<Cure> cures) {
    std::vector<FixedFile> files;
    const Patch patch = *patchOf(cures);
    for (const auto &[path, replacements] : patch) {
      const SourceFile &source = *sources.open(path);
      FixedFile file{source.name,
                     {source.text, replacements},
                     {source.bytes, *encoded(source.bytes, source.text, replacements)},
                     {}};
      for (const Cure &cure : cures)
        if (cure.proposal.patch.contains(path))
          file.findings.push_back(cure.finding);
      files.push_back(std::move(file));
    }
    return files;
  }

  Relint relint;
  Sources sources;
  std::map<Subject, Verdict> verdicts;
  int trialsLeft = 0;
  std::optional<std::string> failure;
};

} // namespace
} // namespace indexlint::fix

namespace indexlint::fix {

llvm::Expected<std::vector<FixedFile>> findFixes(outcome::Report &report, Relint relint) {
  return CureSearch(relint).run(report);
}

} // namespace indexlint::fix
