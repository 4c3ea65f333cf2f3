#include "tool/verify/KernelSources.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/files/SourceText.h"
#include "runtime-verify/record/Names.h"
#include "tool/engine/sources/Folders.h"
#include "tool/engine/sources/FunctionScan.h"
#include "tool/engine/sources/Inputs.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::verify {

std::vector<std::string> sourcesOfKernels(const record::Recording &recording) {
  // The working folder may be a whole home.
  constexpr size_t kMostFolders = 2000;
  constexpr size_t kMostFiles = 200;
  std::set<engine::NameHash> names;
  std::set<std::string> spellings;
  for (const record::RecordedLaunch &launch : recording.launches)
    names.insert(engine::hashOfName(
        *spellings.insert(record::shortNameOf(launch.replay.kernelLinkName)).first));
  const auto mentionsOne = [&](const std::string &host) {
    const std::string text = frontend::Overlays().readOrNothing(host);
    const auto isThere = [&](llvm::StringRef word) { return llvm::StringRef(text).contains(word); };
    return isThere("__global__") && llvm::any_of(spellings, isThere);
  };
  const auto definesOne = [&](const std::string &file) {
    if (!engine::isCudaFile(file) && !support::isHeader(file))
      return false;
    const std::string text = llvm::expectedToOptional(support::readSource(file)).value_or("");
    return llvm::StringRef(text).contains("__global__") &&
           llvm::any_of(engine::scanFunctions(text).definedForDevice,
                        [&](engine::NameHash name) { return names.contains(name); });
  };
  std::vector<std::string> folders{support::workTreeOf(".").value_or(support::canonicalPath("."))};
  std::vector<std::string> files;
  for (size_t next = 0;
       !names.empty() && next < std::min(folders.size(), kMostFolders) && files.size() < kMostFiles;
       ++next)
    if (llvm::ErrorOr<engine::Listing> listing = engine::listSources(folders[next])) {
      llvm::copy_if(listing->files, std::back_inserter(files), definesOne);
      llvm::copy_if(listing->hosts, std::back_inserter(files), mentionsOne);
      llvm::append_range(folders, listing->folders);
    }
  // Under the names that a replay is likely to use, so that it finds them in the cache.
  std::ranges::transform(files, files.begin(), support::relativePath);
  return files;
}

} // namespace indexlint::verify
