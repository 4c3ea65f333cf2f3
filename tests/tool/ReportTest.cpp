#include "checks/support/text/Printable.h"
#include "tests/tool/ScratchFolder.h"
#include "tool/report/JsonReport.h"
#include "tool/report/LineHash.h"
#include "tool/report/MarkedLine.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"

#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

using testing::HasSubstr;
using testing::Not;

outcome::Report sampleReport() {
  outcome::Report report;
  outcome::ReportedFinding &reported = report.findings.emplace_back();
  Finding &finding = reported.finding;
  finding.rule = "missing-guard";
  finding.message = "24 threads write past the end of 'out'";
  finding.kernel = "blur";
  finding.place = {"blur.cu", 2, 3, 7};
  finding.related = {{{"blur.cu", 12, 7, 1}, "launched here"}};
  finding.help = {{"blur.cu", 1, 9, 0}, "add a guard"};
  finding.witness = {{4, 1, 1}, {256, 1, 1}, {{"n", 1000}, {"n", 2}}, {{{3, 0, 0}, {232, 0, 0}}}};
  reported.verification = {runtime::Verdict::Confirmed, runtime::Backend::Gpu, "a card",
                           "24 writes", std::nullopt};
  report.census = {.files = 2,
                   .incompleteFiles = 1,
                   .kernels = 1,
                   .launches = 2,
                   .skippedLaunches = {{{"other.cu", 5, 4, 3}, "no kernel"}},
                   .proved = 1,
                   .refuted = 2,
                   .undecided = 4,
                   .undecidedByCause = {{"loaded", 1}, {"size unknown", 3}}};
  report.problems = {{{{"other.cu", 1, 10, 0}, "no header"}, Severity::Warning}};
  return report;
}

template <typename Writer, typename... Settings>
std::string written(Writer write, const outcome::Report &report, Settings... settings) {
  std::string text;
  llvm::raw_string_ostream out(text);
  write(report, out, settings...);
  return text;
}

TEST(TextReport, ReadsLikeACompilers) {
  const ScratchFolder scratch;
  scratch.write("blur.cu", "// one\r\n  out[at] = 0;\r\n");
  EXPECT_EQ(written(report::writeText, sampleReport(), false),
            "blur.cu:2:3: error: 24 threads write past the end of 'out' [missing-guard]\n"
            "    2 |   out[at] = 0;\n"
            "      |   ^~~~~~~\n"
            "blur.cu:12:7: note: launched here\n"
            "blur.cu:1:9: help: add a guard\n"
            "verified on a card: 24 writes (at the sizes that the analysis worked out)\n\n");
  EXPECT_EQ(written(report::writeProblems, sampleReport(), false),
            "other.cu:1:10: warning: no header\n");
  EXPECT_THAT(written(report::writeText, sampleReport(), true),
              HasSubstr("\x1b[0;1;31merror: \x1b[0m"));
}

TEST(TextReport, LeavesOutALineThatIsGone) {
  const ScratchFolder scratch;
  EXPECT_THAT(written(report::writeText, sampleReport(), false), Not(HasSubstr(" | ")));
  scratch.write("blur.cu", "// one\n");
  EXPECT_THAT(written(report::writeText, sampleReport(), false), Not(HasSubstr(" | ")));
}

TEST(TextReport, UsersTextStaysText) {
  const ScratchFolder scratch;
  scratch.write("a\nb.cu", "\n  out[at] = 0; // \x1b[2J\n");
  outcome::Report report = sampleReport();
  Finding &finding = report.findings[0].finding;
  finding.place.file = "a\nb.cu";
  finding.message = finding.related[0].message = finding.help->message = "\x1b[2J";
  const std::string text = written(report::writeText, report, false);
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text, testing::StartsWith("a<U+000A>b.cu:2:3: error: <U+001B>[2J"));
}

TEST(Printable, KeepsLettersAndSpellsOutTheRest) {
  EXPECT_EQ(support::printable("größe 块"), "größe 块");
  EXPECT_EQ(support::printable("\xff\xe5\x9d"), "<FF><E5><9D>");
  EXPECT_EQ(support::printable("\xc2\x9b\x7f"), "<U+009B><U+007F>");
  EXPECT_EQ(support::printable(std::string{'\xe2', '\x80', '\xae'}), "<U+202E>");
}

TEST(Printable, DefusesCommandsToCiRunners) {
  EXPECT_EQ(support::printable("\u00a0 ::error::x"), "\u00a0 <U+003A>:error::x");
  EXPECT_EQ(support::printable("a::b ##[error]x ##vso[x]"),
            "a::b ##<U+005B>error]x ##vso<U+005B>x]");
  EXPECT_EQ(report::markLine("##[a] ::b", 3, 3).code, "##<U+005B>a] ::b");
  EXPECT_EQ(describe({":", 4, 0, 0}), "<U+003A>:4");
}

// The values are from the tests of GitHub's codeql-action.
TEST(LineHash, IsWhatGitHubComputes) {
  EXPECT_THAT(report::hashLines(" a\nb\n  \t\tc\n d"),
              testing::ElementsAre("271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1",
                                   "a23a3dc5e078b07b:1"));
  std::string repeated;
  for (int count = 0; count < 10; ++count)
    repeated += "Lorem ipsum dolor sit amet.\n";
  EXPECT_EQ(report::hashLines(repeated).at(5), "a7f2ff13bc495cf2:6");
}

TEST(MarkedLine, MarksLineUpAfterTabsAndWideCharacters) {
  const report::MarkedLine marked = report::markLine("\t/*块*/\ta[i];", 10, 4);
  EXPECT_EQ(marked.code, "        /*块*/  a[i];");
  EXPECT_EQ(marked.marks, "                ^~~~");
}

TEST(MarkedLine, ShowsOnlyPartOfALongLine) {
  const std::string padding(5000, ' ');
  const report::MarkedLine marked = report::markLine(padding + "a[i]" + padding, 5001, 4);
  EXPECT_LT(marked.code.size(), 300U);
  EXPECT_EQ(marked.marks.find("^~~~"), marked.code.find("a[i]"));
}

TEST(MarkedLine, ToleratesPlacesOutsideTheLine) {
  EXPECT_EQ(report::markLine("abc", 0, 0).marks, "^");
  EXPECT_EQ(report::markLine("abc", 2, 99).marks, " ^~");
  EXPECT_EQ(report::markLine("abc", 99, 5).marks, "   ^");
}

TEST(JsonReport, HasTheDocumentedShape) {
  const char *expected = R"({
    "version": 1,
    "findings": [{
      "rule": "missing-guard", "severity": "error", "kernel": "blur",
      "message": "24 threads write past the end of 'out'", "file": "blur.cu", "line": 2, "column": 3,
      "related": [{"file": "blur.cu", "line": 12, "column": 7, "message": "launched here"}],
      "help": {"file": "blur.cu", "line": 1, "column": 9, "message": "add a guard"},
      "witness": {"grid": [4,1,1], "block": [256,1,1], "values": {"n": 1000, "n'": 2},
                  "threads": [{"blockIdx": [3,0,0], "threadIdx": [232,0,0]}]},
      "doubts": [],
      "verification": {"sizes": "analysis", "verdict": "confirmed", "backend": "gpu", "device": "a card",
                       "message": "24 writes"}}],
    "problems": [{"severity": "warning", "file": "other.cu", "line": 1, "column": 10,
                  "message": "no header"}],
    "skipped_launches": [{"file": "other.cu", "line": 5, "column": 4, "message": "no kernel"}],
    "summary": {"files": 2, "files_incomplete": 1, "kernels": 1, "launches": 2,
                "launches_skipped": 1, "accesses": 7, "proved": 1, "refuted": 2, "undecided": 4,
                "under_contract": 0, "undecided_by_cause": {"loaded": 1, "size unknown": 3}}})";
  const std::string text = written(report::writeJson, sampleReport());
  EXPECT_TRUE(llvm::cantFail(llvm::json::parse(text)) ==
              llvm::cantFail(llvm::json::parse(expected)))
      << text;
}

TEST(JsonReport, IsValidUtf8WhateverItIsGiven) {
  outcome::Report report = sampleReport();
  Finding &finding = report.findings[0].finding;
  finding.place.file = finding.witness.values[0].name = finding.message = "caf\xe9\"\x1b";
  const std::string text = written(report::writeJson, report);
  EXPECT_EQ(llvm::toString(llvm::json::parse(text).takeError()), "");
  EXPECT_THAT(text, HasSubstr("caf\xef\xbf\xbd\\\"\\u001b"));
}

TEST(Summary, CountsWhatWasAndWasNotAnalysed) {
  outcome::Report report = sampleReport();
  EXPECT_EQ(
      written(report::writeSummary, report),
      "2 files, 1 kernel, 2 launches, 7 accesses (1 proved in bounds, 2 refuted, 4 undecided)\n"
      "1 file incomplete, 1 launch skipped (--stats says why)\n"
      "ran 1 finding on the GPU: 1 confirmed\n"
      "1 error\n");
  report.findings.clear();
  EXPECT_THAT(written(report::writeSummary, report),
              testing::EndsWith("\nno findings in the code that was analysed\n"));
  EXPECT_EQ(written(report::writeSummary, outcome::Report{}),
            "0 files, 0 kernels, 0 launches, 0 accesses\nno findings\n");
  report.census.launches = 0;
  EXPECT_THAT(written(report::writeSummary, report), testing::HasSubstr("no launch is in sight"));
}

TEST(Summary, StatsPutTheCommonestCauseFirst) {
  EXPECT_EQ(written(report::writeStats, sampleReport()), "undecided accesses:\n"
                                                         "      3  size unknown\n"
                                                         "      1  loaded\n"
                                                         "skipped launches:\n"
                                                         "  other.cu:5:4: no kernel\n");
}

} // namespace
} // namespace indexlint
