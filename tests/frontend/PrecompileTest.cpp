#include "tests/frontend/ScratchProject.h"

#include "llvm/ADT/STLExtras.h"

#include <fstream>
#include <map>

namespace indexlint {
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
    write("system/library.h", "#include <value.h>\nstruct DefinedOnce {};\n");
    write("system/value.h",
          "#ifndef VALUE\n#define VALUE 1\n#endif\nconstexpr int kValue = VALUE;\n");
    write("a.cpp",
          "// Licence.\n#include <library.h> // why\nstatic_assert(kValue == EXPECTED);\n");
  }

  /// Parses often enough to build any precompiled header and then to use it.
  void expectValue(int value) {
    options.defines = {"EXPECTED=" + std::to_string(value)};
    for (int run = 0; run < 3; ++run)
      EXPECT_THAT(faultsOf("a.cpp"), IsEmpty()) << "run " << run;
  }

  /// The precompiled headers in the cache, with the times at which they were written.
  static std::map<fs::path, fs::file_time_type> entries() {
    std::map<fs::path, fs::file_time_type> found;
    for (const fs::directory_entry &entry : fs::directory_iterator("cache/precompiled"))
      if (entry.file_size() > 1000)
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
  for (int run = 0; run < 3; ++run)
    EXPECT_EQ(facts(parsed("a.cu")), plain) << "run " << run;
  EXPECT_THAT(entries(), SizeIs(2));
}

TEST_F(Precompile, IsSharedByFilesWithOtherFoldersAndMacros) {
  expectValue(1);
  const auto before = entries();
  ASSERT_THAT(before, SizeIs(1));
  options.compilerFlags.insert(options.compilerFlags.end(), {"-Iother", "-DUNRELATED"});
  expectValue(1);
  EXPECT_EQ(entries(), before);
}

TEST_F(Precompile, NoticesAMacroThatTheHeadersMention) {
  expectValue(1);
  options.compilerFlags.emplace_back("-DVALUE=2");
  expectValue(2);
  EXPECT_THAT(entries(), SizeIs(2));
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
  for (int run = 0; run < 3; ++run)
    EXPECT_THAT(faultsOf("a.cpp"), ElementsAre(HasSubstr("'Wrong'")));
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
} // namespace indexlint
