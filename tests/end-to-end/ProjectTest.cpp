#include "tests/end-to-end/RunTool.h"

namespace indexlint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char *kKernelAndLauncher = R"(
static __global__ void fill(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
static void launchFill() {
  float *out;
  cudaMalloc(&out, 1000 * sizeof(float));
  fill<<<BLOCKS, 256>>>(out);
}
)";

using Projects = EndToEnd;

TEST_F(Projects, AHeaderThatFilesReachByDifferentPathsIsReportedOnce) {
  scratch.write("common/fill.cuh", kKernelAndLauncher);
  scratch.write("a/one.cu", "#include \"../common/fill.cuh\"\nvoid one() { launchFill(); }\n");
  scratch.write("b/two.cu", "#include <fill.cuh>\nvoid two() { launchFill(); }\n");
  const Output output = lintToJson({"-DBLOCKS=4", "-I", scratch.pathOf("common"), "a", "b"});
  EXPECT_THAT(output.findings(), ElementsAre("common/fill.cuh:2 missing-guard"));
  EXPECT_EQ(output.summary("kernels"), 1);
  EXPECT_EQ(output.summary("launches"), 1);
}

TEST_F(Projects, AHeaderIsCheckedThroughItsIncluderWhoseOwnBugsAreLeftOut) {
  scratch.write("include/fill.cuh", kKernelAndLauncher);
  scratch.write("src/main.cu", "#define BLOCKS 4\n"
                               "#include \"../include/fill.cuh\"\n"
                               "__global__ void idle() {}\n"
                               "int main() { launchFill(); idle<<<1, 2048>>>(); }\n");
  const Output output = lintToJson({"--strict", "include/fill.cuh"});
  EXPECT_EQ(output.status, 1) << output.err;
  EXPECT_THAT(output.findings(), ElementsAre("include/fill.cuh:2 missing-guard"));
}

TEST_F(Projects, AHeaderThatNothingIncludesIsCheckedAlone) {
  scratch.write("fill.cuh", kKernelAndLauncher);
  EXPECT_THAT(lintToJson({"-DBLOCKS=4", "fill.cuh"}).findings(),
              ElementsAre("fill.cuh:2 missing-guard"));
}

TEST_F(Projects, AGridHelperInACFileIsFoundAndJoined) {
  scratch.write("gpu/fill.cu", std::string("extern \"C\" int blocks_for(int);") +
                                   kKernelAndLauncher + "int main() { launchFill(); }\n");
  scratch.write("util/grid.c", "#include <absent.h>\n"
                               "int blocks_for(int count) { return (count + 255) / 256; }\n");
  const Output found = lintToJson({"-DBLOCKS=blocks_for(1000)", "--strict", "gpu"});
  EXPECT_EQ(found.status, 1) << found.err;
  EXPECT_THAT(found.findings(), ElementsAre("gpu/fill.cu:2 missing-guard"));
  EXPECT_EQ(found.summary("files"), 1);

  const Output named = lintToJson({"-DBLOCKS=blocks_for(1000)", "gpu", "util/grid.c"});
  EXPECT_THAT(named.findings(), ElementsAre("gpu/fill.cu:2 missing-guard"));
  EXPECT_EQ(named.summary("files_incomplete"), 1);
}

TEST_F(Projects, AKernelInAnotherFileIsFoundAndVerified) {
  scratch.write("kernel.cu", "__global__ void fill(float *out) { out[threadIdx.x] = 1; }\n");
  scratch.write("main.cu", "__global__ void fill(float *out);\n"
                           "int main() {\n"
                           "  float *out;\n"
                           "  cudaMalloc(&out, 100 * sizeof(float));\n"
                           "  fill<<<1, 128>>>(out);\n"
                           "}\n");
  EXPECT_THAT(lintToJson({"--verify=cpu", "main.cu"}).findings(),
              ElementsAre(testing::MatchesRegex("kernel.cu:1 .* confirmed")));
}

class CMakeProject : public EndToEnd, public testing::WithParamInterface<const char *> {};

TEST_P(CMakeProject, IsLintedThroughTheDatabaseThatItWritesForNvcc) {
  const std::optional<std::string> nvcc = findNvcc();
  if (!nvcc)
    GTEST_SKIP() << "nvcc is not on PATH";
  std::filesystem::copy(TEST_SOURCE_DIR "/data/cmake-project", ".",
                        std::filesystem::copy_options::recursive);
  const Output configured =
      runProgram(CMAKE_PATH, {"-S.", "-Bbuild", "-G", GetParam(), "-DCMAKE_CUDA_COMPILER=" + *nvcc,
                              "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
  if (configured.err.find("CMAKE_MAKE_PROGRAM is not set") != std::string::npos)
    GTEST_SKIP() << "the generator's build program is not installed";
  ASSERT_EQ(configured.status, 0) << configured.err;

  const Output discovered = runProgram(TOOL_PATH, {"--format=json", "--strict", "."});
  EXPECT_EQ(discovered.status, 1) << discovered.err;
  EXPECT_THAT(discovered.findings(), ElementsAre("src/main.cu:8 missing-guard"));
  EXPECT_THAT(discovered.out, HasSubstr("\"severity\": \"error\""));
  EXPECT_EQ(runProgram(TOOL_PATH, {"--format=json", "-p", "build", "src/main.cu"}).out,
            discovered.out);

  std::filesystem::remove("build/compile_commands.json");
  EXPECT_EQ(runProgram(TOOL_PATH, {"--strict", "."}).status, 2);
}

// The Makefile generator puts include folders into response files.
INSTANTIATE_TEST_SUITE_P(Generators, CMakeProject, testing::Values("Ninja", "Unix Makefiles"));

} // namespace
} // namespace indexlint
