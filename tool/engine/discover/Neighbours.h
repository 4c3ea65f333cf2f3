#pragma once

#include "tool/engine/sources/SourceIndex.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

#include <deque>
#include <string>
#include <vector>

namespace indexlint::engine {

/// A function as the text of a source would spell it.
struct WrittenName {
  NameHash name{};
  /// Its class or namespace, or else the name again.
  NameHash scope{};

  static WrittenName of(const std::string &linkName);
  auto operator<=>(const WrittenName &) const = default;
};

/// Guesses from their text which other sources of its repository have to do with a file. A wrong
/// guess costs only a parse, since files are joined by link names. Paths are canonical. A program
/// has one `main`, so with `hasMain` the files that have another are left out.
class Neighbours {
public:
  explicit Neighbours(SourceIndex &index) : index(index) {}

  /// Those of the nearest sources that define the function; one with the file's own stem beats the
  /// rest.
  std::vector<std::string> definersFor(llvm::StringRef file, bool hasMain, WrittenName function);

  /// The sources that mention the function and would take it from this file, nearest first.
  std::vector<const ScannedSource *> usersOf(llvm::StringRef file, bool hasMain,
                                             WrittenName function);

  /// The sources close by that include a source.
  std::vector<std::string> includersOf(llvm::StringRef file);

  /// Empty for a file that is not a source.
  const FunctionScan &scanOf(llvm::StringRef file);

private:
  /// Sources that are equally many steps up or down the tree from some folder.
  using Ring = std::vector<const ScannedSource *>;

  struct Rings {
    std::string root;
    std::deque<Ring> found;
    std::vector<std::string> nextFolders;
    llvm::StringSet<> seenFolders;
    size_t sourceCount = 0;
  };

  /// Null past the last one.
  const Ring *ringAround(llvm::StringRef file, size_t distance);
  void addRing(Rings &rings);

  SourceIndex &index;
  llvm::StringMap<Rings> ringsByFolder;
};

} // namespace indexlint::engine
