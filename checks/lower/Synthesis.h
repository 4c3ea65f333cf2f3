#pragma once

#include "clang/AST/Expr.h"

namespace clang {
class Sema;
} // namespace clang

namespace indexlint::lower {

/// The libraries' bodies are not parsed, so what they would do with the user's types is worked out
/// here: overloads are resolved, and templates instantiated. Each gives null if it does not
/// compile.
class Synthesis {
public:
  explicit Synthesis(clang::Sema &sema) : sema(sema) {}

  clang::ASTContext &context() const;
  /// `Type(arguments...)`
  const clang::Expr *construction(clang::QualType type,
                                  llvm::ArrayRef<const clang::Expr *> arguments,
                                  clang::SourceLocation place);
  /// `function(arguments...)`, converted to `result` unless that is null or void.
  const clang::Expr *call(const clang::Expr &function,
                          llvm::ArrayRef<const clang::Expr *> arguments, clang::QualType result,
                          clang::SourceLocation place);

  /// A call of the model of that name, in the namespace for that class unless that is empty.
  const clang::CallExpr *modelCall(llvm::StringRef className, llvm::StringRef name,
                                   llvm::ArrayRef<const clang::Expr *> arguments,
                                   clang::SourceLocation place);
  bool hasModel(llvm::StringRef className, llvm::StringRef name) const;

private:
  clang::Sema &sema;
};

} // namespace indexlint::lower
