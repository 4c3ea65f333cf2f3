#pragma once

#include "checks/frontend/text/Overlays.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// The folder tree of a project, searched for what no build system has told us. Every path here is
/// canonical.
class Repository {
public:
  /// The top folder of the project that a file belongs to; empty for a file that lies loose in
  /// the likes of the home folder.
  static std::string rootOf(llvm::StringRef file);

  Repository(std::string root, Overlays overlays)
      : root(std::move(root)), overlays(std::move(overlays)) {}

  /// The `include` and `src` folders beside the file and beside the folders above it.
  std::vector<std::string> mainFoldersFor(llvm::StringRef file) const;

  /// The header that `#include "name"` in `includer` most likely means. Nothing if there is none,
  /// or several that differ and are equally near, since the wrong one could cause false findings.
  std::optional<std::string> findHeader(llvm::StringRef name, llvm::StringRef includer);

  /// Those among which it had to choose.
  std::vector<std::string> nearestCopies(llvm::StringRef name, llvm::StringRef includer);

  /// Macros such as USE_CUDA, under which the headers near a file include the CUDA runtime. A build
  /// that compiles CUDA files must define them.
  std::vector<std::string> cudaSwitchesFor(llvm::StringRef file);

  /// The CUDA source files that include a header, directly or not, nearest first.
  std::vector<std::string> findIncluders(llvm::StringRef header, size_t most);

private:
  using PathsByName = llvm::StringMap<std::vector<std::string>>;

  /// Those that whole CUDA files stand under.
  std::vector<std::string> switchesOfCudaFiles();
  const PathsByName &filesByName();
  const PathsByName &includersByHeader();

  std::string root;
  Overlays overlays;
  std::optional<PathsByName> files;
  std::optional<PathsByName> includers;
  PathsByName switchesByFolder;
  std::optional<std::vector<std::string>> wholeFileSwitches;
};

} // namespace indexlint::frontend
