#include "tests/frontend/ScratchProject.h"

#include "checks/frontend/ParsePlanner.h"
#include "checks/support/files/CacheFolder.h"

#include "llvm/ADT/STLExtras.h"

#include <fstream>
#include <map>

namespace indexlint::frontend {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// A C++ file that begins with a system header whose value it checks.
class Precompile : public ScratchProject {
protected:
  Precompile() {
    options.cacheFolder = absolute("cache");
    options.compilerFlags = {"-Imine", "-isystem", "early", "-isystem", "system"};
    for (const char *folder : {"mine", "early"})
      fs::create_directory(folder);
    write("system/library.h", "#pragma once\n#include <value.h>\nstruct DefinedOnce {};\n");
    write("system/value.h",
          "#ifndef VALUE\n#define VALUE 1\n#endif\nconstexpr int kValue = VALUE;\n");
    write("a.cpp",
          "// Licence.\n#include <library.h> // why\nstatic_assert(kValue == EXPECTED);\n");
  }

  /// Parses once to build any precompiled header, and once to use it.
  void expectValue(int value) {
    options.defines = {"EXPECTED=" + std::to_string(value)};
    for (int run = 0; run < 2; ++run)
      EXPECT_THAT(faultsOf("a.cpp"), IsEmpty()) << "run " << run;
  }

  /// The precompiled headers in the cache, with the times at which they were written.
  static std::map<fs::path, fs::file_time_type> entries() {
    std::map<fs::path, fs::file_time_type> found;
    for (const fs::directory_entry &entry : fs::directory_iterator("cache/precompiled"))
      if (entry.path().filename() != "llvmcache.timestamp")
        found[entry.path()] = entry.last_write_time();
    return found;
  }
};

TEST_F(Precompile, GivesTheOutcomeOfAPlainParse) {
  write("a.cu", "#include <vector>\n#include <torch/extension.h>\n#include \"absent.h\"\n"
                "__global__ void child() {}\n__global__ void k(int *a) { child<<<1, *a>>>(); }\n"
                "void f(std::vector<int> v) { k<<<min(v[0], 2), 1>>>(wrong); }\n");
  const auto facts = [](ParseOutcome outcome) {
    llvm::sort(outcome.filesRead);
    return std::tuple(describe(outcome.errors), describe(outcome.missingHeaders),
                      outcome.launchTokens, outcome.filesRead, outcome.usedBuiltInTorch);
  };
  const std::string cacheFolder = std::exchange(options.cacheFolder, "");
  const auto plain = facts(parsed("a.cu"));
  options.cacheFolder = cacheFolder;
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(facts(parsed("a.cu")), plain) << "run " << run;
  EXPECT_THAT(entries(), SizeIs(3));
}

TEST_F(Precompile, SharesLibrariesThatFilesNameInAnyOrder) {
  write("late.h", "#pragma once\nstruct Early {};\n#include <vector>\n#include <string>\n");
  write("a.cpp", "#include \"late.h\"\nstd::vector<std::string> names;\n");
  write("b.cpp", "int first;\n#include <string>\n#include <vector>\nstd::vector<int> sizes;\n");
  EXPECT_THAT(faultsOf("a.cpp"), IsEmpty());
  const auto before = entries();
  ASSERT_THAT(before, testing::Not(IsEmpty()));
  EXPECT_THAT(faultsOf("b.cpp"), IsEmpty());
  EXPECT_EQ(entries(), before);
}

TEST_F(Precompile, ReadsLibrariesWhereTheyStandIfThatMatters) {
  write("system/vector", "#pragma once\nnamespace std { int count; }\n"
                         "#ifdef _GLIBCXX_DEBUG\n#define IS_CHECKED\n#endif\n");
  write("clash.cpp", "namespace std {}\nusing namespace std;\nint count;\nint now = count;\n"
                     "#include <vector>\n");
  write("configured.cpp", "#define _GLIBCXX_DEBUG\n#include <vector>\n"
                          "#ifndef IS_CHECKED\n#include \"absent.h\"\n#endif\n");
  write("conditional.cpp", "#if 0\n#include <vector>\n#endif\nint now = std::count;\n");
  for (const std::string &cacheFolder : {std::string(), options.cacheFolder}) {
    options.cacheFolder = cacheFolder;
    EXPECT_THAT(faultsOf("clash.cpp"), IsEmpty());
    EXPECT_THAT(faultsOf("configured.cpp"), IsEmpty());
    EXPECT_THAT(faultsOf("conditional.cpp"), SizeIs(1));
  }
}

TEST_F(Precompile, KeepsWhatCannotBeSharedForTheNextEdit) {
  write("unguarded.h", "#include <library.h>\nstruct Unguarded {};\n");
  const std::string preamble = "#ifndef _WIN32\n#include \"unguarded.h\"\n#endif // not Windows\n";
  write("a.cpp", preamble + "Unguarded first;");
  EXPECT_THAT(faultsOf("a.cpp"), IsEmpty());
  const auto before = entries();
  ASSERT_THAT(before, testing::Not(IsEmpty()));
  write("a.cpp", preamble + "Unguarded second;\nWrong wrong;");
  EXPECT_THAT(faultsOf("a.cpp"), ElementsAre("a.cpp:5: unknown type name 'Wrong'"));
  EXPECT_EQ(entries(), before);
}

TEST_F(Precompile, IsSharedByFilesWithOtherFoldersAndMacros) {
  expectValue(1);
  const auto before = entries();
  ASSERT_THAT(before, SizeIs(2)) << "the prelude and the opening";
  options.compilerFlags.insert(options.compilerFlags.end(), {"-Iother", "-DUNRELATED"});
  expectValue(1);
  EXPECT_EQ(entries(), before);
}

TEST_F(Precompile, NoticesAMacroThatTheHeadersMention) {
  expectValue(1);
  options.compilerFlags.emplace_back("-DVALUE=2");
  expectValue(2);
  EXPECT_THAT(entries(), SizeIs(4));
}

TEST_F(Precompile, NoticesAChangedHeader) {
  expectValue(1);
  write("system/value.h", "constexpr int kValue = 2;");
  expectValue(2);
}

TEST_F(Precompile, NoticesANewHeaderThatShadowsAnOldOne) {
  expectValue(1);
  write("early/value.h", "constexpr int kValue = 2;");
  expectValue(2);
  write("mine/value.h", "constexpr int kValue = 3;");
  expectValue(3);
  write("mine/library.h", "constexpr int kValue = 4;");
  expectValue(4);
}

TEST_F(Precompile, LeavesForcedIncludesFirst) {
  expectValue(1);
  write("first.h", "#define VALUE 2");
  options.compilerFlags.insert(options.compilerFlags.end(), {"-include", "first.h"});
  expectValue(2);
}

TEST_F(Precompile, StillReportsTheErrorsOfHeaders) {
  write("system/value.h", "constexpr int kValue = 1;\nWrong wrong;\n");
  options.defines = {"EXPECTED=1"};
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(faultsOf("a.cpp"), ElementsAre(HasSubstr("'Wrong'")));
}

TEST_F(Precompile, TakesInTheProjectsHeadersWithTheirLaunches) {
  write("mine/kernels.cuh", "#ifndef KERNELS\n#define KERNELS\n#include <library.h>\n#undef GIVEN\n"
                            "__global__ void k() {}\nvoid f() { k<<<1, 1>>>(); }\n#endif\n");
  write("a.cu", "#include \"kernels.cuh\"\n#ifdef GIVEN\n#error undone\n#endif\n");
  options.defines = {"GIVEN"};
  for (int run = 0; run < 2; ++run) {
    const ParseOutcome outcome = parsed("a.cu");
    EXPECT_THAT(describe(outcome.errors), IsEmpty());
    EXPECT_THAT(outcome.launchTokens, ElementsAre(Place{"mine/kernels.cuh", 6, 13, 3}));
    EXPECT_THAT(entries(), SizeIs(3));
    fs::last_write_time("mine/kernels.cuh", fs::file_time_type::clock::now());
  }
}

TEST_F(Precompile, KeepsTheMeaningOfEveryOpening) {
  write("system/unguarded.h", "struct Unguarded {};\n");
  write("toggle.h", "#ifdef ON\n#define TWICE\n#endif\n#define ON\n");
  write("first.h", "#pragma once\n#include \"second.h\"\nconstexpr int kFirst = kSecond;\n");
  write("second.h", "#pragma once\n#include \"first.h\"\nconstexpr int kSecond = 1;\n");
  write("outer.h", "#ifndef OUTER\n#define OUTER\n#include \"inner.h\"\n#endif\n");
  write("inner.h", "#pragma once\n#ifdef OUTER\nstruct Inner {};\n#endif\n");
  write("assertion.h", "#pragma once\n#undef assert\n#define assert(x) 7\n");
  options.defines = {"GIVEN"};
  for (const char *text : {
           "#define VALUE 2\n#include <library.h>\nstatic_assert(kValue == 2);",
           "#ifndef VALUE\n#define OWN\n#endif\n#include <library.h>\nOWN int x;",
           "#ifndef GIVEN\n#include <library.h>\n#endif\nstruct DefinedOnce {};",
           "#include <unguarded.h>\nUnguarded x;",
           "#include \"toggle.h\"\n#ifdef TWICE\n#error twice\n#endif",
           "#include \"first.h\"\nstatic_assert(kFirst == 1);",
           "#ifdef _WIN32\n#include <io.h>\n#else\n#include \"toggle.h\"\n#endif\nON int x;",
           "#include \"outer.h\"\nInner x;",
           "#include <assert.h>\n#include \"assertion.h\"\nstatic_assert(assert(0) == 7);",
       }) {
    write("a.cpp", text);
    EXPECT_THAT(faultsOf("a.cpp"), IsEmpty()) << text;
  }
}

TEST_F(Precompile, IsPlannedOnlyForWhatFilesHaveInCommon) {
  write("common.h", "#pragma once\n#include <vector>\n");
  write("own.h", "#include \"common.h\"\n");
  write("a.cu", "#include <stdio.h>\n#include \"own.h\"\n");
  write("b.cu", "#include \"common.h\"\n#include <map>\n");
  write("c.cu", "#include <vector>\n#include <set>\n");
  write("d.cu", "#include <set>\n");
  std::vector<Compilation> compilations;
  for (const char *file : {"a.cu", "b.cu", "c.cu", "d.cu"})
    compilations.push_back(valueOf(compilationOf(file)));
  ParsePlanner().findSharedIncludes(llvm::to_vector(llvm::make_pointer_range(compilations)));
  EXPECT_THAT(compilations[0].sharedIncludeCounts, ElementsAre(1, 2));
  EXPECT_THAT(compilations[1].sharedIncludeCounts, ElementsAre(1, 2));
  EXPECT_THAT(compilations[2].sharedIncludeCounts, ElementsAre(1));
  EXPECT_THAT(compilations[3].sharedIncludeCounts, IsEmpty());
}

TEST_F(Precompile, ReadsOverlaysEvenOfFilesThatAreGone) {
  expectValue(1);
  options.overlays = {{"system/value.h", "constexpr int kValue = 2;"}};
  expectValue(2);
  options.overlays = {{"gone/b.cpp", "#include \"lost.h\"\nstatic_assert(kLost == 3);"},
                      {"far/away/lost.h", "constexpr int kLost = 3;"}};
  EXPECT_THAT(faultsOf("gone/b.cpp"), IsEmpty());
}

TEST_F(Precompile, ItsFolderStaysWithinItsSize) {
  const support::CacheFolder folder = support::CacheFolder::open("cache", "precompiled").value();
  for (int entry = 0; entry < 10; ++entry)
    ASSERT_TRUE(folder.store(support::digestOfAll(entry), std::string(1000, 'x')));
  folder.prune(3500);
  EXPECT_THAT(entries(), SizeIs(3));
}

TEST_F(Precompile, ReplacesADamagedEntry) {
  expectValue(1);
  const fs::path entry = entries().begin()->first;
  const uintmax_t size = fs::file_size(entry);
  std::fstream(entry).seekp(static_cast<std::streamoff>(size / 3)) << std::string(500, 'x');
  expectValue(1);
  for (const uintmax_t shorter : {size / 2, uintmax_t{0}}) {
    fs::resize_file(entry, shorter);
    expectValue(1);
    EXPECT_EQ(fs::file_size(entry), size);
  }
}

TEST_F(Precompile, DoesWithoutAFolderThatCannotBeMade) {
  write("cache", "a file");
  expectValue(1);
}

} // namespace
} // namespace indexlint::frontend
