#include "tool/gate/history/OldSpots.h"

#include "checks/support/files/RootPaths.h"
#include "checks/support/text/JsonText.h"
#include "tool/gate/comments/Suppressions.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::gate {
namespace {

class OldSpotFinder {
public:
  OldSpotFinder(const BaseRevision &base, const engine::Engine &engine,
                llvm::ArrayRef<Occurrence> occurrences)
      : base(base), engine(engine), occurrences(occurrences),
        oldTokens(frontend::SourceTexts(base.allTexts())),
        suppressions(oldTokens, base.selection->configuration) {}

  llvm::Error matchTexts(const Fingerprints &current, std::vector<Problem> &problems) {
    llvm::Expected<std::vector<engine::Unit>> units = checkBase(occurrences, nullptr);
    if (!units)
      return units.takeError();
    for (const engine::Unit &unit : *units)
      if (unit.isChecked() && unit.failure)
        problems.push_back(
            {{{.file = unit.file},
              "its findings count as new, since its old text was not analysed: " + *unit.failure}});
    // With the old comments, so that taking a suppression away makes its finding new.
    std::vector<Occurrence> old = base.selection->wantedOccurrencesIn(*units);
    suppressions.applyTo(old);
    std::set<std::string> changedNames;
    for (const std::string &path : llvm::make_first_range(base.overlays()))
      changedNames.insert(support::validUtf8(support::pathFrom(base.workTree, path)));
    const Fingerprints before = takeFingerprints(old, oldTokens, base.workTree);
    std::vector<Fingerprint> unused = entriesOf(before);
    found = recognise(current, unused, changedNames);
    for (const auto &[spot, fingerprint] : before)
      if (const auto left = llvm::find(unused, fingerprint); left != unused.end())
        unused.erase(left);
      else
        spent.insert(spot);
    return llvm::Error::success();
  }

  llvm::Error retryWitnesses() {
    std::vector<Occurrence> left;
    std::vector<contracts::Suspect> suspects;
    for (const Occurrence &occurrence : occurrences)
      for (const Place &place : faultyPlacesOf(occurrence.finding))
        if (!found.contains(Spot::of(occurrence.finding, place)) &&
            occurrence.finding.observation.empty()) {
          left.push_back(occurrence);
          suspects.push_back({occurrence.finding, place});
        }
    if (suspects.empty())
      return llvm::Error::success();
    llvm::Expected<std::vector<engine::Unit>> units =
        checkBase(left, [&](llvm::StringRef, engine::AnalysisOptions &options) {
          options.task = engine::AnalysisTask::RetryOnBase;
          options.suspects = suspects;
        });
    if (!units)
      return units.takeError();
    // A spot that is reached in several ways is old only if each of their witnesses is.
    std::map<Spot, std::map<Spot, size_t>> shown;
    std::map<Spot, size_t> ways;
    for (const contracts::Suspect &suspect : suspects)
      ++ways[Spot::of(suspect.finding, suspect.place)];
    for (const engine::Unit &unit : *units)
      for (const auto &[index, old, place] : unit.report.recurrences)
        if ((unit.file == left[index].unit || base.isChanged(unit.file)) &&
            !suppressions.covers(old, place))
          ++shown[Spot::of(suspects[index].finding, suspects[index].place)][Spot::of(old, place)];
    for (const auto &[spot, olds] : shown)
      for (const auto &[old, count] : olds)
        if (count >= ways[spot] && !found.contains(spot) && spent.insert(old).second)
          found.insert(spot);
    return llvm::Error::success();
  }

  std::set<Spot> found;

private:
  // Files without findings need no second look, unless code may have come from them.
  llvm::Expected<std::vector<engine::Unit>> checkBase(llvm::ArrayRef<Occurrence> wanted,
                                                      BaseRevision::ChangeOptions change) const {
    std::set<std::string> files = base.originsOf(wanted);
    for (const auto &[finding, unit] : wanted) {
      files.insert(unit);
      for (const std::string &file : filesOf(finding))
        if (base.selection->inputs.contains(file))
          files.insert(file);
    }
    return base.check(engine, std::move(files), base.bearsOn(wanted), std::move(change));
  }

  const BaseRevision &base;
  const engine::Engine &engine;
  llvm::ArrayRef<Occurrence> occurrences;
  CodeIndexes oldTokens;
  Suppressions suppressions;
  /// The base's spots that have excused one. Each excuses no more.
  std::set<Spot> spent;
};

} // namespace

llvm::Expected<std::set<Spot>> findOldSpots(const BaseRevision &base, const engine::Engine &engine,
                                            llvm::ArrayRef<Occurrence> occurrences,
                                            CodeIndexes &tokens, std::vector<Problem> &problems) {
  const Fingerprints current = takeFingerprints(occurrences, tokens, base.workTree);
  if (base.overlays().empty() || occurrences.empty()) {
    const auto spots = llvm::make_first_range(current);
    return std::set<Spot>(spots.begin(), spots.end());
  }
  OldSpotFinder finder(base, engine, occurrences);
  if (llvm::Error error = finder.matchTexts(current, problems))
    return error;
  if (llvm::Error error = finder.retryWitnesses())
    return error;
  return std::move(finder.found);
}

} // namespace indexlint::gate
