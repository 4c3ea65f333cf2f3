#pragma once

#include "checks/frontend/build/LibraryRow.h"
#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {

/// What the names in a fact stand for.
struct FactSubject {
  /// The one being lowered, if the fact is about its parameters.
  const clang::FunctionDecl *function = nullptr;
  /// The address of each parameter's value.
  llvm::ArrayRef<NodeId> parameters;
  /// The address of the object, if there is one.
  std::optional<NodeId> object;
  clang::QualType objectType;
};

/// Fails if the fact names what is not there.
llvm::Expected<NodeId> applyFact(FunctionLowering &lowering, const FactSubject &subject,
                                 const frontend::LibraryRow &row);

} // namespace indexlint::lower
