#pragma once

#include "checks/frontend/build/Compilation.h"

#include "clang/Basic/SourceLocation.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class Decl;
class FunctionDecl;
} // namespace clang

namespace indexlint::runtime {

struct CompileError {
  clang::SourceLocation location;
  std::string message;
};

/// The device side of a parsed file.
struct DeviceUnit {
  clang::CompilerInstance *compiler = nullptr;
  /// The functions and variables to generate code from, template instantiations included.
  std::vector<clang::Decl *> definitions;
  /// If set, is given each definition that is loaded later from a precompiled header.
  mutable std::function<void(clang::Decl *)> onDefinition;
  std::vector<CompileError> errors;
  /// The `#` of each `#include` that names a header of the user's, found or not.
  std::vector<clang::SourceLocation> userIncludes;

  llvm::Expected<clang::FunctionDecl *> findKernel(llvm::StringRef linkName) const;
  const CompileError *firstErrorIn(const clang::Decl &declaration) const;
  bool hasErrorsIn(const clang::Decl &declaration) const;
};

/// The unit lives only during the call of `use`.
llvm::Error parseDeviceUnit(const frontend::Compilation &compilation,
                            llvm::function_ref<void(const DeviceUnit &)> use);

} // namespace indexlint::runtime
