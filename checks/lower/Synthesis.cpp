#include "checks/lower/Synthesis.h"

#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"

namespace indexlint::lower {
namespace {

using Arguments = llvm::SmallVector<clang::Expr *>;

const clang::Expr *attempt(clang::Sema &sema, llvm::ArrayRef<const clang::Expr *> given,
                           llvm::function_ref<clang::ExprResult(Arguments &)> build) {
  Arguments arguments;
  for (const clang::Expr *argument : given)
    arguments.push_back(const_cast<clang::Expr *>(argument));
  // Whatever goes wrong is no fault of the user's.
  clang::DiagnosticsEngine &diagnostics = sema.getDiagnostics();
  const bool wasQuiet = diagnostics.getSuppressAllDiagnostics();
  diagnostics.setSuppressAllDiagnostics(true);
  const clang::DiagnosticErrorTrap trap(diagnostics);
  const clang::ExprResult result = build(arguments);
  sema.DiscardCleanupsInEvaluationContext();
  sema.PerformPendingInstantiations();
  sema.DefineUsedVTables();
  sema.PerformPendingInstantiations();
  diagnostics.setSuppressAllDiagnostics(wasQuiet);
  return result.isUsable() && !trap.hasErrorOccurred() && !result.get()->containsErrors()
             ? result.get()
             : nullptr;
}

clang::ExprResult initialised(clang::Sema &sema, clang::QualType type, Arguments &arguments,
                              clang::SourceLocation place) {
  const auto entity = clang::InitializedEntity::InitializeTemporary(type);
  const auto kind = arguments.empty()
                        ? clang::InitializationKind::CreateValue(place, place, place)
                        : clang::InitializationKind::CreateDirect(place, place, place);
  return clang::InitializationSequence(sema, entity, kind, arguments)
      .Perform(sema, entity, kind, arguments);
}

} // namespace

clang::ASTContext &Synthesis::context() const { return sema.getASTContext(); }

const clang::Expr *Synthesis::construction(clang::QualType type,
                                           llvm::ArrayRef<const clang::Expr *> arguments,
                                           clang::SourceLocation place) {
  return attempt(sema, arguments,
                 [&](Arguments &given) { return initialised(sema, type, given, place); });
}

const clang::Expr *Synthesis::call(const clang::Expr &function,
                                   llvm::ArrayRef<const clang::Expr *> arguments,
                                   clang::QualType result, clang::SourceLocation place) {
  return attempt(sema, arguments, [&](Arguments &given) {
    const clang::ExprResult called =
        sema.BuildCallExpr(nullptr, const_cast<clang::Expr *>(&function), place, given, place);
    if (!called.isUsable() || result.isNull() || result->isVoidType())
      return called;
    Arguments returned{called.get()};
    return initialised(sema, result, returned, place);
  });
}

} // namespace indexlint::lower
