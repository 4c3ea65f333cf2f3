#include "checks/lower/Synthesis.h"

#include "checks/frontend/parse/Models.h"

#include "clang/Sema/Initialization.h"
#include "clang/Sema/Lookup.h"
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

clang::DeclContextLookupResult modelsOf(clang::ASTContext &context, llvm::StringRef className,
                                        llvm::StringRef name) {
  const clang::DeclContext *scope = context.getTranslationUnitDecl();
  for (const llvm::StringRef inner : {frontend::kModelNamespace, className}) {
    if (inner.empty())
      continue;
    const clang::DeclContextLookupResult found = scope->lookup(&context.Idents.get(inner));
    const auto *space = found.find_first<clang::NamespaceBaseDecl>();
    if (space == nullptr)
      return {};
    scope = space->getNamespace();
  }
  return scope->lookup(&context.Idents.get(name));
}

} // namespace

clang::ASTContext &Synthesis::context() const { return sema.getASTContext(); }

const clang::Expr *Synthesis::construction(clang::QualType type,
                                           llvm::ArrayRef<const clang::Expr *> arguments,
                                           clang::SourceLocation place) {
  return attempt(sema, arguments,
                 [&](Arguments &given) { return initialised(sema, type, given, place); });
}

bool Synthesis::hasModel(llvm::StringRef className, llvm::StringRef name) const {
  return modelsOf(context(), className, name).find_first<clang::FunctionTemplateDecl>() != nullptr;
}

const clang::CallExpr *Synthesis::modelCall(llvm::StringRef className, llvm::StringRef name,
                                            llvm::ArrayRef<const clang::Expr *> arguments,
                                            clang::SourceLocation place) {
  if (!hasModel(className, name))
    return nullptr;
  clang::LookupResult overloads(sema, &context().Idents.get(name), place,
                                clang::Sema::LookupOrdinaryName);
  for (clang::NamedDecl *each : modelsOf(context(), className, name))
    overloads.addDecl(each);
  overloads.resolveKind();
  const clang::Expr *built = attempt(sema, arguments, [&](Arguments &given) {
    return sema.BuildCallExpr(
        nullptr, sema.BuildDeclarationNameExpr({}, overloads, /*NeedsADL=*/false).get(), place,
        given, place);
  });
  const auto *called =
      built != nullptr ? llvm::dyn_cast<clang::CallExpr>(built->IgnoreImplicit()) : nullptr;
  return called != nullptr && !called->getDirectCallee()->isInvalidDecl() ? called : nullptr;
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
