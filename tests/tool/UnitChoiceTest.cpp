#include "tool/UnitChoice.h"
#include "tests/tool/ScratchFolder.h"
#include "tool/FunctionScan.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

using testing::ElementsAre;

class InScratch : public testing::Test {
protected:
  static Inputs collect(llvm::ArrayRef<std::string> paths) {
    return llvm::cantFail(Inputs::collect(paths));
  }

  ScratchFolder scratch;
};

using InputFiles = InScratch;

TEST_F(InputFiles, AFolderGivesItsOwnCudaFilesInOrder) {
  for (const char *file :
       {"z.cu", "a/b/Big.CU", "a/part.cuh", "host.cpp", "plain.h", ".hidden/x.cu", "out/made.cu",
        "out/CMakeCache.txt", "CMakeFiles/id.cu", "env/pyvenv.cfg", "env/lib.cu"})
    scratch.write(file);
  std::filesystem::create_directory_symlink("..", "a/loop");
  EXPECT_THAT(collect({"."}).files(), ElementsAre("a/b/Big.CU", "a/part.cuh", "z.cu"));
  EXPECT_THAT(collect({"out", "host.cpp"}).files(), ElementsAre("host.cpp", "out/made.cu"));
}

TEST_F(InputFiles, AFileHasOneNameHoweverItIsReached) {
  scratch.write("src/a.cu");
  scratch.write("include/a.h");
  std::filesystem::create_symlink("src/a.cu", "link.cu");
  const Inputs inputs = collect({"./src/a.cu", "src", scratch.pathOf("src/a.cu"), "link.cu"});
  EXPECT_THAT(inputs.files(), ElementsAre("./src/a.cu"));
  EXPECT_EQ(inputs.nameOf("link.cu"), "./src/a.cu");
  EXPECT_EQ(inputs.nameOf(scratch.pathOf("src/../include/a.h")), "include/a.h");
  EXPECT_EQ(inputs.nameOf("<built-in>"), "<built-in>");
}

TEST_F(InputFiles, ABrokenLinkInAFolderIsNotPassedOver) {
  std::filesystem::create_symlink("gone.cu", "link.cu");
  EXPECT_THAT(collect({"."}).unreadable(),
              ElementsAre(Remark{{.file = "link.cu"}, "No such file or directory"}));
}

TEST(FunctionScan, TellsDefinitionsFromCallsAndDeclarations) {
  const llvm::StringSet<> names = scanDefinedFunctions(R"code(
    dim3 plain(size_t n, int (*pick)(int))
    /* why */ {
      return flag ? chosen(n) : called(n, ")");
    }
    int Shape::member() const noexcept { return 1; }
    Shape::Shape(char c = '(') : size(c) {}
    int declared(int);
    // int commented() {}
    const char *text = "\" int quoted() {}";
    /* unterminated() { )code");
  for (const char *name : {"plain", "member", "Shape"})
    EXPECT_TRUE(names.contains(name)) << name;
  for (const char *name : {"chosen", "called", "declared", "commented", "quoted", "unterminated"})
    EXPECT_FALSE(names.contains(name)) << name;
}

/// Lowering is played by `lowered`, so that these test only the choice.
class UnitChoice : public InScratch {
protected:
  LoweredFile &file(const std::string &name, std::string_view text = "") {
    scratch.write(name, text);
    LoweredFile &result = lowered[name];
    result.outline.file = name;
    result.outcome.filesRead = {name};
    result.hasKernelsOrLaunches = true;
    return result;
  }

  void includer(const std::string &name, const std::string &header) {
    file(name, "#include \"" + header + "\"\n").outcome.filesRead.push_back(header);
  }

  std::vector<std::string> choice(llvm::ArrayRef<std::string> paths) {
    const auto lower = [&](llvm::MutableArrayRef<Unit> units) {
      for (Unit &unit : units)
        unit.lowered = lowered.at(unit.file);
    };
    constexpr std::array kRoles{"", "includer ", "definer "};
    Project project = llvm::cantFail(Project::open({}));
    std::vector<std::string> chosen;
    for (const Unit &unit : chooseUnits(collect(paths), project, lower))
      chosen.push_back(kRoles[static_cast<size_t>(unit.role)] + unit.file);
    return chosen;
  }

  std::map<std::string, LoweredFile> lowered;
};

TEST_F(UnitChoice, AHeaderIsSeenThroughItsIncluder) {
  file("used.cuh");
  file("inner.cuh");
  includer("outer.cuh", "inner.cuh");
  includer("main.cu", "used.cuh");
  EXPECT_THAT(choice({"."}), ElementsAre("main.cu", "outer.cuh"));
  EXPECT_THAT(choice({"used.cuh"}), ElementsAre("includer main.cu"));
}

TEST_F(UnitChoice, AHeaderStandsAloneIfItsIncludeIsSwitchedOff) {
  file("used.cuh");
  file("main.cu", "#if 0\n#include \"used.cuh\"\n#endif\n");
  EXPECT_THAT(choice({"used.cuh"}), ElementsAre("definer main.cu", "used.cuh"));
}

TEST_F(UnitChoice, OneOfTwoHeadersThatIncludeEachOtherRemains) {
  includer("a.cuh", "b.cuh");
  includer("b.cuh", "a.cuh");
  EXPECT_THAT(choice({"."}), ElementsAre("a.cuh"));
}

TEST_F(UnitChoice, AnIncludedSourceIsDroppedOnlyIfItDoesNotCompileAlone) {
  includer("main.cu", "part.cu");
  LoweredFile &part = file("part.cu");
  EXPECT_THAT(choice({"."}), ElementsAre("main.cu", "part.cu"));
  EXPECT_THAT(choice({"part.cu"}), ElementsAre("part.cu"));
  part.outcome.errors.emplace_back();
  EXPECT_THAT(choice({"part.cu"}), ElementsAre("includer main.cu"));
  EXPECT_THAT(choice({"."}), ElementsAre("main.cu"));
}

TEST_F(UnitChoice, TheNearestDefinerIsJoined) {
  file("app/main.cu").outline.uses = {"_ZN4grid4sizeEi", "plain_c"};
  file("app/grid.cpp", "int grid::size(int n) { return n; }");
  file("old/grid.cpp", "int grid::size(int n) { return n; }");
  file("lib/c/util.c", "int plain_c(void) { return 1; }");
  file("app/caller.c", "int other(void) { return plain_c(); }");
  EXPECT_THAT(choice({"app/main.cu"}),
              ElementsAre("app/main.cu", "definer app/grid.cpp", "definer lib/c/util.c"));
}

TEST_F(UnitChoice, AlternativesAndOtherProgramsAreNotJoined) {
  Outline &outline = file("main.cu").outline;
  outline.hasMain = true;
  outline.uses = {"twice", "inProgram"};
  file("one.c", "int twice() {}");
  file("two.c", "int twice() {}");
  file("program.c", "int inProgram() {} int main() {}");
  EXPECT_THAT(choice({"main.cu"}), ElementsAre("main.cu"));
  file("main.c", "int twice() {}");
  EXPECT_THAT(choice({"main.cu"}), ElementsAre("main.cu", "definer main.c"));
}

TEST_F(UnitChoice, NothingIsSoughtThatAnInputDefines) {
  file("main.cu").outline.uses = {"helper"};
  file("far/named.c").outline.defines = {"helper"};
  file("near.c", "int helper() {}");
  EXPECT_THAT(choice({"main.cu", "far/named.c"}), ElementsAre("far/named.c", "main.cu"));
}

} // namespace
} // namespace indexlint
