#pragma once

#include "checks/lower/library/LibraryCall.h"

namespace indexlint::lower {

/// Nothing if the row does not fit this call, which then goes to the next row.
using Meaning = std::optional<NodeId>;

/// What some of a library's functions do. Scopes and names are separated by commas. A scope is the
/// outermost namespace and any class, as in `std::vector`; a constructor's name is `new`; and `...`
/// stands for any text.
struct Row {
  using Handler = Meaning (*)(LibraryCall &);

  constexpr Row(llvm::StringRef scopes, llvm::StringRef names, llvm::StringRef formula)
      : scopes(scopes), names(names), formula(formula) {}
  /// For what no formula can say. It is called only with at least so many arguments.
  constexpr Row(llvm::StringRef scopes, llvm::StringRef names, size_t fewestArguments,
                Handler handler)
      : scopes(scopes), names(names), fewestArguments(fewestArguments), handler(handler) {}

  llvm::StringRef scopes;
  llvm::StringRef names;
  llvm::StringRef formula;
  size_t fewestArguments = 0;
  Handler handler = nullptr;
};

using Rows = llvm::ArrayRef<Row>;

// The parts of the table, each in the file of its name.
Rows absentRows();
Rows allocationRows();
Rows copyRows();
Rows queryRows();
Rows launchRows();
Rows intrinsicRows();
Rows atomicRows();
Rows streamRows();
Rows groupRows();
Rows matrixRows();
Rows asynchronousRows();
Rows cubRows();
Rows thrustRows();
Rows cLibraryRows();
Rows vectorRows();
Rows smartPointerRows();
Rows ownerRows();
Rows viewRows();
Rows tensorOptionRows();
Rows tensorViewRows();
Rows tensorRows();
Rows accessorRows();
Rows valueRows();

} // namespace indexlint::lower
