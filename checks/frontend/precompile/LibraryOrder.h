#pragma once

#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// Picks the costly library headers among those that a file is sure to include. Reading them first,
/// and in one order, lets files that name them in any order share precompiled headers.
class LibraryOrder {
public:
  void noteSystemInclude(llvm::StringRef name);
  /// For a macro that the project defines or undefines.
  void noteMacro(llvm::StringRef name);

  /// With their angle brackets. None if the file's own order may matter or be the cheaper one.
  std::vector<std::string> spellings() const;

private:
  std::set<size_t> ranks;
  bool keepsOwnOrder = false;
};

} // namespace indexlint::frontend
