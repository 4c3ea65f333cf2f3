#include "checks/frontend/build/ToolkitSearch.h"
#include "tests/frontend/ScratchProject.h"

#include <sys/stat.h>

namespace indexlint::frontend {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Runs with the built-in headers, and again with the installed toolkit if there is one.
class WithEitherHeaders : public ScratchProject, public testing::WithParamInterface<bool> {
protected:
  void SetUp() override {
    if (!GetParam())
      return;
    if (!findToolkit())
      GTEST_SKIP() << "no CUDA toolkit is installed";
    options.cudaPath.clear();
  }
};

INSTANTIATE_TEST_SUITE_P(Parse, WithEitherHeaders, testing::Bool(),
                         [](const auto &test) { return test.param ? "Toolkit" : "BuiltIn"; });

TEST_P(WithEitherHeaders, AcceptsNvccsDialect) {
  EXPECT_THAT(faultsOf(TEST_SOURCE_DIR "/data/dialect.cu"), IsEmpty());
}

TEST_P(WithEitherHeaders, AcceptsTheToolkitsLibraries) {
  EXPECT_THAT(faultsOf(TEST_SOURCE_DIR "/data/libraries.cu"), IsEmpty());
}

TEST_P(WithEitherHeaders, AcceptsATorchExtension) {
  EXPECT_THAT(faultsOf(TEST_SOURCE_DIR "/data/extension.cu"), IsEmpty());
}

TEST_P(WithEitherHeaders, AcceptsHostCodeInC) {
  EXPECT_THAT(faultsOf(TEST_SOURCE_DIR "/data/launcher.c"), IsEmpty());
}

TEST_P(WithEitherHeaders, AcceptsHostCodeInCxx) {
  write("a.cpp", "extern \"C\" {\n#include <stddef.h>\n}\n#include <cuda_fp16.h>\n"
                 "#include <cuda_runtime.h>\n__host__ __device__ int twice(int);\n"
                 "dim3 grid(half **data) { cudaMalloc(data, 2); return dim3(twice(2)); }\n");
  EXPECT_THAT(faultsOf("a.cpp"), IsEmpty());
}

TEST_P(WithEitherHeaders, AcceptsEachStandardAndArchitecture) {
  write("a.cu", "#include <cuda_fp16.h>\n"
                "static_assert(__cplusplus / 100 == YEAR && __CUDA_ARCH__ == ARCH, \"\");\n"
                "__global__ void k(int *a) { atomicAdd(a, 1); }\n"
                "void f() { k<<<min(1, 2), 1>>>(0); }\n");
  for (const auto &[year, arch] : {std::pair("11"s, "52"s), {"14", "75"}, {"20", "120"}}) {
    options.standard = "c++" + year;
    options.architecture = arch;
    options.defines = {"YEAR=20" + year, "ARCH=" + arch + "0"};
    EXPECT_THAT(faultsOf("a.cu"), IsEmpty()) << year;
  }
}

TEST_P(WithEitherHeaders, AProjectMayHaveItsOwnCudaHeaderAndItsOwnMin) {
  write("lib/cuda.h", "inline int min(int a, int b) { return a < b ? a : b; }\n"
                      "template <class T> T max(T a, T b) { return a < b ? b : a; }\n");
  write("a.cu", "#include \"cuda.h\"\nint f() { return min(1, 2) + max(1, 2); }\n");
  options.includeFolders = {"lib"};
  const ParseOutcome outcome = parsed("a.cu");
  EXPECT_THAT(describe(outcome.errors), IsEmpty());
  EXPECT_THAT(outcome.filesRead, Contains("lib/cuda.h"));
}

using Parse = ScratchProject;

TEST_F(Parse, ShortMacrosOnTheCommandLineDoNotBreakTheBuiltInHeaders) {
  write("a.cu", "#include <mma.h>\n#include <cooperative_groups.h>\n");
  options.defines = {"A=1", "B=2", "K=3", "M=4", "N=5"};
  EXPECT_THAT(faultsOf("a.cu"), IsEmpty());
}

TEST_F(Parse, KeepsAssertions) {
  write("a.cu", "#ifdef NDEBUG\n#error\n#endif\n");
  options.defines = {"NDEBUG"};
  EXPECT_THAT(faultsOf("a.cu"), IsEmpty());
}

TEST_F(Parse, ListsTheLaunchesThatThePreprocessorKeeps) {
  write("system/library.h", "__global__ void k();\ninline void library() { k<<<1, 1>>>(); }\n");
  write("a.cu", "#include <library.h>\n"
                "#define LAUNCH k<<<1, 1>>>()\n"
                "void f() {\n"
                "  k << <1, 1>> >();\n"
                "#if 0\n"
                "  k<<<1, 1>>>();\n"
                "#endif\n"
                "  LAUNCH;\n"
                "}\n");
  options.compilerFlags = {"-isystem", "system"};
  EXPECT_THAT(parsed("a.cu").launchTokens,
              ElementsAre(Place{"a.cu", 4, 5, 3}, Place{"a.cu", 8, 3, 3}));
}

TEST_F(Parse, PlacesAreTheSameHoweverAFileWasSaved) {
  const std::string code = "__global__ void k();\r\n\tvoid f() { k<<<1, 1>>>(); }";
  std::string wide = "\xFF\xFE";
  for (const char character : "//\r\n" + code)
    wide += {character, '\0'};
  for (const std::string &bytes :
       {"\xEF\xBB\xBF//\n" + code, "// \xD5\x5C\xB3\xCC\n" + code, "// caf\xE9\r" + code, wide}) {
    write("mes données/-k.cuh", bytes);
    write("-A.CU", "#include \"./mes données/-k.cuh\"");
    const ParseOutcome outcome = parsed("-A.CU");
    EXPECT_THAT(describe(outcome.errors), IsEmpty());
    EXPECT_THAT(outcome.launchTokens, ElementsAre(Place{"mes données/-k.cuh", 3, 14, 3}));
    EXPECT_EQ(outcome.filesRead.front(), "-A.CU");
  }
}

TEST_F(Parse, AHeaderGivenDirectlyIsIncludedOnlyOnce) {
  write("a.cuh", "#pragma once\n#include \"b.cuh\"\n__global__ void k() {}\n");
  write("b.cuh", "#pragma once\n#include \"a.cuh\"\n");
  EXPECT_THAT(faultsOf("a.cuh"), IsEmpty());
}

TEST_F(Parse, FindsTheProjectsOwnHeaders) {
  write("include/error.h", "constexpr int kOne = 1;");
  write("tools/helpers/sub/Sizes.h",
        "#pragma once\n#include \"../beside.h\"\nconstexpr int kTwo = 2;");
  write("tools/helpers/beside.h", "constexpr int kThree = 3;");
  write("apps/blur/shape/tile.h", "constexpr int kFour = 4;");
  write("apps/sort/tile.h", "constexpr int kFour = 0;");
  write("apps/blur/a.cu",
        "#include \"error.h\"\n#include <sub/Sizes.h>\n#include \"sub\\sizes.h\"\n"
        "#include \"tile.h\"\nstatic_assert(kOne + kTwo + kThree + kFour == 10);\n");
  EXPECT_THAT(faultsOf("apps/blur/a.cu"), IsEmpty());
  EXPECT_THAT(parsed("apps/blur/a.cu").filesRead,
              testing::IsSupersetOf({"include/error.h", "tools/helpers/beside.h"}));
  EXPECT_THAT(parsed(absolute("apps/blur/a.cu")).filesRead,
              Contains(absolute("tools/helpers/beside.h")));
}

TEST_F(Parse, DoesNotGuessBetweenHeadersThatDiffer) {
  write("one/tile.h", "#define TILE 16");
  write("two/tile.h", "#define TILE 16");
  write("a.cu", "#include \"tile.h\"");
  EXPECT_THAT(faultsOf("a.cu"), IsEmpty());
  write("two/tile.h", "#define TILE 32");
  EXPECT_THAT(faultsOf("a.cu"), ElementsAre("a.cu:1: tile.h"));
}

TEST_F(Parse, GoesOnPastMissingHeadersAndExplainsThemInOneLine) {
  write("a.cu", "#include <vision/image.h>\n#include \"log.h\"\n#include \"log.h\"\n"
                "template <int Size> void f() { static_assert(Size > 0, \"instantiated\"); }\n"
                "void g() { f<0>(); }\n");
  const ParseOutcome outcome = parsed("a.cu");
  EXPECT_THAT(describe(outcome.errors), ElementsAre(HasSubstr("instantiated")));
  EXPECT_THAT(describe({outcome.explain()}),
              ElementsAre(StartsWith("a.cu:1: header 'vision/image.h' not found (and 1 more "
                                     "header); name its folder with -I")));
}

TEST_F(Parse, SuggestsWhatTheBuiltInHeadersLack) {
  write("a.cu", "#include <cusparse.h>\n");
  EXPECT_THAT(parsed("a.cu").explain().message,
              AllOf(HasSubstr("cusparse.h"), HasSubstr("--cuda-path")));
  write("a.cu", "#include <torch/torch.h>\nvoid f(at::Tensor t) { t.rare(); }\n");
  EXPECT_THAT(parsed("a.cu").explain().message, AllOf(HasSubstr("'rare'"), HasSubstr("PyTorch")));
}

TEST_F(Parse, ShowsAnErrorInALibraryWhereTheUsersCodeLedToIt) {
  write("system/library.h", "template <class T> struct Box { typename T::type value; };\n");
  write("a.cu", "#include <library.h>\n\nBox<int> box;\n");
  options.compilerFlags = {"-isystem=system"};
  EXPECT_THAT(faultsOf("a.cu"), ElementsAre(StartsWith("a.cu:3: ")));
}

TEST_F(Parse, RefusesWhatIsNotSourceCode) {
  EXPECT_THAT(errorOf(tryParse("absent.cu")), HasSubstr("No such file"));
  write("folder.cu/a", "");
  EXPECT_THAT(errorOf(tryParse("folder.cu")), HasSubstr("is a folder"));
  ASSERT_EQ(mkfifo("pipe.cu", 0600), 0);
  EXPECT_THAT(errorOf(tryParse("pipe.cu")), HasSubstr("not a regular file"));
  write("binary.cu", "\177ELF\2\1\1\0\0\0\0\0\0\0\0\0"s);
  EXPECT_THAT(errorOf(tryParse("binary.cu")), HasSubstr("binary file"));
  write("a.cu", "#include \"binary.cu\"");
  EXPECT_THAT(errorOf(tryParse("a.cu")), HasSubstr("'binary.cu': it is a binary file"));
}

TEST_F(Parse, NamesTheLimitThatAFileExceeds) {
  write("huge.cu", "");
  std::filesystem::resize_file("huge.cu", (uintmax_t{64} << 20) + 1);
  EXPECT_THAT(errorOf(tryParse("huge.cu")), HasSubstr("file size limit of 64 MiB"));

  write("deep.c", "int a[1] = " + std::string(1100, '{') + std::string(1100, '}') + ";");
  EXPECT_THAT(errorOf(tryParse("deep.c")), HasSubstr("limit of 1024 (at deep.c:1)"));

  write("bomb.cpp", "template <int N> struct S : S<N + 1> {};\nS<0> s;");
  EXPECT_THAT(errorOf(tryParse("bomb.cpp")), HasSubstr("templates nest deeper"));

  std::string prose;
  for (int line = 0; line <= 20'000; ++line)
    prose += "#error\n";
  write("prose.c", prose);
  EXPECT_THAT(errorOf(tryParse("prose.c")), HasSubstr("more errors than the limit"));
}

TEST_F(Parse, NamesAnIncludeCycle) {
  write("self.c", "#include \"self.c\"\n#include \"self.c\"\n");
  EXPECT_THAT(errorOf(tryParse("self.c")), HasSubstr("include cycle"));
  write("one/first.h", "#include \"second.h\"\n#include \"second.h\"\n");
  write("two/second.h", "#include \"first.h\"\n#include \"first.h\"\n");
  write("searched.c", "#include \"first.h\"\n");
  EXPECT_THAT(errorOf(tryParse("searched.c")), HasSubstr("include cycle"));
}

TEST_F(Parse, NamesWhatIsWrongWithItsSetUp) {
  write("a.cu", "");
  options.extraArguments = {"--no-such-flag"};
  EXPECT_THAT(errorOf(tryParse("a.cu")), HasSubstr("'--no-such-flag'"));
  options.extraArguments = {"-nostdinc++"};
  EXPECT_THAT(errorOf(tryParse("a.cu")), HasSubstr("install a C++ compiler"));
}

} // namespace
} // namespace indexlint::frontend
