#include "tool/fix/Fixes.h"

#include "checks/support/files/FileKinds.h"
#include "tool/fix/Proposals.h"
#include "tool/fix/Uses.h"
#include "tool/fix/edits/Encoding.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::fix {
namespace {

/// One change may call for the next: a grid that is rounded up for a guard on each axis.
constexpr int kMostSteps = 4;
constexpr int kMostTrials = 10;

struct Candidate {
  Proposal proposal;
  int steps = 0;
};

/// The search for the fix of one finding, depth first.
struct Search {
  size_t finding = 0;
  Identity target;
  /// The next is the last. Once the search has succeeded, that one is the fix.
  std::vector<Candidate> candidates = {};
  int trialsLeft = kMostTrials;
  bool hasSucceeded = false;
  /// Whether its fix is shown to do no harm.
  bool isVetted = false;
  /// The file whose analysis made the finding.
  std::string unit = {};

  bool isOpen() const { return !hasSucceeded && !candidates.empty() && trialsLeft > 0; }
  const Proposal &current() const { return candidates.back().proposal; }
};

using Searches = llvm::ArrayRef<Search *>;

class FixFinder {
public:
  FixFinder(const outcome::Report &report, Relint relint, Vet vet)
      : sources(report), trials(relint, sources), vet(vet) {}

  llvm::Expected<std::vector<FixedFile>> run(outcome::Report &report) {
    std::map<Subject, std::vector<Search>> bySubject;
    for (const auto [index, reported] : llvm::enumerate(report.findings))
      begin(reported.finding, index, bySubject);
    std::vector<Search *> found;
    for (auto &[subject, searches] : bySubject) {
      while (advance(searches, subject) || vetSuccesses(searches)) {
      }
      for (Search &search : searches)
        if (search.hasSucceeded && asSaved(patchOf(&search)))
          found.push_back(&search);
    }
    std::ranges::sort(found, {}, &Search::finding);
    std::vector<Search *> kept;
    keepThoseThatHold(found, kept);
    if (trials.failure)
      return llvm::createStringError("cannot check the fixes: " + *trials.failure);
    for (Search *search : kept)
      report.findings[search->finding].fix =
          outcome::Fix{search->current().title, sources.editsOf(*asSaved(patchOf(search)))};
    return filesOf(kept);
  }

private:
  void begin(const Finding &finding, size_t index,
             std::map<Subject, std::vector<Search>> &bySubject) {
    Search search{index, trials.identify(finding, {})};
    search.unit = finding.replay.unit;
    extend(search, {}, finding, {});
    if (search.candidates.empty())
      return;
    Subject subject = finding.replay.unit;
    if (subject->empty() || !trials.unchanged(subject).findings.contains(search.target))
      subject.reset();
    if (trials.unchanged(subject).findings.contains(search.target))
      bySubject[subject].push_back(std::move(search));
  }

  /// Adds to `base` each answer to an objection, which was made in the text with `analysed`.
  void extend(Search &search, const Candidate &base, const Finding &objection,
              const Patch &analysed) {
    const std::vector<Proposal> steps = proposalsFor(objection, analysed, sources);
    for (const Proposal &step : llvm::reverse(steps)) {
      const std::optional<Patch> patch = combined(base.proposal.patch, step.patch);
      if (base.steps == kMostSteps || !patch || patch == base.proposal.patch)
        continue;
      Proposal longer{*patch, base.proposal.title, base.proposal.marks};
      llvm::append_range(longer.marks, step.marks);
      if (!llvm::StringRef(longer.title).contains(step.title))
        longer.title += (longer.title.empty() ? "" : ", and ") + step.title;
      search.candidates.push_back({std::move(longer), base.steps + 1});
    }
  }

  /// Tries one candidate for each kernel, all in one analysis. False if none was left.
  bool advance(std::vector<Search> &searches, const Subject &subject) {
    std::set<llvm::StringRef> kernels;
    std::vector<Search *> round;
    for (Search &search : searches)
      if (search.isOpen() && kernels.insert(search.target.kernel).second)
        round.push_back(&search);
    if (!round.empty())
      tryTogether(round, subject);
    return !round.empty();
  }

  /// An objection goes to the search of its kernel. One that belongs to none is traced by halving.
  void tryTogether(Searches round, const Subject &subject) {
    const std::optional<Patch> patch = patchOf(round);
    const Verdict after = patch ? trials.analyse(*patch, subject) : Verdict();
    const Verdict &before = trials.unchanged(subject);
    const bool isUsable = patch && !understandsLess(after, before);
    std::map<llvm::StringRef, const Finding *> objections;
    for (const Search *search : round)
      objections[search->target.kernel] = nullptr;
    const Finding *first = nullptr;
    for (const Finding *objection : objectionsTo(after, before, targetsOf(round))) {
      first = first != nullptr ? first : objection;
      if (const Finding *&known = objections[objection->kernel]; known == nullptr)
        known = objection;
    }
    if (round.size() > 1 && (!isUsable || objections.size() > round.size())) {
      tryTogether(round.take_front(round.size() / 2), subject);
      return tryTogether(round.drop_front(round.size() / 2), subject);
    }
    for (Search *search : round) {
      const Finding *objection = round.size() == 1 ? first : objections[search->target.kernel];
      search->hasSucceeded = isUsable && objection == nullptr;
      if (search->hasSucceeded)
        continue;
      --search->trialsLeft;
      const Candidate tried = std::move(search->candidates.back());
      search->candidates.pop_back();
      if (isUsable)
        extend(*search, tried, *objection, *patch);
    }
  }

  /// Vets one fix for each kernel, and reopens the searches of those that fail. False if none was
  /// left.
  bool vetSuccesses(std::vector<Search> &searches) {
    std::set<llvm::StringRef> kernels;
    std::vector<Search *> round;
    for (Search &search : searches)
      if (search.hasSucceeded && !search.isVetted &&
          (round.empty() || search.unit == round.front()->unit) &&
          kernels.insert(search.target.kernel).second)
        round.push_back(&search);
    if (!round.empty())
      vetTogether(round);
    return !round.empty();
  }

  void vetTogether(Searches round) {
    const std::optional<Patch> patch = patchOf(round);
    if (!patch && round.size() > 1) {
      vetTogether(round.take_front(round.size() / 2));
      return vetTogether(round.drop_front(round.size() / 2));
    }
    std::vector<EditMark> marks;
    for (const auto [number, search] : llvm::enumerate(round))
      for (const Mark &mark : search->current().marks) {
        const auto [begin, end] = sources.placesAfter(mark.path, mark.begin, mark.end, *patch);
        marks.push_back({mark.kind, static_cast<uint32_t>(number), begin, end});
      }
    Vetting vetting;
    if (llvm::Error error =
            vet(sources.textsWith(*patch), std::move(marks), round.front()->unit).moveInto(vetting))
      trials.failure = llvm::toString(std::move(error));
    for (const auto [number, search] : llvm::enumerate(round)) {
      search->isVetted = search->hasSucceeded =
          vetting.harmless.contains(number) &&
          llvm::all_of(search->current().marks, [&](const Mark &mark) {
            return hasNoOtherUse(mark, vetting, *patch, sources);
          });
      if (!search->isVetted) {
        --search->trialsLeft;
        search->candidates.pop_back();
      }
    }
  }

  /// On all inputs, since a change to a header or a helper reaches other files.
  void keepThoseThatHold(Searches more, std::vector<Search *> &kept) {
    if (more.empty())
      return;
    std::vector<Search *> all = kept;
    llvm::append_range(all, more);
    if (const std::optional<Patch> patch = patchOf(all); asSaved(patch)) {
      const Verdict &before = trials.unchanged(std::nullopt);
      if (const Verdict after = trials.analyse(*patch, std::nullopt);
          !understandsLess(after, before) && objectionsTo(after, before, targetsOf(all)).empty()) {
        kept = std::move(all);
        return;
      }
    }
    if (more.size() > 1) {
      keepThoseThatHold(more.take_front(more.size() / 2), kept);
      keepThoseThatHold(more.drop_front(more.size() / 2), kept);
    }
  }

  static std::set<Identity> targetsOf(Searches searches) {
    std::set<Identity> targets;
    for (const Search *search : searches)
      targets.insert(search->target);
    return targets;
  }

  /// Nothing if they contradict each other, or a file's encoding cannot hold them.
  std::optional<Patch> patchOf(Searches searches) {
    std::optional<Patch> patch = Patch();
    for (const Search *search : searches)
      patch = patch ? combined(std::move(*patch), search->current().patch) : std::nullopt;
    return ifEncodable(std::move(patch));
  }

  std::optional<Patch> asSaved(const std::optional<Patch> &patch) {
    return ifEncodable(patch ? sources.asSaved(*patch) : std::nullopt);
  }

  std::optional<Patch> ifEncodable(std::optional<Patch> patch) {
    const auto canBeEncoded = [&](const auto &entry) {
      const SourceFile &file = *sources.open(entry.first);
      return encoded(file.bytes, file.text, entry.second).has_value();
    };
    return patch && llvm::all_of(*patch, canBeEncoded) ? std::move(patch) : std::nullopt;
  }

  std::vector<FixedFile> filesOf(Searches searches) {
    std::vector<FixedFile> files;
    const Patch patch = *asSaved(patchOf(searches));
    for (const auto &[path, replacements] : patch) {
      const SourceFile &source = *sources.open(path);
      FixedFile file{source.name,
                     {source.text, replacements},
                     {source.bytes, *encoded(source.bytes, source.text, replacements)},
                     {}};
      for (const Search *search : searches)
        if (llvm::any_of(llvm::make_first_range(search->current().patch),
                         [&](llvm::StringRef own) { return support::hostOf(own) == path; }))
          file.findings.push_back(search->finding);
      files.push_back(std::move(file));
    }
    return files;
  }

  Sources sources;
  Trials trials;
  Vet vet;
};

} // namespace

llvm::Expected<std::vector<FixedFile>> findFixes(outcome::Report &report, Relint relint, Vet vet) {
  return FixFinder(report, relint, vet).run(report);
}

} // namespace indexlint::fix
