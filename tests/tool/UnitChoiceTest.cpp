#include "tool/engine/discover/UnitChoice.h"
#include "tests/tool/ScratchFolder.h"
#include "tool/engine/sources/FunctionScan.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

using testing::ElementsAre;

class InScratch : public testing::Test {
protected:
  static engine::Inputs collect(llvm::ArrayRef<std::string> paths) {
    return llvm::cantFail(engine::Inputs::collect(paths));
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
  const engine::Inputs inputs =
      collect({"./src/a.cu", "src", scratch.pathOf("src/a.cu"), "link.cu"});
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
  const engine::FunctionScan scan = engine::scanFunctions(R"code(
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
    EXPECT_TRUE(scan.defines(engine::hashOfName(name))) << name;
  for (const char *name : {"chosen", "called", "declared", "commented", "quoted", "unterminated"})
    EXPECT_FALSE(scan.defines(engine::hashOfName(name))) << name;
  EXPECT_TRUE(scan.mentions(engine::hashOfName("called")));
  EXPECT_FALSE(scan.mentions(engine::hashOfName("commented")));
}

TEST(FunctionScan, NamesASpecialisationAfterItsTemplate) {
  const engine::FunctionScan scan =
      engine::scanFunctions("template <> __global__ void fill<Pair<int>>(int *out) {}");
  EXPECT_TRUE(scan.definesForDevice(engine::hashOfName("fill")));
}

TEST(FunctionScan, TellsDeviceCode) {
  const engine::FunctionScan scan = engine::scanFunctions(
      "__global__ void __launch_bounds__(64) kernel() {} __device__ int counter; void host() {}");
  EXPECT_THAT(scan.definedForDevice, ElementsAre(engine::hashOfName("kernel")));
}

/// Lowering is played by `lowered`, so that these test only the choice.
class UnitChoice : public InScratch {
protected:
  engine::LoweredFile &file(const std::string &name, std::string_view text = "") {
    scratch.write(name, text);
    engine::LoweredFile &result = lowered[name];
    result.outline.file = name;
    result.outcome.filesRead = {name};
    result.hasKernelsOrLaunches = true;
    return result;
  }

  /// Gives a file a function that launches, and that calls functions of other files.
  static void launches(engine::LoweredFile &file, const std::string &name,
                       const std::vector<std::string> &callees = {}) {
    calls(file, name, callees).hasLaunch = true;
  }

  static link::CallGraph::Entry &calls(engine::LoweredFile &file, const std::string &name,
                                       const std::vector<std::string> &callees = {}) {
    link::CallGraph::Entry caller{.linkName = name,
                                  .isDefined = true,
                                  .takesSizes = true,
                                  .callees = {},
                                  .writtenGlobals = {}};
    for (const std::string &callee : callees) {
      caller.callees.push_back(file.outline.calls.entries.size());
      file.outline.calls.entries.push_back(
          {.linkName = callee, .givesValue = true, .callees = {}, .writtenGlobals = {}});
      file.outline.uses.push_back(callee);
    }
    file.outline.defines = {name};
    return file.outline.calls.entries.emplace_back(caller);
  }

  /// A host file that defines one function, in its text too.
  void helper(const std::string &path, const std::string &name,
              const std::vector<std::string> &callees = {}) {
    engine::LoweredFile &result =
        file(path, "int " + name + "() { " + llvm::join(callees, "; ") + "; }");
    result.hasKernelsOrLaunches = false;
    calls(result, name, callees);
  }

  void includer(const std::string &name, const std::string &header) {
    file(name, "#include \"" + header + "\"\n").outcome.filesRead.push_back(header);
  }

  std::vector<std::string> choice(llvm::ArrayRef<std::string> paths) {
    const auto lower = [&](llvm::MutableArrayRef<engine::Unit> units) {
      for (engine::Unit &unit : units)
        unit.lowered = lowered.at(unit.file);
    };
    constexpr std::array kRoles{"", "includer ", "unchecked ", "launcher "};
    frontend::Project project = llvm::cantFail(frontend::Project::open({}));
    engine::RunCache cache("", {});
    engine::SourceIndex index(cache, overlays);
    const std::vector<engine::Unit> units =
        engine::chooseUnits(collect(paths), project, index, lower);
    std::vector<std::string> chosen;
    for (const engine::Unit &unit : units) {
      if (!unit.isChecked())
        continue;
      chosen.push_back(kRoles[static_cast<size_t>(unit.role)] + unit.file);
      for (const size_t joined : unit.joined)
        chosen.back() += " + " + units[joined].file;
    }
    return chosen;
  }

  std::map<std::string, engine::LoweredFile> lowered;
  frontend::Overlays overlays;
};

TEST_F(UnitChoice, AHeaderIsSeenThroughItsIncluder) {
  file("used.cuh");
  file("inner.cuh");
  includer("outer.cuh", "inner.cuh");
  includer("main.cu", "used.cuh");
  EXPECT_THAT(choice({"."}), ElementsAre("main.cu", "outer.cuh"));
  EXPECT_THAT(choice({"used.cuh"}), ElementsAre("includer main.cu"));
}

TEST_F(UnitChoice, AHostFileThatOnlySharesAKernelsNameIsNotParsed) {
  calls(file("kernel.cu", "__global__ void add() {}"), "add").isKernel = true;
  // Lowering it would throw.
  scratch.write("sum.cpp", "int sum(int add) { return add; }");
  EXPECT_THAT(choice({"kernel.cu"}), ElementsAre("kernel.cu"));
}

TEST_F(UnitChoice, AHeaderOfAJoinedFileNeedNotCompileAlone) {
  launches(file("kernel.cu", "void run() { blocks(); }"), "run", {"blocks"});
  helper("host.cpp", "blocks");
  lowered["host.cpp"].outcome.filesRead.emplace_back("api.cuh");
  engine::LoweredFile &header = file("api.cuh");
  header.hasKernelsOrLaunches = false;
  header.outcome.errors.emplace_back();
  EXPECT_THAT(choice({"."}), ElementsAre("kernel.cu + host.cpp"));
}

TEST_F(UnitChoice, AHeaderStandsAloneIfItsIncludeIsSwitchedOff) {
  file("used.cuh");
  file("main.cu", "#if 0\n#include \"used.cuh\"\n#endif\n");
  EXPECT_THAT(choice({"used.cuh"}), ElementsAre("used.cuh"));
}

TEST_F(UnitChoice, OneOfTwoHeadersThatIncludeEachOtherRemains) {
  includer("a.cuh", "b.cuh");
  includer("b.cuh", "a.cuh");
  EXPECT_THAT(choice({"."}), ElementsAre("a.cuh"));
}

TEST_F(UnitChoice, AnIncludedSourceIsDroppedOnlyIfItDoesNotCompileAlone) {
  includer("main.cu", "part.cu");
  engine::LoweredFile &part = file("part.cu");
  EXPECT_THAT(choice({"."}), ElementsAre("main.cu", "part.cu"));
  EXPECT_THAT(choice({"part.cu"}), ElementsAre("part.cu", "includer main.cu"));
  part.outcome.errors.emplace_back();
  EXPECT_THAT(choice({"part.cu"}), ElementsAre("includer main.cu"));
  EXPECT_THAT(choice({"."}), ElementsAre("main.cu"));
}

TEST_F(UnitChoice, TheNearestDefinerOfWhatALaunchNeedsIsJoined) {
  engine::LoweredFile &main = file("app/main.cu");
  calls(main, "unrelated", {"logging"});
  launches(main, "run", {"_ZN4grid4sizeEi", "plain_c"});
  calls(file("app/grid.cpp", "int grid::size(int n) { return n; }"), "_ZN4grid4sizeEi");
  file("app/list.cpp", "int list::size(int n) { return n; }");
  file("old/grid.cpp", "int grid::size(int n) { return n; }");
  helper("lib/c/util.c", "plain_c", {"deeper"});
  helper("lib/deeper.c", "deeper");
  helper("app/log.c", "logging");
  helper("app/caller.c", "other", {"plain_c"});
  EXPECT_THAT(choice({"app/main.cu"}),
              ElementsAre("app/main.cu + app/grid.cpp + lib/c/util.c + lib/deeper.c"));
}

TEST_F(UnitChoice, ManyAlternativesAndOtherProgramsAreNotJoined) {
  engine::LoweredFile &main = file("main.cu");
  main.outline.hasMain = true;
  launches(main, "", {"often", "inProgram"});
  for (const char *path : {"one.c", "two.c", "three.c", "four.c"})
    helper(path, "often");
  calls(file("program.c", "int inProgram() {} int main() {}"), "inProgram");
  EXPECT_THAT(choice({"main.cu"}), ElementsAre("main.cu"));
  EXPECT_THAT(choice({"main.cu", "one.c"}), ElementsAre("main.cu", "one.c"));
  helper("main.c", "often");
  EXPECT_THAT(choice({"main.cu"}), ElementsAre("main.cu + main.c"));
}

TEST_F(UnitChoice, ACallerIsJoinedOnlyToTheLauncherThatIsNearestToIt) {
  for (const char *path : {"new/gpu.cu", "old/gpu.cu"})
    launches(file(path, "void run(int n) {}"), "run");
  helper("new/host.c", "host", {"run"});
  EXPECT_THAT(choice({"."}), ElementsAre("new/gpu.cu + new/host.c", "old/gpu.cu"));
}

TEST_F(UnitChoice, TheFileThatLaunchesAnInputsKernelIsChecked) {
  calls(file("kernel.cu", "__global__ void fill() {}"), "fill").isKernel = true;
  launches(file("app/main.cu", "void run() { fill<<<1, 1>>>(); }"), "run", {"fill"});
  EXPECT_THAT(choice({"kernel.cu"}),
              ElementsAre("kernel.cu + app/main.cu", "launcher app/main.cu + kernel.cu"));
}

TEST_F(UnitChoice, OverlaysAreSearchedInPlaceOfTheDisk) {
  launches(file("main.cu"), "run", {"sizeOf"});
  helper("now.c", "sizeOf");
  calls(lowered[scratch.pathOf("gone/then.c")], "sizeOf");
  calls(lowered["gone/then.c"], "sizeOf");
  overlays = frontend::Overlays({{"now.c", ""}, {"gone/then.c", "int sizeOf() {}"}});
  EXPECT_THAT(choice({"main.cu"}), ElementsAre(testing::EndsWith("gone/then.c")));
}

} // namespace
} // namespace indexlint
