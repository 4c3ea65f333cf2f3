#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/frontend/parse/SourceFileSystem.h"
#include "checks/frontend/precompile/LibraryOrder.h"
#include "checks/frontend/text/Directives.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// The headers that a file includes before any code of its own, in the order in which they end. A
/// project's header is preceded by its own opening. Including them all ahead of the file changes
/// nothing, provided that the assumptions hold, since including them again has no effect.
struct Opening {
  struct Include {
    /// As it can be written in a file of any folder, with its quotes or angle brackets.
    std::string spelling;
    bool isSystems = false;
  };

  /// The includes from `first` up to `end` really come after the start of the file `path`, and
  /// after it has tested or defined `macros`. So they must not reach that file or mention those
  /// macros.
  struct Assumption {
    size_t first = 0;
    size_t end = SIZE_MAX;
    /// Canonical.
    std::string path;
    std::vector<std::string> macros;
  };

  std::vector<Include> includes;
  std::vector<Assumption> assumptions;
  /// The file's text up to the last include before its code, and the end of any `#if` around that.
  std::string preamble;
  /// False if `includes` stops short of that, at a condition or a header without a guard.
  bool coversPreamble = true;

  /// How many of the includes come before the first of the project's own.
  size_t systemCount() const;
};

/// Finds the openings of files that are compiled alike. It remembers the headers that it has read.
class OpeningScanner {
public:
  OpeningScanner(const Compilation &compilation, HeaderFolders folders,
                 std::shared_ptr<Repository> repository);

  /// The library headers that are read ahead of the file, as LibraryOrder picks them.
  std::vector<std::string> librariesOf(llvm::StringRef file);
  /// The opening begins with `libraries`.
  Opening scan(llvm::StringRef file, llvm::ArrayRef<std::string> libraries);

private:
  struct Start {
    /// Those before any code.
    std::vector<Directive> directives;
    /// The includes that are under no condition but the guard, and all changes to macros.
    std::vector<Directive> includesAndMacros;
    bool isGuarded = false;
  };
  struct Header {
    Opening::Include include;
    std::string path;
  };
  struct Progress {
    Opening opening;
    llvm::StringSet<> seen;
  };

  /// False if the file has too many headers to look through.
  bool findLibraries(const std::string &file, llvm::StringSet<> &seen, LibraryOrder &order);
  /// Returns the end of the directive at which it had to stop.
  size_t scanStart(const std::string &file, bool isMainFile, Progress &progress);
  /// Returns whether the includer's next directive is still part of the opening.
  bool include(const Directive &directive, llvm::StringRef includer, Progress &progress);

  bool comesWithPrelude(const Directive &include) const;
  std::optional<Header> find(const Directive &directive, llvm::StringRef includer);
  std::optional<std::string> findIn(llvm::ArrayRef<std::string> searched, llvm::StringRef name);
  const Start &startOf(llvm::StringRef file);

  support::Language language;
  HeaderFolders folders;
  llvm::IntrusiveRefCntPtr<SourceFileSystem> files;
  llvm::StringMap<Start> starts;
};

} // namespace indexlint::frontend
