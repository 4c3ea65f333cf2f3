#include "checks/frontend/build/ToolkitSearch.h"

#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <array>

namespace indexlint::frontend {
namespace {

constexpr llvm::StringLiteral kVersionHeader = "cuda_runtime_api.h";
constexpr uint32_t kOldestVersion = 11000;

bool holds(llvm::StringRef folder, llvm::StringRef file) {
  return llvm::sys::fs::exists(support::joinPath(folder, file));
}

uint32_t versionIn(llvm::StringRef includeFolder) {
  const auto text = llvm::MemoryBuffer::getFile(support::joinPath(includeFolder, kVersionHeader));
  if (!text)
    return 0;
  llvm::StringRef number = (*text)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
  uint32_t version = 0;
  return number.consumeInteger(10, version) ? 0 : version;
}

std::string libdeviceIn(llvm::StringRef root) {
  for (const char *folder : {"nvvm/libdevice", "../../nvvm/libdevice",
                             "lib/nvidia-cuda-toolkit/libdevice", "lib/cuda/nvvm/libdevice"})
    if (const std::string path =
            support::joinPath(support::joinPath(root, folder), "libdevice.10.bc");
        llvm::sys::fs::exists(path))
      return support::canonicalPath(path);
  return "";
}

std::optional<Toolkit> usableToolkitIn(llvm::StringRef root) {
  return llvm::expectedToOptional(toolkitIn(root));
}

/// Folders such as cuda-12.6 and cuda-13.0, the newest first.
std::vector<std::string> versionedInstallations() {
  std::vector<std::string> roots;
  for (const std::string &path : support::listFolder("/usr/local"))
    if (llvm::sys::path::filename(path).starts_with("cuda-"))
      roots.push_back(path);
  llvm::sort(roots, [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) > 0; });
  return roots;
}

} // namespace

llvm::Expected<Toolkit> toolkitIn(llvm::StringRef root) {
  const auto failure = [&](const llvm::Twine &cause) {
    return llvm::createStringError("no usable CUDA toolkit in '" + root + "': " + cause);
  };
  if (!llvm::sys::fs::is_directory(root))
    return failure("no such folder");
  std::vector<std::string> folders = {support::joinPath(root, "include")};
  for (const std::string &target : support::listFolder(support::joinPath(root, "targets")))
    folders.push_back(support::joinPath(target, "include"));
  const auto folder =
      llvm::find_if(folders, [](llvm::StringRef path) { return holds(path, kVersionHeader); });
  if (folder == folders.end())
    return failure("it has no include/" + kVersionHeader);
  for (const char *header : {"cuda.h", "cuda_runtime.h", "crt/host_defines.h"})
    if (!holds(*folder, header))
      return failure(llvm::Twine("it has no include/") + header);
  const uint32_t version = versionIn(*folder);
  if (version < kOldestVersion)
    return failure("it is older than CUDA " + llvm::Twine(kOldestVersion / 1000));
  return Toolkit{support::canonicalPath(*folder), libdeviceIn(root), version};
}

std::optional<Toolkit> toolkitOfCompiler(llvm::StringRef nvcc) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(nvcc);
  if (!program)
    return std::nullopt;
  for (const std::string &path : {support::canonicalPath(*program), *program})
    if (auto toolkit =
            usableToolkitIn(llvm::sys::path::parent_path(llvm::sys::path::parent_path(path))))
      return toolkit;
  return std::nullopt;
}

std::optional<Toolkit> findToolkit() {
  const auto fromEnvironment = [](const char *name) {
    return llvm::sys::Process::GetEnv(name).value_or("");
  };
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (auto toolkit = usableToolkitIn(fromEnvironment(variable)))
      return toolkit;
  if (auto toolkit = toolkitOfCompiler("nvcc"))
    return toolkit;
  std::vector<std::string> roots = {fromEnvironment("CONDA_PREFIX"), "/usr/local/cuda"};
  llvm::append_range(roots, versionedInstallations());
  roots.insert(roots.end(), {"/opt/cuda", "/usr"});
  for (const std::string &root : roots)
    if (auto toolkit = usableToolkitIn(root))
      return toolkit;
  return std::nullopt;
}

bool isToolkitIncludeFolder(llvm::StringRef folder) {
  return (holds(folder, kVersionHeader) && holds(folder, "crt")) ||
         (llvm::sys::path::filename(folder.rtrim('/')) == "cccl" && holds(folder, "../crt"));
}

bool comesWithToolkit(llvm::StringRef header) {
  constexpr std::array kPrefixes{"cooperative_groups",
                                 "crt/",
                                 "cub/",
                                 "cublas",
                                 "cuda",
                                 "cufft",
                                 "cupti",
                                 "curand",
                                 "cusolver",
                                 "cusparse",
                                 "npp",
                                 "nv/",
                                 "nvjpeg",
                                 "nvml",
                                 "nvrtc",
                                 "nvToolsExt",
                                 "nvtx",
                                 "thrust/"};
  return llvm::any_of(kPrefixes, [&](const char *prefix) { return header.starts_with(prefix); });
}

std::vector<std::string> systemFoldersOfOtherToolkits(const std::optional<Toolkit> &chosen) {
  std::vector<std::string> folders;
  for (const char *folder : {"/usr/local/include/", "/usr/include/"})
    if (holds(folder, kVersionHeader) &&
        !(chosen &&
          llvm::sys::fs::equivalent(support::joinPath(folder, kVersionHeader),
                                    support::joinPath(chosen->includeFolder, kVersionHeader))))
      folders.emplace_back(folder);
  return folders;
}

} // namespace indexlint::frontend
