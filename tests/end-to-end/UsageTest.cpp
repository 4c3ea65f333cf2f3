#include "tests/end-to-end/RunTool.h"

namespace indexlint {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Usage : public EndToEnd {
protected:
  Usage() {
    scratch.write("bad.cu", fillProgram());
    scratch.write("good.cu", fillProgram("if (at < count) "));
  }
};

TEST_F(Usage, CleanCodePrintsOnlyTheSummary) {
  const Output output = lint({"--strict", "good.cu"});
  EXPECT_EQ(output.status, 0);
  EXPECT_EQ(output.out, "");
  EXPECT_EQ(output.err, "1 file, 1 kernel, 1 launch, 1 access (1 proved in bounds, 0 refuted, "
                        "0 undecided)\nno findings\n");
}

TEST_F(Usage, AWitnessNamesNoOptionThatItDoesNotGive) {
  scratch.write("options.cu", R"(#include <cstdlib>
__global__ void fill(float *cells) { cells[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
int main(int argc, char **argv) {
  int threads = 64, size = 64;
  if (argc > 1) threads = atoi(argv[1]);
  if (argc > 2) size = atoi(argv[2]);
  float *cells;
  cudaMalloc(&cells, size * sizeof(float));
  fill<<<(size + threads - 1) / threads, threads>>>(cells);
})");
  EXPECT_THAT(lint({"options.cu"}).out,
              AllOf(HasSubstr("argc = 2"), testing::Not(HasSubstr("size = 1000"))));
}

TEST_F(Usage, AFindingShowsItsLineLaunchAndFix) {
  const Output output = lint({"bad.cu"});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.out, AllOf(StartsWith("bad.cu:4:3: error: "),
                                HasSubstr(" [missing-guard]\n"
                                          "    4 |   out[at] = 1;\n"
                                          "      |   ^~~~~~~\n"),
                                HasSubstr("\nbad.cu:10:7: note: "), HasSubstr(": help: ")));
  EXPECT_THAT(output.err, EndsWith("\n1 error\n"));
}

TEST_F(Usage, WrongUsageGetsOneLineAndStatusTwo) {
  scratch.write("empty/notes.txt");
  const std::vector<std::pair<Arguments, std::string>> mistakes{
      {{"bad.cu", "absent.cu"}, "'absent.cu': No such file or directory"},
      {{"empty/notes.txt"}, "its extension"},
      {{"empty"}, "no .cu or .cuh file in 'empty'"},
      {{"--frobnicate", "bad.cu"}, "unknown option '--frobnicate'"},
      {{"--select", "missing-gard", "bad.cu"}, "did you mean 'missing-guard'?"},
      {{"--ignore", "default", "bad.cu"}, "leave no rule to run"},
      {{"--explain", "nothing"}, "unknown rule 'nothing'"},
      {{"--arch", "pentium", "bad.cu"}, "pentium"},
      {{"--std", "c++7", "bad.cu"}, "c++7"},
      {{"--cuda-path", "empty", "bad.cu"}, "empty"},
      {{"-p", "empty", "bad.cu"}, "compile_commands.json"},
      {{"--emit-repro", "good.cu", "bad.cu"}, "cannot make the folder 'good.cu'"}};
  for (const auto &[arguments, cause] : mistakes) {
    const Output output = lint(arguments);
    EXPECT_EQ(output.status, 2) << cause;
    EXPECT_EQ(output.out, "");
    EXPECT_THAT(output.err, AllOf(StartsWith("cuda-index-lint: error: "), HasSubstr(cause)));
    EXPECT_EQ(std::ranges::count(output.err, '\n'), 1) << output.err;
  }
}

TEST_F(Usage, TheProgramDescribesItself) {
  EXPECT_THAT(lint({"--help"}).out,
              AllOf(HasSubstr("--pedantic"), Not(HasSubstr("--help-hidden"))));
  EXPECT_THAT(lint({"--version"}).out, testing::MatchesRegex("cuda-index-lint [0-9.]+ .*\n"));
  EXPECT_THAT(lint({"--list-rules"}).out,
              testing::ContainsRegex("missing-guard +default +[A-Za-z]"));
  const Output page = lint({"--explain", "missing-guard"});
  EXPECT_EQ(page.status, 0);
  EXPECT_THAT(page.out, HasSubstr("__global__"));
}

TEST_F(Usage, RulesCanBeSelectedAndIgnored) {
  EXPECT_EQ(lint({"--select", "missing-guard", "bad.cu"}).status, 1);
  EXPECT_EQ(lint({"--select", "block-too-large", "bad.cu"}).status, 0);
  EXPECT_EQ(lint({"--ignore", "missing-guard", "bad.cu"}).status, 0);
}

TEST_F(Usage, MacrosReachTheCompilerByEveryRoute) {
  scratch.write("limit.cu", fillProgram("if (at < LIMIT) "));
  EXPECT_EQ(lint({"--strict", "-DLIMIT=1000", "limit.cu"}).status, 0);
  EXPECT_EQ(lint({"--strict", "--extra-arg=-DLIMIT=1001", "limit.cu"}).status, 1);
  EXPECT_EQ(lint({"--strict", "limit.cu", "--", "-rdc=true", "-DOTHER,LIMIT=1001"}).status, 1);
}

TEST_F(Usage, ColourAndProgressAreForTerminals) {
  const Arguments arguments{"--cuda-path=none", "--cache-dir=none", "bad.cu"};
  const char *red = "\x1b[0;1;31m";
  EXPECT_THAT(runToolOnTerminal(arguments, {"TERM=xterm"}).out,
              AllOf(HasSubstr(red), HasSubstr("parsing 1/1")));
  EXPECT_THAT(runToolOnTerminal(arguments, {"TERM=xterm", "NO_COLOR=1"}).out,
              AllOf(HasSubstr("error: "), Not(HasSubstr(red))));
  EXPECT_THAT(runToolOnTerminal(arguments, {"TERM=dumb"}).out,
              AllOf(HasSubstr("error: "), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(lint({"--color=always", "bad.cu"}).out, HasSubstr(red));
}

TEST_F(Usage, ACopyOfTheProgramWorksAndNeedsNoSharedLlvm) {
  std::filesystem::copy_file(TOOL_PATH, "copy");
  EXPECT_EQ(runProgram("./copy", {"--cuda-path=none", "--strict", "bad.cu"}).status, 1);
  EXPECT_THAT(runProgram("/usr/bin/ldd", {"./copy"}).out,
              AllOf(HasSubstr("libc.so"), Not(HasSubstr("libLLVM")), Not(HasSubstr("libclang"))));
}

TEST_F(Usage, VerifyConfirmsAFindingAndSaysWhere) {
  EXPECT_THAT(lintToJson({"--verify=cpu", "."}).findings(),
              ElementsAre("bad.cu:4 missing-guard confirmed"));
  const Output output = lint({"--verify=cpu", "bad.cu"});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.out, HasSubstr("\nverified on the CPU: 24 "));
}

TEST_F(Usage, VerifyAllRunsCorrectLaunchesToo) {
  const Output output = lintToJson({"--verify-all", "--verify=cpu", "good.cu"});
  EXPECT_EQ(output.status, 0);
  EXPECT_THAT(output.out, AllOf(HasSubstr("quiet_runs"), HasSubstr("not-reproduced")));
  EXPECT_THAT(output.err, HasSubstr("ran 1 launch without a finding on the CPU: 1 clean\n"));
}

TEST_F(Usage, DemandingAGpuWhereThereIsNoneIsAnError) {
  if (std::filesystem::exists("/dev/nvidiactl") || std::filesystem::exists("/dev/dxg"))
    GTEST_SKIP() << "this machine has a GPU";
  const Output output = lint({"--verify=gpu", "bad.cu"});
  EXPECT_EQ(output.status, 2);
  EXPECT_THAT(output.err, StartsWith("cuda-index-lint: error: "));
  EXPECT_THAT(lint({"--verify", "bad.cu"}).out, HasSubstr("verified on the CPU"));
}

TEST_F(Usage, EachFindingGetsItsOwnReproFile) {
  scratch.write("other/bad.cu", fillProgram());
  const Output output = lint({"--emit-repro", "out/repros", "bad.cu", "other"});
  EXPECT_EQ(output.status, 1);
  for (const std::string file :
       {"out/repros/bad-4-missing-guard.cu", "out/repros/bad-4-missing-guard-2.cu"}) {
    EXPECT_THAT(output.out, HasSubstr("repro: " + file + "\n"));
    EXPECT_GT(std::filesystem::file_size(file), 0U);
  }
}

TEST_F(Usage, EachStageCanBeDumped) {
  EXPECT_THAT(lint({"--dump", "program", "bad.cu"}).out,
              testing::AllOf(HasSubstr("kernel fill(ptr out"), HasSubstr("launch fill(")));
  EXPECT_THAT(lint({"--dump", "launches", "bad.cu"}).out,
              testing::AllOf(HasSubstr("  block 256, 1, 1\n"),
                             testing::ContainsRegex("write 4 bytes of buffer[0-9]+ at at \\* 4")));
  EXPECT_THAT(lint({"--dump", "queries", "bad.cu"}).out, HasSubstr("    yes, threadIdx.x = "));
  EXPECT_THAT(lint({"--dump", "queries", "good.cu"}).out, HasSubstr("    no, proved"));
  EXPECT_THAT(lint({"--dump", "ast", "bad.cu"}).err, HasSubstr("program, launches or queries"));
}

} // namespace
} // namespace indexlint
