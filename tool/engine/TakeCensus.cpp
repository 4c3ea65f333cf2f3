#include "tool/engine/TakeCensus.h"

#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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
  std::string whySkipped;
  /// Whether a unit that got to it had to leave some of it out.
  bool isPartial = false;
};

using LaunchRecords = std::map<Place, LaunchRecord>;

bool saysLess(const LaunchTally &first, const LaunchTally &second) {
  return std::tuple(first.refuted, !first.isGuessed, first.undecided.size(), first.proved) <
         std::tuple(second.refuted, !second.isGuessed, second.undecided.size(), second.proved);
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

std::string whyDropped(const Remark &dropped) {
  return "the preprocessor keeps it only if " +
         llvm::join(llvm::map_range(llvm::split(dropped.message, '\n'),
                                    [](llvm::StringRef line) { return line.trim(" \t\r\\"); }),
                    " ");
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
        records.try_emplace(token, LaunchRecord{{}, whyUnseen(unit).str()});
  for (const Place &place : llvm::make_first_range(records))
    reportedLines.insert(lineOf(place));
  for (const Unit &unit : llvm::make_filter_range(units, std::mem_fn(&Unit::isChecked)))
    for (const Remark &dropped : unit.lowered.outcome.droppedLaunches)
      if (!reportedLines.contains(lineOf(dropped.place)))
        records.try_emplace(dropped.place, LaunchRecord{{}, whyDropped(dropped)});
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

/// If the preprocessor has dropped all of a file's kernels and launches, the first of them.
const Remark *lostToPreprocessor(const Unit &unit, llvm::ArrayRef<Unit> units) {
  const frontend::ParseOutcome &outcome = unit.lowered.outcome;
  const auto isOwn = [&](const Place &place) { return place.file == unit.file; };
  const auto keepsSome = [&](const Unit &reading) {
    return reading.file == unit.file &&
           (llvm::any_of(reading.report.kernels, isOwn) || !reading.report.launches.empty() ||
            llvm::any_of(reading.lowered.outcome.launchTokens, isOwn));
  };
  if ((outcome.droppedKernels.empty() && outcome.droppedLaunches.empty()) ||
      llvm::any_of(units, keepsSome))
    return nullptr;
  for (const Remark &dropped :
       llvm::concat<const Remark>(outcome.droppedKernels, outcome.droppedLaunches))
    if (isOwn(dropped.place))
      return &dropped;
  return nullptr;
}

void addReadingErrors(llvm::ArrayRef<Unit> units, Census &census) {
  std::map<std::string, size_t> positions;
  for (const Unit &unit : llvm::make_filter_range(units, std::mem_fn(&Unit::isChecked))) {
    std::vector<Remark> errors;
    errors.reserve(unit.lowered.outcome.missingHeaders.size());
    for (const Remark &header : unit.lowered.outcome.missingHeaders)
      errors.push_back({header.place, "header '" + header.message + "' not found"});
    llvm::append_range(errors, unit.lowered.outcome.errors);
    for (const Remark &error : errors) {
      const auto [entry, isNew] = positions.try_emplace(error.message, census.readingErrors.size());
      if (isNew)
        census.readingErrors.emplace_back(error, 0);
      ++census.readingErrors[entry->second].second;
    }
  }
}

Problem notAnalysed(const Place &place, const std::string &reason) {
  return {{place, "not analysed: " + reason}, Severity::Error};
}

} // namespace

Census takeCensus(const Inputs &inputs, llvm::ArrayRef<Unit> units) {
  Census census;
  census.files = llvm::count_if(inputs.files(), std::not_fn(support::isEmbedded)) +
                 inputs.hostFiles().size() + inputs.unreadable().size();
  std::set<llvm::StringRef> incomplete;
  std::set<Place> kernels;
  for (const Unit &unit : units) {
    if (unit.isChecked() && (!unit.isComplete() || lostToPreprocessor(unit, units) != nullptr))
      incomplete.insert(support::hostOf(unit.file));
    census.parseErrors += unit.lowered.outcome.errors.size();
    kernels.insert(unit.report.kernels.begin(), unit.report.kernels.end());
  }
  for (const Unit &unit : units)
    for (const Remark &limit : unit.limitsReached)
      incomplete.insert(limit.place.file);
  LaunchRecords records = recordLaunches(units);
  for (const auto &[host, skipped] : inputs.hostFiles())
    for (const Remark &skip : skipped) {
      incomplete.insert(host);
      records[skip.place].whySkipped = skip.message;
    }
  census.incompleteFiles = inputs.unreadable().size() + incomplete.size();
  census.kernels = kernels.size();
  addReadingErrors(units, census);
  for (const auto &[place, record] : records) {
    census.launches += std::max<size_t>(record.tallies.size(), 1);
    for (const LaunchTally *tally : llvm::make_second_range(record.tallies))
      addAccesses(*tally, census);
    if (record.tallies.empty() || record.isPartial)
      census.skippedLaunches.push_back({place, record.whySkipped});
  }
  return census;
}

std::vector<Problem> listProblems(const Inputs &inputs, llvm::ArrayRef<Unit> units) {
  std::set<Problem> problems;
  for (const Remark &entry : inputs.unreadable())
    problems.insert(notAnalysed(entry.place, entry.message));
  for (const std::vector<Remark> &skipped : llvm::make_second_range(inputs.hostFiles()))
    for (const Remark &skip : skipped)
      problems.insert({{skip.place, "CUDA is skipped here: " + skip.message}, Severity::Warning});
  for (const Unit &unit : llvm::make_filter_range(units, std::mem_fn(&Unit::isChecked))) {
    if (!unit.lowered.reading.isEmpty())
      problems.insert({{{.file = unit.file},
                        "read with " + unit.lowered.reading.describe() +
                            ", without which its kernels are dropped or have errors"},
                       Severity::Note});
    if (unit.failure) {
      problems.insert(notAnalysed({unit.file}, *unit.failure));
    } else if (const Remark *dropped = lostToPreprocessor(unit, units)) {
      problems.insert({{dropped->place, "not analysed: " + whyDropped(*dropped) +
                                            "; give the macros with -D or the architecture with "
                                            "--arch, or exclude the file"},
                       Severity::Error});
    } else if (!unit.isComplete()) {
      problems.insert({unit.lowered.outcome.explain(), Severity::Warning});
      if (isTotalLoss(unit) && !inputs.hosts()->isGuess(unit.file))
        problems.insert(notAnalysed({unit.file}, "too little of it could be parsed"));
    }
  }
  for (const Unit &unit : units)
    for (const Remark &limit : unit.limitsReached)
      problems.insert({limit, Severity::Warning});
  return {problems.begin(), problems.end()};
}

} // namespace indexlint::engine
