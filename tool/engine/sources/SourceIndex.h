#pragma once

#include "checks/frontend/text/Overlays.h"
#include "tool/engine/cache/RunCache.h"
#include "tool/engine/sources/FunctionScan.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <tuple>
#include <vector>

namespace indexlint::engine {

struct ScannedSource {
  std::string path;
  FunctionScan scan;

  auto fields() { return std::tie(path, scan); }
};

/// The sources of folders, each scanned when it is first asked for. Paths are canonical.
class SourceIndex {
public:
  struct Folder {
    /// Not the headers.
    std::vector<ScannedSource> sources;
    std::vector<std::string> subfolders;
  };

  SourceIndex(RunCache &cache, frontend::Overlays overlays)
      : cache(cache), overlays(std::move(overlays)) {}

  const Folder &folderAt(llvm::StringRef path);
  /// Of any one file, afresh.
  FunctionScan scanFile(llvm::StringRef path) const;

private:
  std::vector<ScannedSource> scanAll(const std::vector<std::string> &paths);

  RunCache &cache;
  frontend::Overlays overlays;
  llvm::StringMap<Folder> folders;
};

} // namespace indexlint::engine
