#pragma once

#include "checks/frontend/build/LibraryRow.h"
#include "checks/lower/formula/Formula.h"
#include "checks/model/program/Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace clang {
class NamedDecl;
} // namespace clang

namespace indexlint::lower {

class FunctionLowering;
struct CallSite;
struct FactSubject;
struct Row;

/// What library functions do, in the terms of a Program: the user's rows, and then the built-in
/// ones.
class Table {
public:
  explicit Table(llvm::ArrayRef<frontend::LibraryRow> userRows);

  /// Nothing for a call that no row describes.
  std::optional<NodeId> summarise(FunctionLowering &lowering, const CallSite &site);
  /// What the user assumes of a function or a type, if anything.
  std::optional<NodeId> assumptions(FunctionLowering &lowering, const clang::NamedDecl &named,
                                    const FactSubject &subject);
  bool hasFacts() const { return holdsFacts; }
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

  std::optional<NodeId> noteFit(const frontend::LibraryRow &row, llvm::Expected<NodeId> result);

  std::vector<const frontend::LibraryRow *> rowsAbout(const clang::NamedDecl &named) const;

  /// The user's, in their order, by the last part of the name.
  llvm::StringMap<std::vector<const frontend::LibraryRow *>> rowsByName;
  bool holdsFacts = false;
  std::map<const void *, Matches> matches;
  llvm::StringMap<RowFormula> formulas;
  /// For each of the user's rows that was tried, why it did not fit; empty once it has.
  std::map<const frontend::LibraryRow *, std::string> misfits;
};

} // namespace indexlint::lower
