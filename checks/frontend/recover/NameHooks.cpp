#include "checks/frontend/recover/Hooks.h"

#include "clang/Sema/Lookup.h"
#include "clang/Sema/ParsedTemplate.h"
#include "clang/Sema/Sema.h"

namespace indexlint::frontend {
namespace {

// NOLINTNEXTLINE(google-build-using-namespace): the hooks repeat signatures of Clang's.
using namespace clang;

bool isAbsentTemplate(Sema::TemplateTy name) {
  return RecoveryHooks::active != nullptr &&
         RecoveryHooks::active->names.isAbsentTemplate(name.get());
}

void dropAbsentArguments(UnqualifiedId &name, SourceLocation &templateKeyword) {
  if (name.getKind() != UnqualifiedIdKind::IK_TemplateId ||
      !isAbsentTemplate(name.TemplateId->Template))
    return;
  const TemplateIdAnnotation &written = *name.TemplateId;
  name.setIdentifier(written.Name, written.TemplateNameLoc);
  templateKeyword = {};
}

TypeResult absentType(Sema &sema, const IdentifierInfo &name, SourceLocation place) {
  const QualType type = RecoveryHooks::active->names.typeAt(name, place);
  return sema.CreateParsedType(type, sema.Context.getTrivialTypeSourceInfo(type, place));
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage, readability-function-size): Clang calls these.

INDEXLINT_HOOK("_ZN5clang4Sema10LookupNameERNS_12LookupResultEPNS_5ScopeEbb", bool, lookUp,
               Sema *sema, LookupResult &lookup, Scope *scope, bool mayMakeBuiltin, bool isNotCxx) {
  return original::lookUp(sema, lookup, scope, mayMakeBuiltin, isNotCxx) ||
         (RecoveryHooks::active != nullptr && RecoveryHooks::active->names.supply(lookup, nullptr));
}

INDEXLINT_HOOK("_ZN5clang4Sema19LookupQualifiedNameERNS_12LookupResultEPNS_11DeclContextEb", bool,
               lookUpIn, Sema *sema, LookupResult &lookup, DeclContext *scope, bool isUnqualified) {
  return original::lookUpIn(sema, lookup, scope, isUnqualified) ||
         (RecoveryHooks::active != nullptr && !isUnqualified &&
          RecoveryHooks::active->names.supply(lookup, scope));
}

INDEXLINT_HOOK(
    "_ZN5clang4Sema19LookupQualifiedNameERNS_12LookupResultEPNS_11DeclContextERNS_12CXXScopeSpecE",
    bool, lookUpAfter, Sema *sema, LookupResult &lookup, DeclContext *scope,
    CXXScopeSpec &qualifier) {
  return original::lookUpAfter(sema, lookup, scope, qualifier) ||
         (RecoveryHooks::active != nullptr && RecoveryHooks::active->names.supply(lookup, scope));
}

INDEXLINT_HOOK("_ZN5clang4Sema16LookupParsedNameERNS_12LookupResultEPNS_5ScopeEPNS_"
               "12CXXScopeSpecENS_8QualTypeEbb",
               bool, lookUpParsed, Sema *sema, LookupResult &lookup, Scope *scope,
               CXXScopeSpec *qualifier, QualType object, bool mayMakeBuiltin, bool isEntering) {
  if (original::lookUpParsed(sema, lookup, scope, qualifier, object, mayMakeBuiltin, isEntering))
    return true;
  if (RecoveryHooks::active == nullptr || (qualifier != nullptr && qualifier->isInvalid()))
    return false;
  if (object.isNull() && (qualifier == nullptr || qualifier->isEmpty()))
    return RecoveryHooks::active->names.supply(lookup, nullptr);
  const DeclContext *searched = object.isNull() ? sema->computeDeclContext(*qualifier, isEntering)
                                                : sema->computeDeclContext(object);
  return searched != nullptr && RecoveryHooks::active->names.supply(lookup, searched);
}

INDEXLINT_HOOK("_ZN5clang4Sema19ActOnTemplateIdTypeEPNS_5ScopeENS_21ElaboratedTypeKeywordENS_"
               "14SourceLocationERNS_12CXXScopeSpecES4_NS_9OpaquePtrINS_12TemplateNameEEEPKNS_"
               "14IdentifierInfoES4_S4_N4llvm15MutableArrayRefINS_22ParsedTemplateArgumentEEES4_"
               "bbNS_23ImplicitTypenameContextE",
               TypeResult, templateType, Sema *sema, Scope *scope, ElaboratedTypeKeyword keyword,
               SourceLocation keywordPlace, CXXScopeSpec &qualifier, SourceLocation templateKeyword,
               Sema::TemplateTy generic, const IdentifierInfo *name, SourceLocation place,
               SourceLocation less, ASTTemplateArgsPtr arguments, SourceLocation greater,
               bool isConstructor, bool isClass, ImplicitTypenameContext context) {
  return isAbsentTemplate(generic)
             ? absentType(*sema, *name, place)
             : original::templateType(sema, scope, keyword, keywordPlace, qualifier,
                                      templateKeyword, generic, name, place, less, arguments,
                                      greater, isConstructor, isClass, context);
}

INDEXLINT_HOOK("_ZN5clang4Sema17ActOnTypenameTypeEPNS_5ScopeENS_14SourceLocationERKNS_"
               "12CXXScopeSpecES3_NS_9OpaquePtrINS_12TemplateNameEEEPKNS_14IdentifierInfoES3_S3_"
               "N4llvm15MutableArrayRefINS_22ParsedTemplateArgumentEEES3_",
               TypeResult, typenameType, Sema *sema, Scope *scope, SourceLocation keyword,
               const CXXScopeSpec &qualifier, SourceLocation templateKeyword,
               Sema::TemplateTy generic, const IdentifierInfo *name, SourceLocation place,
               SourceLocation less, ASTTemplateArgsPtr arguments, SourceLocation greater) {
  return isAbsentTemplate(generic)
             ? absentType(*sema, *name, place)
             : original::typenameType(sema, scope, keyword, qualifier, templateKeyword, generic,
                                      name, place, less, arguments, greater);
}

INDEXLINT_HOOK("_ZN5clang4Sema27ActOnCXXNestedNameSpecifierEPNS_5ScopeERNS_12CXXScopeSpecENS_"
               "14SourceLocationENS_9OpaquePtrINS_12TemplateNameEEES5_S5_"
               "N4llvm15MutableArrayRefINS_22ParsedTemplateArgumentEEES5_S5_b",
               bool, templateScope, Sema *sema, Scope *scope, CXXScopeSpec &qualifier,
               SourceLocation templateKeyword, Sema::TemplateTy generic, SourceLocation place,
               SourceLocation less, ASTTemplateArgsPtr arguments, SourceLocation greater,
               SourceLocation colons, bool isEntering) {
  if (!isAbsentTemplate(generic))
    return original::templateScope(sema, scope, qualifier, templateKeyword, generic, place, less,
                                   arguments, greater, colons, isEntering);
  const TokenStream &tokens = RecoveryHooks::active->names.tokens;
  const QualType type = RecoveryHooks::active->names.typeAt(
      sema->Context.Idents.get(tokens.nameAt(tokens.positionOf(place).value_or(tokens.size()))),
      place);
  qualifier.MakeTrivial(sema->Context, NestedNameSpecifier(type.getTypePtr()),
                        {qualifier.isSet() ? qualifier.getBeginLoc() : place, colons});
  return false;
}

INDEXLINT_HOOK(
    "_ZN5clang4Sema17ActOnIdExpressionEPNS_5ScopeERNS_12CXXScopeSpecENS_14SourceLocationERNS_"
    "13UnqualifiedIdEbbPNS_27CorrectionCandidateCallbackEbPNS_5TokenE",
    ExprResult, namedValue, Sema *sema, Scope *scope, CXXScopeSpec &qualifier,
    SourceLocation templateKeyword, UnqualifiedId &name, bool isCalled, bool isAddressTaken,
    CorrectionCandidateCallback *corrections, bool isInAssembly, Token *keyword) {
  dropAbsentArguments(name, templateKeyword);
  return original::namedValue(sema, scope, qualifier, templateKeyword, name, isCalled,
                              isAddressTaken, corrections, isInAssembly, keyword);
}

INDEXLINT_HOOK("_ZN5clang4Sema21ActOnMemberAccessExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationENS_"
               "3tok9TokenKindERNS_12CXXScopeSpecES5_RNS_13UnqualifiedIdEPNS_4DeclE",
               ExprResult, member, Sema *sema, Scope *scope, Expr *object, SourceLocation place,
               tok::TokenKind access, CXXScopeSpec &qualifier, SourceLocation templateKeyword,
               UnqualifiedId &name, Decl *implementation) {
  dropAbsentArguments(name, templateKeyword);
  if (RecoveryHooks::active != nullptr && !sema->isSFINAEContext() && object->containsErrors())
    object = RecoveryHooks::active->calls.valueOfParts(object, object->getSourceRange());
  return original::member(sema, scope, object, place, access, qualifier, templateKeyword, name,
                          implementation);
}

// NOLINTEND(misc-use-internal-linkage, readability-function-size)

} // namespace indexlint::frontend
