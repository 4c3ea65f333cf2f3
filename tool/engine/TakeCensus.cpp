#include "tool/engine/TakeCensus.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace indexlint::engine {
namespace {

/// The front end and the analysis point at different parts of a launch, so only lines compare.
using Line = std::pair<llvm::StringRef, uint32_t>;

Line lineOf(const Place &place) { return {place.file, place.line}; }

/// What the units together made of one launch.
struct LaunchRecord {
  /// By the kernel's definition.
  std::map<Place, const LaunchTally *> tallies;
  llvm::StringRef whySkipped;
  /// Whether a unit that got to it had to leave some of it out.
  bool isPartial = false;
};

using LaunchRecords = std::map<Place, LaunchRecord>;

bool saysLess(const LaunchTally &first, const LaunchTally &second) {
  return std::tuple(first.refuted, first.undecided.size(), first.proved) <
         std::tuple(second.refuted, second.undecided.size(), second.proved);
}

void recordAnalysis(const UnitReport &report, LaunchRecords &records) {
  std::set<Place> skipped;
  for (const Remark &skip : report.skippedLaunches) {
    skipped.insert(skip.place);
    if (LaunchRecord &record = records[skip.place]; record.whySkipped.empty())
      record.whySkipped = skip.message;
  }
  for (const LaunchTally &tally : report.launches) {
    LaunchRecord &record = records[tally.place];
    record.isPartial = record.isPartial || skipped.contains(tally.place);
    if (const LaunchTally *&known = record.tallies[tally.definition];
        known == nullptr || saysLess(*known, tally))
      known = &tally;
  }
}

llvm::StringRef whyUnseen(const Unit &unit) {
  if (unit.failure)
    return "the analysis of its file did not finish";
  return unit.isComplete() ? "it is in a template or macro that is never used"
                           : "it is in code that did not parse or is never used";
}

LaunchRecords recordLaunches(llvm::ArrayRef<Unit> units) {
  LaunchRecords records;
  for (const Unit &unit : units)
    recordAnalysis(unit.report, records);
  std::set<Line> reportedLines;
  for (const Place &place : llvm::make_first_range(records))
    reportedLines.insert(lineOf(place));
  for (const Unit &unit : llvm::make_filter_range(units, std::mem_fn(&Unit::isChecked)))
    for (const Place &token : unit.lowered.outcome.launchTokens)
      if (!reportedLines.contains(lineOf(token)))
        records.try_emplace(token, LaunchRecord{{}, whyUnseen(unit)});
  return records;
}

void addAccesses(const LaunchTally &tally, Census &census) {
  census.proved += tally.proved;
  census.refuted += tally.refuted;
  census.undecided += tally.undecided.size();
  census.underContract += tally.underContract;
  for (const std::string &cause : tally.undecided)
    ++census.undecidedByCause[cause];
}

/// For a unit that did not parse whole.
bool isTotalLoss(const Unit &unit) {
  const frontend::ParseOutcome &outcome = unit.lowered.outcome;
  if (!unit.report.launches.empty() || (outcome.errors.empty() && outcome.missingHeaders.empty()))
    return false;
  return !outcome.launchTokens.empty() || !unit.report.skippedLaunches.empty() ||
         !unit.lowered.hasWholeFunction;
}

Problem notAnalysed(const std::string &file, const std::string &reason) {
  return {{{.file = file}, "not analysed: " + reason}, Severity::Error};
}

} // namespace

Census takeCensus(const Inputs &inputs, llvm::ArrayRef<Unit> units) {
  Census census;
  census.files = inputs.files().size() + inputs.unreadable().size();
  std::multiset<llvm::StringRef> incomplete;
  std::set<Place> kernels;
  for (const Unit &unit : units) {
    if (unit.isChecked() && !unit.isComplete())
      incomplete.insert(unit.file);
    census.parseErrors += unit.lowered.outcome.errors.size();
    kernels.insert(unit.report.kernels.begin(), unit.report.kernels.end());
  }
  for (const Unit &unit : units)
    for (const Remark &limit : unit.limitsReached)
      if (!incomplete.contains(limit.place.file))
        incomplete.insert(limit.place.file);
  census.incompleteFiles = inputs.unreadable().size() + incomplete.size();
  census.kernels = kernels.size();
  for (const auto &[place, record] : recordLaunches(units)) {
    census.launches += std::max<size_t>(record.tallies.size(), 1);
    for (const LaunchTally *tally : llvm::make_second_range(record.tallies))
      addAccesses(*tally, census);
    if (record.tallies.empty() || record.isPartial)
      census.skippedLaunches.push_back({place, record.whySkipped.str()});
  }
  return census;
}

std::vector<Problem> listProblems(const Inputs &inputs, llvm::ArrayRef<Unit> units) {
  std::set<Problem> problems;
  for (const Remark &entry : inputs.unreadable())
    problems.insert(notAnalysed(entry.place.file, entry.message));
  for (const Unit &unit : llvm::make_filter_range(units, std::mem_fn(&Unit::isChecked))) {
    if (unit.failure) {
      problems.insert(notAnalysed(unit.file, *unit.failure));
    } else if (!unit.isComplete()) {
      problems.insert({unit.lowered.outcome.explain(), Severity::Warning});
      if (isTotalLoss(unit))
        problems.insert(notAnalysed(unit.file, "too little of it could be parsed"));
    }
  }
  for (const Unit &unit : units)
    for (const Remark &limit : unit.limitsReached)
      problems.insert({limit, Severity::Warning});
  return {problems.begin(), problems.end()};
}

} // namespace indexlint::engine
