#pragma once

#include "checks/frontend/recover/AbsentNames.h"
#include "checks/frontend/recover/MadeUpArguments.h"

#include "clang/Sema/Ownership.h"

namespace clang {
class FunctionDecl;
class FunctionTemplateDecl;
class OverloadExpr;
} // namespace clang

namespace indexlint::frontend {

/// Makes something of every call, since one that fails would cost a whole instantiation, or a
/// launch. Absent arguments get the types that the callee wants; failing that, the callee is taken
/// to be absent itself.
class CallRecovery {
public:
  using Arguments = llvm::SmallVector<clang::Expr *>;
  using Builder = llvm::function_ref<clang::ExprResult(clang::Expr *callee, Arguments &)>;

  CallRecovery(AbsentNames &names, Guesses &guesses)
      : names(names), sema(names.sema), guesses(guesses) {}

  clang::ExprResult call(clang::Expr *callee, Arguments arguments, bool isLaunch,
                         clang::SourceLocation end, Builder build);
  /// What stands between the chevrons.
  clang::ExprResult configuration(Arguments arguments, clang::SourceLocation end, Builder build);
  /// An absent value that is made from the sound parts of these.
  clang::Expr *valueOfParts(llvm::ArrayRef<clang::Expr *> wholes, clang::SourceRange range);
  /// If it cannot be converted, an absent value of that type.
  clang::Expr *converted(clang::Expr *argument, clang::QualType wanted);

private:
  clang::Expr *attempt(Builder build, clang::Expr *callee, Arguments arguments);
  void replaceBroken(Arguments &arguments);
  Arguments fitted(Arguments arguments, const clang::FunctionDecl &callee);
  clang::Expr *withFittedArguments(clang::Expr *callee, const Arguments &arguments, bool isLaunch,
                                   Builder build);
  clang::FunctionDecl *specialise(clang::FunctionTemplateDecl &generic,
                                  const clang::OverloadExpr &named, const Arguments &arguments);
  clang::Expr *absentCall(clang::Expr *callee, const Arguments &arguments,
                          clang::SourceLocation end);

  AbsentNames &names;
  clang::Sema &sema;
  Guesses &guesses;
};

} // namespace indexlint::frontend
