#pragma once

#include "checks/evaluate/Outline.h"
#include "tool/Folders.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace indexlint {

/// Guesses from their text which other sources of its repository a file needs. A wrong guess costs
/// only a parse, since files are joined by link names. The paths that it returns are canonical.
class DefinerSearch {
public:
  /// The nearest sources that seem to define the functions `linkNames` for `user`. A function that
  /// several equally near files define is left alone: they are probably alternatives.
  std::vector<std::string> findDefiners(const Outline &user, llvm::ArrayRef<std::string> linkNames);

private:
  /// Sources that are equally far from some file.
  using Ring = std::vector<std::string>;

  const std::vector<Ring> &ringsAround(llvm::StringRef file);
  /// Those of the nearest ring that has any; one with the file's own stem beats the rest.
  Ring nearestDefiners(llvm::StringRef file, llvm::StringRef function, bool hasMain);
  const Listing &listingOf(llvm::StringRef folder);
  const llvm::StringSet<> &functionsOf(llvm::StringRef file);

  llvm::StringMap<std::vector<Ring>> ringsByFolder;
  llvm::StringMap<Listing> listings;
  llvm::StringMap<llvm::StringSet<>> functionsByFile;
};

} // namespace indexlint
