#include "checks/frontend/recover/Hooks.h"

#include "clang/Sema/Sema.h"

namespace indexlint::frontend {

// NOLINTNEXTLINE(google-build-using-namespace): the hooks repeat signatures of Clang's.
using namespace clang;

// NOLINTBEGIN(misc-use-internal-linkage, readability-function-size): Clang calls these.

// An assertion that fails in an instance would cost its whole class or function. It stays an error.
INDEXLINT_HOOK("_ZN5clang4Sema28BuildStaticAssertDeclarationENS_14SourceLocationEPNS_4ExprES3_S1_b",
               Decl *, assertion, Sema *sema, SourceLocation place, Expr *test, Expr *message,
               SourceLocation close, bool hasFailed) {
  Decl *made = original::assertion(sema, place, test, message, close, hasFailed);
  const auto *checked = llvm::dyn_cast_or_null<StaticAssertDecl>(made);
  return checked != nullptr && checked->isFailed()
             ? StaticAssertDecl::Create(sema->Context, sema->CurContext, place, test, message,
                                        close, /*Failed=*/false)
             : made;
}

// So would a local declaration that cannot be instantiated.
INDEXLINT_HOOK(
    "_ZN5clang4Sema9SubstDeclEPNS_4DeclEPNS_11DeclContextERKNS_30MultiLevelTemplateArgumentListE",
    Decl *, instance, Sema *sema, Decl *pattern, DeclContext *owner,
    const MultiLevelTemplateArgumentList &arguments) {
  Decl *made = original::instance(sema, pattern, owner, arguments);
  const auto *named = llvm::dyn_cast<NamedDecl>(pattern);
  if (made != nullptr || RecoveryHooks::active == nullptr || sema->isSFINAEContext() ||
      !owner->isFunctionOrMethod() || named == nullptr || named->getIdentifier() == nullptr)
    return made;
  const SourceLocation place = pattern->getLocation();
  TypeSourceInfo *type = sema->Context.getTrivialTypeSourceInfo(
      RecoveryHooks::active->names.typeAt(*named->getIdentifier(), place), place);
  if (llvm::isa<TypedefNameDecl>(pattern))
    return TypedefDecl::Create(sema->Context, owner, place, place, named->getIdentifier(), type);
  if (pattern->getKind() == Decl::Var) {
    made = VarDecl::Create(sema->Context, owner, place, place, named->getIdentifier(),
                           type->getType(), type, SC_None);
    made->setInvalidDecl();
  }
  return made;
}

// NOLINTEND(misc-use-internal-linkage, readability-function-size)

} // namespace indexlint::frontend
