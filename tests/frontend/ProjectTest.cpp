#include "tests/frontend/ScratchProject.h"

#include <cstdlib>

namespace indexlint::frontend {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class ProjectTest : public ScratchProject {
protected:
  std::vector<std::string> flagsOf(llvm::StringRef file) const {
    return valueOf(compilationOf(file)).flags;
  }

  std::string entry(const std::string &file, const std::string &command) const {
    return R"({"directory": ")" + absolute("build") + R"(", "file": "../)" + file +
           R"(", "command": ")" + command + R"("})";
  }
};

TEST_F(ProjectTest, PutsTheUsersOptionsAfterTheDatabases) {
  write("build/includes.rsp", "-I../include");
  write(
      "build/compile_commands.json",
      "[" +
          entry("a.cu", "ccache nvcc -DA=1,B --options-file includes.rsp -std=c++14 -arch=sm_70") +
          "]");
  options.defines = {"C=1,D"};
  options.compilerFlags = {"-std=c++20"};
  options.extraArguments = {"-fchar8_t"};
  options.architecture = "sm_80";
  const Compilation compilation = valueOf(compilationOf("a.cu"));
  EXPECT_THAT(compilation.flags, ElementsAre("-DA=1", "-DB", "-I" + absolute("build/../include"),
                                             "-DC=1,D", "-std=gnu++20", "-fchar8_t"));
  EXPECT_EQ(compilation.architecture.name(), "sm_80");
  EXPECT_EQ(compilation.file, "a.cu");
  EXPECT_EQ(compilation.repository, "");
}

TEST_F(ProjectTest, PrefersNvccsOwnEntryAmongThoseThatBearRecords) {
  write("elsewhere/db.json",
        R"([{"directory": "..", "file": "a.cpp", "arguments": ["gcc", "-E", "-D__NVCC__"]},
            {"directory": "..", "file": "a.cpp", "arguments": ["nvcc", "-x", "cu", "-DA B"]}])");
  options.buildFolder = "elsewhere/db.json";
  EXPECT_THAT(flagsOf("a.cpp"), ElementsAre("-DA B"));
  EXPECT_EQ(valueOf(compilationOf("a.cpp")).language, support::Language::Cuda);
}

TEST_F(ProjectTest, LendsAFileOutsideTheDatabaseTheFlagsOfItsNearestKin) {
  write("build/compile_commands.json", "[" + entry("far/a.cu", "nvcc -DFAR") + "," +
                                           entry("near/a.cpp", "c++ -DHOST") + "," +
                                           entry("near/a.cu", "clang++ -x cuda -DNEAR") + "]");
  EXPECT_THAT(flagsOf("near/b.cuh"), ElementsAre("-DNEAR"));
  EXPECT_THAT(flagsOf("far/b.cc"), ElementsAre("-DHOST"));
  EXPECT_EQ(valueOf(compilationOf("near/b.cuh")).repository + "/near", absolute("near"));
}

TEST_F(ProjectTest, GivesEachLanguageItsOwnStandard) {
  options.compilerFlags = {"-std=c++20", "-std=c99"};
  EXPECT_THAT(flagsOf("A.CU"), ElementsAre("-std=gnu++20"));
  EXPECT_THAT(flagsOf("a.c"), ElementsAre("-std=gnu99"));
}

TEST_F(ProjectTest, NamesWhatIsWrongWithADatabase) {
  options.buildFolder = "build";
  EXPECT_THAT(errorOf(compilationOf("a.cu")), HasSubstr("'build': no such file"));
  const std::pair<std::string, const char *> cases[] = {
      {"[{", "not JSON"},
      {"{}", "not a list"},
      {"[1]", "entry 1 has no \"file\""},
      {R"([{"file": "a.cu"}])", "entry 1 has no \"command\""},
      {R"([{"file": "a.cu", "arguments": [1]}])", "not a string"},
      {std::string(1'000'000, '['), "limit of 64"},
      {"[" + entry("a.cu", "nvcc @gone.rsp") + "]", "gone.rsp"}};
  for (const auto &[json, message] : cases) {
    write("build/compile_commands.json", json);
    EXPECT_THAT(errorOf(compilationOf("a.cu")), HasSubstr(message));
  }
}

TEST_F(ProjectTest, ABrokenDatabaseThatItFoundByItselfCanBeIgnored) {
  write("cmake-build-debug/compile_commands.json", "");
  EXPECT_THAT(errorOf(compilationOf("src/a.cu")), HasSubstr("-p none"));
  options.buildFolder = "none";
  EXPECT_THAT(flagsOf("src/a.cu"), IsEmpty());
}

TEST_F(ProjectTest, NamesAWrongOption) {
  options.architecture = "hopper";
  EXPECT_THAT(errorOf(Project::open(options)), HasSubstr("architecture 'hopper'"));
  options.compilerFlags = {"--arhc=sm_80"};
  EXPECT_THAT(errorOf(Project::open(options)), HasSubstr("flag '--arhc=sm_80'"));
}

TEST_F(ProjectTest, TurnsOnTheSwitchThatGuardsTheCudaRuntime) {
  write("include/app.h", "#ifdef APP_CUDA\n#include <cuda_runtime.h>\n#endif\n"
                         "#if defined(NO_GPU)\n#include <cuda.h>\n#endif\n"
                         "#ifdef _WIN32\n#include <cuda.h>\n#endif\n"
                         "#ifdef OTHER_GPU\n#else\n#include <cuda.h>\n#endif\n");
  EXPECT_THAT(flagsOf("src/grid.c"), ElementsAre("-DAPP_CUDA", "-iquote" + absolute("include")));
  options.compilerFlags = {"-UAPP_CUDA", "-I."};
  EXPECT_THAT(flagsOf("src/grid.c"), ElementsAre("-UAPP_CUDA", "-I."));
}

TEST_F(ProjectTest, TurnsOnTheSwitchThatGuardsPyTorch) {
  write("include/app.h",
        "#ifdef APP_TORCH\n#ifndef __CUDACC__\n#include <torch/extension.h>\n#endif\n#endif\n");
  EXPECT_THAT(flagsOf("src/grid.c"), ElementsAre("-DAPP_TORCH", "-iquote" + absolute("include")));
}

TEST_F(ProjectTest, FindsTheTopOfAnUnpackedArchive) {
  std::filesystem::remove(".git");
  write("unpacked/app/CMakeLists.txt", "");
  write("work/empty", "");
  std::filesystem::current_path("work");
  EXPECT_EQ(valueOf(compilationOf("../unpacked/app/gpu/kernels/a.cu")).repository,
            absolute("unpacked/app"));
}

TEST_F(ProjectTest, FindsAFileThatIncludesAHeader) {
  write("include/deep/kernel.cuh", "");
  write("include/all.cuh", "#include \"deep/kernel.cuh\"");
  write("include/alone.cuh", "");
  write("other/kernel.cuh", "");
  write("other/b.cu", "#include \"kernel.cuh\"");
  write("src/a.cu", "#include <all.cuh>");
  Project project = valueOf(Project::open(options));
  EXPECT_EQ(project.includerOf("include/deep/kernel.cuh"), "src/a.cu");
  EXPECT_EQ(project.includerOf(absolute("other/kernel.cuh")), absolute("other/b.cu"));
  EXPECT_EQ(project.includerOf("include/alone.cuh"), std::nullopt);
}

class ToolkitTest : public ProjectTest {
public:
  ToolkitTest() { options.cudaPath.clear(); }
  ~ToolkitTest() override {
    for (const auto &[name, value] : llvm::reverse(formerEnvironment)) {
      if (value)
        setenv(name, value->c_str(), 1);
      else
        unsetenv(name);
    }
  }

protected:
  void setVariable(const char *name, const std::string &value) {
    const char *former = std::getenv(name);
    formerEnvironment.emplace_back(name, former == nullptr ? std::nullopt
                                                           : std::optional<std::string>(former));
    setenv(name, value.c_str(), 1);
  }

  void install(const std::string &folder, int version,
               const std::string &include = "/include/") const {
    write(folder + include + "cuda_runtime_api.h",
          "#define CUDART_VERSION  " + std::to_string(version));
    for (const char *header : {"cuda.h", "cuda_runtime.h", "crt/host_defines.h"})
      write(folder + include + header, "");
    write(folder + "/bin/nvcc", "");
    std::filesystem::permissions(folder + "/bin/nvcc", std::filesystem::perms::owner_all);
  }

  uint32_t chosenVersion() const {
    return valueOf(compilationOf("a.cu")).toolkit.value_or(Toolkit{}).version;
  }

private:
  std::vector<std::pair<const char *, std::optional<std::string>>> formerEnvironment;
};

TEST_F(ToolkitTest, EachSourceOverridesThoseBefore) {
  for (int minor = 1; minor <= 5; ++minor)
    install(std::to_string(minor), 12000 + minor);
  setVariable("CUDA_HOME", "absent");
  setVariable("CUDA_PATH", "");
  setVariable("PATH", absolute("1/bin"));
  EXPECT_EQ(chosenVersion(), 12001U);
  setVariable("CUDA_PATH", "2");
  EXPECT_EQ(chosenVersion(), 12002U);
  setVariable("CUDA_HOME", "3");
  EXPECT_EQ(chosenVersion(), 12003U);
  write("compile_commands.json", "[" + entry("a.cu", absolute("4/bin/nvcc")) + "]");
  EXPECT_EQ(chosenVersion(), 12004U);
  options.cudaPath = "5";
  EXPECT_EQ(chosenVersion(), 12005U);
  options.cudaPath = "none";
  EXPECT_EQ(chosenVersion(), 0U);
}

TEST_F(ToolkitTest, KnowsCondasLayout) {
  install("conda", 12040, "/targets/x86_64-linux/include/");
  write("conda/nvvm/libdevice/libdevice.10.bc", "");
  options.cudaPath = "conda";
  const Toolkit toolkit = valueOf(compilationOf("a.cu")).toolkit.value();
  EXPECT_EQ(toolkit.includeFolder, absolute("conda/targets/x86_64-linux/include"));
  EXPECT_EQ(toolkit.libdevice, absolute("conda/nvvm/libdevice/libdevice.10.bc"));
}

TEST_F(ToolkitTest, DropsTheFoldersOfAnotherToolkit) {
  install("other", 12000);
  options.cudaPath = "none";
  options.includeFolders = {"other/include", "mine"};
  EXPECT_THAT(flagsOf("a.cu"),
              testing::AllOf(Contains("-Imine"), Not(Contains("-Iother/include"))));
}

TEST_F(ToolkitTest, SaysWhyAFolderWillNotDo) {
  options.cudaPath = "cuda";
  EXPECT_THAT(errorOf(Project::open(options)), HasSubstr("'cuda': no such folder"));
  install("cuda", 9020);
  EXPECT_THAT(errorOf(Project::open(options)), HasSubstr("older than CUDA 11"));
  std::filesystem::remove_all("cuda/include/crt");
  EXPECT_THAT(errorOf(Project::open(options)), HasSubstr("no include/crt/host_defines.h"));
}

} // namespace
} // namespace indexlint::frontend
