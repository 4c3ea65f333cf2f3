#pragma once

#include "checks/evaluate/Outline.h"
#include "tool/Folders.h"
#include "tool/TextScan.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace indexlint {

/// Guesses from their text which other sources of its repository a file needs. A wrong guess costs
/// only a parse, since files are joined by link names. The paths that it returns are absolute.
class Neighbours {
public:
  /// The nearest CUDA source that seems to include `header`.
  std::optional<std::string> findIncluder(llvm::StringRef header);

  /// The nearest sources that seem to define the functions `linkNames` for `user`. A function that
  /// several equally near files define is left alone: they are probably alternatives.
  std::vector<std::string> findDefiners(const Outline &user, llvm::ArrayRef<std::string> linkNames);

private:
  /// Sources that are equally far from some file.
  using Ring = std::vector<std::string>;

  const std::vector<Ring> &ringsAround(llvm::StringRef file);
  /// The matching sources in the nearest ring that has any; one with the file's stem beats the
  /// rest.
  Ring nearest(llvm::StringRef file, llvm::function_ref<bool(llvm::StringRef)> matches);
  const Listing &listingOf(llvm::StringRef folder);
  const TextScan &scanOf(llvm::StringRef file);

  llvm::StringMap<std::vector<Ring>> ringsByFolder;
  llvm::StringMap<Listing> listings;
  llvm::StringMap<TextScan> scans;
};

} // namespace indexlint
