#pragma once

#include "checks/frontend/build/LibraryRow.h"
#include "checks/lower/formula/Formula.h"
#include "checks/model/program/Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace indexlint::lower {

class FunctionLowering;
struct CallSite;
struct Row;

/// What library functions do, in the terms of a Program: the user's rows, and then the built-in
/// ones.
class Table {
public:
  explicit Table(llvm::ArrayRef<frontend::LibraryRow> userRows) : userRows(userRows) {}

  /// Nothing for a call that no row describes.
  std::optional<NodeId> summarise(FunctionLowering &lowering, const CallSite &site);
  /// The first of the user's rows that fitted none of the calls that it names.
  llvm::Error check() const;

private:
  struct Matches {
    std::vector<const frontend::LibraryRow *> own;
    std::vector<const Row *> builtIn;
  };

  const Matches &matchesOf(const CallSite &site, bool isLibrary);
  llvm::Expected<NodeId> apply(FunctionLowering &lowering, const CallSite &site,
                               llvm::StringRef text);

  llvm::ArrayRef<frontend::LibraryRow> userRows;
  std::map<const void *, Matches> matches;
  llvm::StringMap<Formula> formulas;
  /// For each of the user's rows that was tried, why it did not fit; empty once it has.
  std::map<const frontend::LibraryRow *, std::string> misfits;
};

} // namespace indexlint::lower
