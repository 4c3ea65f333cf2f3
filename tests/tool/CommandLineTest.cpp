#include "tool/cli/Options.h"
#include "tool/config/PathPattern.h"
#include "tool/config/RuleSelection.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

using testing::ElementsAre;

cli::Options parsed(llvm::ArrayRef<const char *> arguments) {
  return llvm::cantFail(cli::parseOptions(arguments));
}

std::string complaintAbout(llvm::ArrayRef<const char *> arguments) {
  return llvm::toString(cli::parseOptions(arguments).takeError());
}

TEST(Options, TakeValuesJoinedOrSeparate) {
  const cli::Options options =
      parsed({"-Ia", "-I", "b", "-DN=4", "--std", "c++20", "-p=out", "-j3", "--arch=sm_80",
              "--extra-arg", "-Wall", "--format=json", "x.cu"});
  EXPECT_THAT(options.project.includeFolders, ElementsAre("a", "b"));
  EXPECT_THAT(options.project.defines, ElementsAre("N=4"));
  EXPECT_EQ(options.project.standard, "c++20");
  EXPECT_EQ(options.project.buildFolder, "out");
  EXPECT_EQ(options.project.architecture, "sm_80");
  EXPECT_THAT(options.project.extraArguments, ElementsAre("-Wall"));
  EXPECT_EQ(options.limits.jobs, 3U);
  EXPECT_EQ(options.format, cli::Format::Json);
  EXPECT_THAT(options.paths, ElementsAre("x.cu"));
}

TEST(Options, LeaveEverythingAfterTwoDashesToTheCompiler) {
  const cli::Options options = parsed({"x.cu", "--", "--help", "-G", "y.cu"});
  EXPECT_EQ(options.command, cli::Command::Lint);
  EXPECT_THAT(options.paths, ElementsAre("x.cu"));
  EXPECT_THAT(options.project.compilerFlags, ElementsAre("--help", "-G", "y.cu"));
  EXPECT_TRUE(parsed({"x.cu", "--"}).project.compilerFlags.empty());
}

TEST(Options, VerifyTakesNoSeparateValue) {
  const cli::Options options = parsed({"--verify", "x.cu"});
  EXPECT_EQ(options.verifyScope, cli::VerifyScope::Findings);
  EXPECT_EQ(options.backend, std::nullopt);
  EXPECT_THAT(options.paths, ElementsAre("x.cu"));
}

TEST(Options, ABackEndDoesNotNarrowVerifyAll) {
  const cli::Options options = parsed({"--verify-all", "--verify=cpu", "x.cu"});
  EXPECT_EQ(options.verifyScope, cli::VerifyScope::Everything);
  EXPECT_EQ(options.backend, runtime::Backend::Cpu);
}

TEST(Options, TheCacheCanBeMovedOrSwitchedOff) {
  EXPECT_EQ(parsed({"--cache-dir=here", "x.cu"}).project.cacheFolder, "here");
  EXPECT_EQ(parsed({"--cache-dir=none", "x.cu"}).project.cacheFolder, "");
}

TEST(Options, SayWhatIsWrong) {
  EXPECT_EQ(complaintAbout({"--pedanti"}),
            "unknown option '--pedanti'; did you mean '--pedantic'?");
  EXPECT_EQ(complaintAbout({"-O3"}), "unknown option '-O3'; compiler flags go after '--'");
  EXPECT_EQ(complaintAbout({"x.cu", "--format"}), "'--format' needs a value");
  EXPECT_EQ(complaintAbout({"x.cu", "--emit-repro", ""}), "'--emit-repro' needs a value");
  EXPECT_EQ(complaintAbout({"--format=xml"}),
            "'--format' takes text, json, html, sarif, github or gitlab, not 'xml'");
  EXPECT_EQ(complaintAbout({"-j", "-1"}), "'-j' takes a whole number from 1 to 1000000, not '-1'");
  EXPECT_EQ(complaintAbout({}), "name a file or folder to check; --help lists the options");
}

TEST(Options, HelpStatesTheRealDefaults) {
  std::string help;
  llvm::raw_string_ostream out(help);
  cli::writeHelp(out);
  const engine::WorkerLimits limits;
  EXPECT_THAT(help, testing::HasSubstr("(default: " + std::to_string(limits.time.count()) + ")"));
  EXPECT_THAT(help, testing::HasSubstr("(default: " + std::to_string(limits.memoryMiB) + ")"));
}

constexpr std::array<RuleInfo, 3> kTable{{{"first-rule", RuleGroup::Default, "", ""},
                                          {"second-rule", RuleGroup::Default, "", ""},
                                          {"hard-rule", RuleGroup::Hardening, "", ""}}};

std::vector<std::string> selection(llvm::ArrayRef<std::string> selected,
                                   llvm::ArrayRef<std::string> ignored = {}) {
  llvm::Expected<std::vector<std::string>> rules = config::selectRules(kTable, selected, ignored);
  return rules ? *rules : std::vector{llvm::toString(rules.takeError())};
}

TEST(RuleSelection, ReplacesOrAddsToTheDefaultGroup) {
  EXPECT_THAT(selection({}), ElementsAre("first-rule", "second-rule"));
  EXPECT_THAT(selection({"second-rule"}), ElementsAre("second-rule"));
  EXPECT_THAT(selection({"+hardening"}), ElementsAre("first-rule", "second-rule", "hard-rule"));
  EXPECT_THAT(selection({"+hardening", "first-rule"}), ElementsAre("first-rule", "hard-rule"));
  EXPECT_THAT(selection({"all"}, {"first-rule"}), ElementsAre("second-rule", "hard-rule"));
}

TEST(RuleSelection, RefusesUnknownNames) {
  EXPECT_THAT(selection({}, {"frist-rule"}),
              ElementsAre("unknown rule 'frist-rule'; did you mean 'first-rule'?"));
  EXPECT_THAT(selection({"+speed"}), ElementsAre("unknown rule 'speed'; --list-rules names them"));
}

TEST(PathPattern, MatchesAsGitignoreDoes) {
  const std::vector<std::tuple<const char *, const char *, bool>> cases{
      {"vendor", "a/vendor/b.cu", true},
      {"vendor", "vendors/b.cu", false},
      {"/vendor", "a/vendor/b.cu", false},
      {"./vendor", "vendor/b.cu", true},
      {"a.cu/", "a.cu", false},
      {"vendor/", "vendor/", true},
      {"src/*.cu", "src/a.cu", true},
      {"src/*.cu", "src/deep/a.cu", false},
      {"src/**/a.cu", "src/a.cu", true},
      {"src/**/a.cu", "src/x/y/a.cu", true},
      {"src/**", "src/x/a.cu", true},
      {"src/*", "src/", false},
      {"*.{cu,cuh}", "x/a.cuh", true},
      {"src/a.cu", "x/src/a.cu", false}};
  for (const auto &[pattern, path, isMatch] : cases)
    EXPECT_EQ(llvm::cantFail(config::PathPattern::create(pattern)).matches(path), isMatch)
        << pattern << " on " << path;
}

} // namespace
} // namespace indexlint
