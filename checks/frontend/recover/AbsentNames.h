#pragma once

#include "checks/frontend/recover/NameRole.h"

#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <functional>

namespace clang {
class Expr;
class LookupResult;
class NamespaceDecl;
class Sema;
class TemplateName;
} // namespace clang

namespace indexlint::frontend {

/// Declares each name that the project uses and nothing declares, as if a header had been found
/// that made it a type or a value of which nothing is known.
class AbsentNames {
public:
  using Reporter = std::function<void(clang::SourceLocation, const llvm::Twine &message)>;

  AbsentNames(clang::Sema &sema, const TokenStream &tokens, Reporter report)
      : sema(sema), tokens(tokens), report(std::move(report)) {}

  /// Adds a declaration to a lookup that has found nothing. `scope` is null unless it is qualified.
  bool supply(clang::LookupResult &lookup, const clang::DeclContext *scope);

  /// Whether it stands for an absent template, whose arguments are then to be ignored.
  bool isAbsentTemplate(clang::TemplateName name) const;
  clang::QualType typeAt(const clang::IdentifierInfo &name, clang::SourceLocation place);
  clang::Expr *value(const clang::IdentifierInfo &name, clang::SourceLocation place);

  clang::Sema &sema;
  const TokenStream &tokens;
  const Reporter report;

private:
  clang::NamespaceDecl &home();
  clang::NamedDecl *memberOf(clang::DeclContext &scope, llvm::StringRef name);
  clang::QualType instanceOf(llvm::StringRef templateName, uint64_t number);
  clang::NamedDecl *declare(const clang::IdentifierInfo &name, NameRole role);

  clang::NamespaceDecl *builtIn = nullptr;
  llvm::DenseMap<std::pair<const clang::IdentifierInfo *, unsigned>, clang::NamedDecl *> declared;
};

/// Whether it is the type of an absent value, or one that an absent name stands for.
bool isAbsentType(clang::QualType type);
/// Whether it is the variable that an absent name stands for.
bool isAbsentValue(const clang::Decl &declaration);

} // namespace indexlint::frontend
