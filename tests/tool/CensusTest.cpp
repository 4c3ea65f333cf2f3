#include "tool/cli/ExitStatus.h"
#include "tool/engine/TakeCensus.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

using testing::ElementsAre;

Place at(uint32_t line, uint32_t column = 1) { return {"shared.cuh", line, column, 3}; }

engine::LaunchTally tally(const Place &place, uint64_t proved,
                          std::vector<std::string> undecided = {}) {
  return {place, "kernel", {}, proved, 0, std::move(undecided)};
}

engine::Unit unitWith(std::vector<Place> tokens, std::vector<engine::LaunchTally> launches,
                      std::vector<Remark> skipped = {}) {
  engine::Unit unit;
  unit.file = "unit.cu";
  unit.lowered.hasWholeFunction = true;
  unit.lowered.outcome.launchTokens = std::move(tokens);
  unit.report.kernels = {at(1)};
  unit.report.launches = std::move(launches);
  unit.report.skippedLaunches = std::move(skipped);
  return unit;
}

engine::Unit lackingAHeader(engine::Unit unit) {
  unit.lowered.outcome.missingHeaders = {{at(1), "absent.h"}};
  return unit;
}

outcome::Report reportOn(llvm::ArrayRef<engine::Unit> units) {
  outcome::Report report;
  report.problems = engine::listProblems({}, units);
  report.census = engine::takeCensus({}, units);
  return report;
}

TEST(Census, MatchesTokensToAnalysedLaunchesByLine) {
  const Census census =
      engine::takeCensus({}, unitWith({at(5, 9), at(7)}, {tally(at(5, 2), 2), tally(at(9), 1)}));
  EXPECT_EQ(census.launches, 3U);
  EXPECT_EQ(census.proved, 3U);
  ASSERT_EQ(census.skippedLaunches.size(), 1U);
  EXPECT_EQ(census.skippedLaunches[0].place, at(7));
}

TEST(Census, CountsAHeadersLaunchOnceByItsWorstTally) {
  const Census census = engine::takeCensus({}, {unitWith({at(5)}, {tally(at(5), 2)}),
                                                unitWith({at(5)}, {tally(at(5), 1, {"size"})}),
                                                unitWith({at(5)}, {}, {{at(5), "unused"}})});
  EXPECT_EQ(census.kernels, 1U);
  EXPECT_EQ(census.launches, 1U);
  EXPECT_EQ(census.accesses(), 2U);
  EXPECT_THAT(census.undecidedByCause, ElementsAre(testing::Pair("size", 1)));
  EXPECT_TRUE(census.isComplete());
}

TEST(Census, APartlyAnalysedLaunchIsSkippedButItsAccessesCount) {
  const Census census =
      engine::takeCensus({}, unitWith({at(5)}, {tally(at(5), 2)}, {{at(5), "too deep"}}));
  EXPECT_EQ(census.launches, 1U);
  EXPECT_EQ(census.proved, 2U);
  EXPECT_THAT(census.skippedLaunches, ElementsAre(Remark{at(5), "too deep"}));
}

TEST(Census, IgnoresFilesThatOnlyLendDefinitions) {
  engine::Unit definer = lackingAHeader(unitWith({at(5)}, {}));
  definer.role = engine::Role::Definer;
  const outcome::Report report = reportOn(definer);
  EXPECT_EQ(report.census.launches, 0U);
  EXPECT_EQ(cli::exitStatusOf(report, /*isStrict=*/true), cli::ExitStatus::Clean);
}

TEST(ExitStatus, GapsAreTroubleOnlyWhenStrict) {
  for (const engine::Unit &unit : {lackingAHeader(unitWith({at(5)}, {tally(at(5), 1)})),
                                   lackingAHeader(unitWith({}, {})), unitWith({at(5)}, {})}) {
    EXPECT_EQ(cli::exitStatusOf(reportOn(unit), /*isStrict=*/false), cli::ExitStatus::Clean);
    EXPECT_EQ(cli::exitStatusOf(reportOn(unit), /*isStrict=*/true), cli::ExitStatus::Trouble);
  }
}

TEST(ExitStatus, AFileOfWhichNothingWasAnalysedIsAlwaysTrouble) {
  engine::Unit crashed = unitWith({at(5)}, {});
  crashed.failure = "it crashed";
  engine::Unit gibberish = lackingAHeader(unitWith({}, {}));
  gibberish.lowered.hasWholeFunction = false;
  for (const engine::Unit &unit : {crashed, gibberish, lackingAHeader(unitWith({at(5)}, {}))}) {
    const outcome::Report report = reportOn(unit);
    EXPECT_EQ(report.census.incompleteFiles, 1U);
    EXPECT_EQ(cli::exitStatusOf(report, /*isStrict=*/false), cli::ExitStatus::Trouble);
  }
}

TEST(ExitStatus, NotesDoNotCountAndTroubleOutranksFindings) {
  outcome::Report report;
  report.findings.emplace_back().finding.severity = Severity::Note;
  EXPECT_EQ(cli::exitStatusOf(report, /*isStrict=*/true), cli::ExitStatus::Clean);
  report.findings.emplace_back().finding.severity = Severity::Warning;
  EXPECT_EQ(cli::exitStatusOf(report, /*isStrict=*/true), cli::ExitStatus::Findings);
  report.problems.emplace_back().severity = Severity::Error;
  EXPECT_EQ(cli::exitStatusOf(report, /*isStrict=*/false), cli::ExitStatus::Trouble);
}

TEST(Problems, FilesThatLackTheSameHeaderShareAWarning) {
  const engine::Unit unit = lackingAHeader(unitWith({}, {}));
  engine::Unit other = unit;
  other.file = "other.cu";
  const outcome::Report report = reportOn({unit, other});
  EXPECT_EQ(report.problems.size(), 1U);
  EXPECT_EQ(report.census.incompleteFiles, 2U);
}

} // namespace
} // namespace indexlint
