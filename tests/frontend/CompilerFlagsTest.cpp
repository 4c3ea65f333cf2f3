#include "checks/frontend/build/CompilerFlags.h"
#include "checks/frontend/build/ResponseFiles.h"
#include "tests/frontend/ScratchProject.h"

#include <map>

namespace indexlint::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

llvm::Expected<CompilerFlags> translate(llvm::StringRef command,
                                        FlagDialect dialect = FlagDialect::Nvcc) {
  return translateFlags(splitCommand(command), dialect, "/build");
}

TEST(CompilerFlags, KeepsOnlyWhatMattersOfAnNvccCommand) {
  const CompilerFlags flags = valueOf(translate(
      "-forward-unknown-to-host-compiler -ccbin /usr/bin/g++ -DFAST -I../include -isystem=/opt/x "
      "-O3 -std=c++20 \"--generate-code=arch=compute_80,code=[compute_80,sm_80]\" "
      "-Xcompiler=-fPIC -Xptxas -v -Xcudafe --diag_suppress=177 -rdc=true --use_fast_math "
      "-Werror all-warnings -lineinfo -m64 -t 4 -MD -MT a.o -MF a.o.d -x cu -c a.cpp -o a.o"));
  EXPECT_THAT(flags.forClang,
              ElementsAre("-DFAST", "-I/build/../include", "-isystem/opt/x", "-D__CUDACC_RDC__"));
  EXPECT_THAT(flags.unknown, IsEmpty());
  EXPECT_EQ(flags.cxxStandard, "gnu++20");
  EXPECT_EQ(flags.language, support::Language::Cuda);
  EXPECT_EQ(flags.architecture, Architecture{80});
}

TEST(CompilerFlags, ReadsEachFormOfAValue) {
  EXPECT_THAT(
      valueOf(translate("-I /a -I=/b --include-path=/c --include-path /d -D A=1 "
                        "--define-macro=B -U C --pre-include first.h"))
          .forClang,
      ElementsAre("-I/a", "-I/b", "-I/c", "-I/d", "-DA=1", "-DB", "-UC", "-includefirst.h"));
}

TEST(CompilerFlags, SplitsListsOnlyForNvcc) {
  EXPECT_THAT(valueOf(translate("-DA=1,B=2 -I/a,/b")).forClang,
              ElementsAre("-DA=1", "-DB=2", "-I/a", "-I/b"));
  EXPECT_THAT(valueOf(translate("-DA=1,B=2", FlagDialect::Gcc)).forClang, ElementsAre("-DA=1,B=2"));
}

TEST(CompilerFlags, KeepsCommasThatBelongToAValue) {
  EXPECT_THAT(valueOf(translate(R"('-DT=a\,b' '-DF(a,b)=a' '-DS="a,b"' -DL=1,2)")).forClang,
              ElementsAre("-DT=a,b", "-DF(a,b)=a", "-DS=\"a,b\"", "-DL=1,2"));
}

TEST(CompilerFlags, TakesMacrosAndFoldersFromTheHostCompilersFlags) {
  const CompilerFlags flags = valueOf(
      translate("-Xcompiler '-Wall -DA',-DB,--odd -Xcompiler -isystem -Xcompiler /opt/x -G"));
  EXPECT_THAT(flags.forClang, ElementsAre("-DA", "-DB", "-isystem/opt/x", "-D__CUDACC_DEBUG__"));
  EXPECT_THAT(flags.unknown, IsEmpty());
}

TEST(CompilerFlags, ChoosesTheNewestArchitecture) {
  EXPECT_EQ(valueOf(translate("-gencode arch=compute_90a,code=sm_90a -arch=sm_70")).architecture,
            (Architecture{90, 'a'}));
  EXPECT_EQ(valueOf(translate("--cuda-gpu-arch=sm_86", FlagDialect::Gcc)).architecture,
            Architecture{86});
  EXPECT_EQ(valueOf(translate("-arch=native")).architecture, std::nullopt);
}

TEST(CompilerFlags, NamesWhatIsWrong) {
  EXPECT_THAT(errorOf(translate("-O2 -I")), HasSubstr("'-I' needs a value"));
  EXPECT_THAT(errorOf(translate("-std=c++19")), HasSubstr("standard 'c++19'"));
  EXPECT_THAT(errorOf(translate("-D1=2")), HasSubstr("'-D1=2' does not name a macro"));
  EXPECT_THAT(valueOf(translate("--no-such-flag")).unknown, ElementsAre("--no-such-flag"));
}

TEST(Architecture, ReadsEachSpellingAndSettlesOnOneThatClangKnows) {
  for (const char *name : {"sm_86", "compute_86", "86", "8.6"})
    EXPECT_EQ(Architecture::fromName(name), Architecture{86}) << name;
  EXPECT_EQ(Architecture::fromName("sm_35"), Architecture{50});
  EXPECT_EQ(Architecture::fromName("sm_100f")->nameForClang(), "sm_100a");
  for (const char *name : {"", "sm_", "ampere", "sm_80x", "8", "8.66", "sm_99999999999"})
    EXPECT_EQ(Architecture::fromName(name), std::nullopt) << name;
}

TEST(Commands, AreSplitAsAShellWould) {
  EXPECT_THAT(splitCommand(R"(a\ b "c \"d\" \n" 'e\,f' "" -DS=\"g\" h\
i)"),
              ElementsAre("a b", R"(c "d" \n)", R"(e\,f)", "", "-DS=\"g\"", "hi"));
}

llvm::Expected<std::vector<std::string>> expand(llvm::StringRef command,
                                                const std::map<std::string, std::string> &files) {
  return expandResponseFiles(splitCommand(command), "/build",
                             [&](llvm::StringRef path) -> llvm::Expected<std::string> {
                               if (!files.contains(path.str()))
                                 return llvm::createStringError("absent");
                               return files.at(path.str());
                             });
}

TEST(ResponseFiles, ExpandInPlaceInEachSpelling) {
  EXPECT_THAT(valueOf(expand("-a --options-file one,/two -b -optf=/two",
                             {{"/build/one", "-I\"x y\"\n@/two"}, {"/two", "-c"}})),
              ElementsAre("-a", "-Ix y", "-c", "-c", "-b", "-c"));
}

TEST(ResponseFiles, NameWhatIsWrong) {
  EXPECT_THAT(errorOf(expand("@gone", {})), HasSubstr("'/build/gone': absent"));
  EXPECT_THAT(errorOf(expand("--options-file", {})), HasSubstr("needs a file name"));
  EXPECT_THAT(errorOf(expand("@/a", {{"/a", "@/a"}})), HasSubstr("does '/a' name itself?"));
}

TEST(ResponseFiles, CannotMultiplyWithoutBound) {
  std::map<std::string, std::string> files = {{"/0", ""}};
  for (int level = 1; level <= 12; ++level) {
    std::string &text = files["/" + std::to_string(level)] = "-optf=/0";
    for (int copy = 0; copy < 10; ++copy)
      text += ",/" + std::to_string(level - 1);
  }
  EXPECT_THAT(errorOf(expand("@/12", files)), HasSubstr("limit of 100000 arguments"));
}

} // namespace
} // namespace indexlint::frontend
