#pragma once

#include "clang/AST/Decl.h"

namespace indexlint::frontend {

/// See `headers/dialect/__indexlint_model.h`.
inline constexpr llvm::StringRef kModelNamespace = "__indexlint_model";

/// Empty outside all namespaces.
inline llvm::StringRef outermostNamespace(const clang::Decl &declaration) {
  llvm::StringRef name;
  for (const clang::DeclContext *scope = declaration.getDeclContext(); scope != nullptr;
       scope = scope->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
      name = space->getName();
  return name;
}

inline bool isModel(const clang::Decl &declaration) {
  return outermostNamespace(declaration) == kModelNamespace;
}

} // namespace indexlint::frontend
