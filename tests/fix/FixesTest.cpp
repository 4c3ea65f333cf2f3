#include "tool/fix/Fixes.h"
#include "checks/support/files/SourceText.h"
#include "tests/tool/ScratchFolder.h"
#include "tool/fix/edits/Encoding.h"
#include "tool/fix/rewrites/Rewrites.h"

#include <gtest/gtest.h>

#include <random>

namespace indexlint::fix {
namespace {

FixedFile fileWith(const std::string &path, std::vector<size_t> findings) {
  const ContentChange change{"old\n", {{0, 3, "new"}}};
  return {path, change, change, std::move(findings)};
}

std::string contentOf(llvm::StringRef path) { return llvm::cantFail(support::readSource(path)); }

TEST(Fixes, LeaveAFileThatChangedMeanwhileAndWhatDependsOnIt) {
  const ScratchFolder scratch;
  for (const char *name : {"a.cu", "b.cu", "d.cu"})
    scratch.write(name, "old\n");
  scratch.write("c.cu", "edited\n");

  const FixOutcome outcome = applyFixes({fileWith("a.cu", {0}), fileWith("b.cu", {0, 1}),
                                         fileWith("c.cu", {1}), fileWith("d.cu", {2})});

  EXPECT_EQ(contentOf("a.cu") + contentOf("b.cu") + contentOf("c.cu") + contentOf("d.cu"),
            "old\nold\nedited\nnew\n");
  EXPECT_EQ(outcome.files, 1U);
  EXPECT_EQ(outcome.findings, 1U);
  ASSERT_EQ(outcome.problems.size(), 3U);
  EXPECT_EQ(outcome.problems[0].remark.message, "not fixed: it has changed since it was read");
  // The four files and .git.
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(".")), 5);
}

/// Whether `x <= n` is tightened when the analysis of the changed text says `after`.
bool isOfferedGiven(const outcome::Report &after) {
  const ScratchFolder scratch;
  scratch.write("a.cu", "void f() {\nx <= n;\n}\n");
  outcome::Report before;
  before.census.launches = 1;
  Finding &finding = before.findings.emplace_back().finding;
  finding.place = {"a.cu", 2, 1, 6};
  finding.remedies = {{Remedy::Kind::TightenComparison, {finding.place}, {}}};
  outcome::Report report = before;
  llvm::cantFail(findFixes(
      report,
      [&](const FixedTexts &texts, llvm::ArrayRef<std::string>) {
        return llvm::Expected<outcome::Report>(texts.empty() ? before : after);
      },
      [](const FixedTexts &, const std::vector<EditMark> &, const std::string &) {
        return llvm::Expected<Vetting>(Vetting{{0}, {{"f", {}}}, {"a.cu"}});
      }));
  return report.findings[0].fix.has_value();
}

TEST(Fixes, AreOfferedOnlyIfNothingGetsWorse) {
  outcome::Report clean;
  clean.census.launches = 1;
  EXPECT_TRUE(isOfferedGiven(clean));

  std::vector<outcome::Report> worse(7, clean);
  worse[0].findings.emplace_back().finding.place = {"a.cu", 2, 1, 5};
  worse[1].findings.emplace_back().finding.rule = "divergent-barrier";
  worse[2].census.launches = 0;
  worse[3].census.incompleteFiles = 1;
  worse[4].census.parseErrors = 1;
  worse[5].census.skippedLaunches.emplace_back();
  worse[6].census.undecidedByCause["limit on work"] = 1;
  for (const outcome::Report &after : worse)
    EXPECT_FALSE(isOfferedGiven(after)) << &after - worse.data();
}

/// Macros and `#if` can make any sequence of tokens a part of a program that compiles.
TEST(Fixes, StayWithinAnyText) {
  constexpr llvm::StringLiteral kPieces[] = {"i",      "n",     "int",
                                             "void",   "if",    "else",
                                             "do",     "for",   "return",
                                             "printf", "(",     ")",
                                             "{",      "}",     "[",
                                             "]",      ";",     ";",
                                             ";",      ",",     "=",
                                             "*",      "/",     "<",
                                             ">",      "<=",    "::",
                                             ".",      "1",     "\n",
                                             "\n",     "#",     "// c",
                                             "/*\n*/", "\"",    "é",
                                             "\\",     "a[i];", "int i = n * n;"};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  const Remedy::Bound bound{"i", "n"};
  size_t rewritten = 0;
  for (int round = 0; round < 30000; ++round) {
    std::string text = "__global__ void f(int n) {";
    for (size_t count = 1 + random() % 14; count > 0; --count)
      text += kPieces[random() % std::size(kPieces)].str() + (random() % 2 == 0 ? " " : "");
    text += "\n}\n";
    const frontend::Tokens tokens(text);
    const auto anyToken = [&] { return random() % tokens.size(); };
    const Anchor anchor{anyToken(), tokens.end(anyToken())};
    std::vector<std::optional<Replacements>> proposals{
        tightenComparison(tokens, anchor), roundUp(tokens, anchor), widen(tokens, anchor),
        swapArguments(tokens, anyToken(), anyToken()),
        insertGuard(tokens, {bound, anyToken(), {anyToken(), anyToken()}})};
    llvm::append_range(proposals, insertBarrier(tokens, anyToken(), anyToken(), {}));
    for (const std::optional<Replacements> &proposed : proposals) {
      const std::optional<Replacements> sorted = proposed ? combined({}, *proposed) : std::nullopt;
      if (!sorted)
        continue;
      ++rewritten;
      ASSERT_LE(sorted->back().end(), text.size()) << text;
      ASSERT_EQ(encoded(text, text, *sorted), sorted) << text;
    }
  }
  EXPECT_GT(rewritten, 200U);
}

} // namespace
} // namespace indexlint::fix
