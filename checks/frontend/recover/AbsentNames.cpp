#include "checks/frontend/recover/AbsentNames.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/xxhash.h"

namespace indexlint::frontend {
namespace {

using clang::Sema;
namespace tok = clang::tok;

bool isInHome(const clang::Decl &declaration) {
  const auto *scope = llvm::dyn_cast<clang::NamespaceDecl>(declaration.getDeclContext());
  return scope != nullptr && scope->getName() == "__indexlint";
}

bool isAbsentClass(const clang::DeclContext *scope) {
  const auto *record = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(scope);
  return record != nullptr && isInHome(*record) && record->getName() == "Absent";
}

} // namespace

bool isAbsentType(clang::QualType type) {
  return !type.isNull() && isAbsentClass(type->getAsCXXRecordDecl());
}

bool isAbsentValue(const clang::Decl &declaration) {
  return llvm::isa<clang::VarDecl>(declaration) && declaration.isImplicit() &&
         isInHome(declaration);
}

clang::NamedDecl *AbsentNames::memberOf(clang::DeclContext &scope, llvm::StringRef name) {
  return scope.lookup(&sema.Context.Idents.get(name)).front();
}

clang::NamespaceDecl &AbsentNames::home() {
  if (builtIn == nullptr)
    builtIn = llvm::cast<clang::NamespaceDecl>(
        memberOf(*sema.Context.getTranslationUnitDecl(), "__indexlint"));
  return *builtIn;
}

clang::QualType AbsentNames::instanceOf(llvm::StringRef templateName, uint64_t number) {
  clang::ASTContext &context = sema.Context;
  auto *generic = llvm::cast<clang::ClassTemplateDecl>(memberOf(home(), templateName));
  const clang::SourceLocation place = generic->getLocation();
  clang::TemplateArgumentListInfo arguments(place, place);
  arguments.addArgument(sema.getTrivialTemplateArgumentLoc(
      {context, llvm::APSInt::getUnsigned(number), context.UnsignedLongTy}, {}, place));
  const clang::QualType type =
      sema.CheckTemplateIdType(clang::ElaboratedTypeKeyword::None, clang::TemplateName(generic),
                               place, arguments, nullptr, /*ForNestedNameSpecifier=*/false);
  sema.isCompleteType(place, type);
  return type;
}

clang::NamedDecl *AbsentNames::declare(const clang::IdentifierInfo &name, NameRole role) {
  const std::pair key(&name, static_cast<unsigned>(role));
  if (clang::NamedDecl *known = declared.lookup(key))
    return known;
  clang::ASTContext &context = sema.Context;
  const clang::SourceLocation place = home().getLocation();
  const clang::QualType type =
      instanceOf(role == NameRole::BaseClass ? "AbsentBase" : "Absent",
                 role == NameRole::Value ? 0 : llvm::xxh3_64bits(name.getName()));
  clang::TypeSourceInfo *written = context.getTrivialTypeSourceInfo(type, place);
  clang::NamedDecl *made = nullptr;
  if (role == NameRole::Value) {
    made = clang::VarDecl::Create(context, &home(), place, place, &name, type, written,
                                  clang::SC_Extern);
    made->addAttr(clang::CUDADeviceAttr::CreateImplicit(context));
  } else {
    made = clang::TypedefDecl::Create(context, &home(), place, place, &name, written);
  }
  made->setImplicit();
  return declared[key] = made;
}

bool AbsentNames::supply(clang::LookupResult &lookup, const clang::DeclContext *scope) {
  const clang::IdentifierInfo *name = lookup.getLookupName().getAsIdentifierInfo();
  const Sema::LookupNameKind kind = lookup.getLookupKind();
  const std::optional<size_t> at = tokens.positionOf(lookup.getNameLoc());
  if (name == nullptr || lookup.getResultKind() != clang::LookupResultKind::NotFound ||
      lookup.isForRedeclaration() || !at || tokens[*at].getIdentifierInfo() != name ||
      !llvm::is_contained({Sema::LookupOrdinaryName, Sema::LookupMemberName, Sema::LookupTagName,
                           Sema::LookupNestedNameSpecifierName},
                          kind))
    return false;
  const bool isMember =
      tokens[*at - 1].isOneOf(tok::period, tok::arrow) ||
      (tokens[*at - 1].is(tok::kw_template) && tokens[*at - 2].isOneOf(tok::period, tok::arrow));
  const bool isTemplate = tokens.skipTemplateArguments(*at + 1).has_value();
  const NameRole role =
      roleOf(tokens, *at, sema.CurContext->isFunctionOrMethod() || sema.inTemplateInstantiation());
  // Where C++ goes on to look elsewhere, or the code asks whether the name exists, it must not.
  if (!isAbsentClass(scope) &&
      (sema.isSFINAEContext() || (kind == Sema::LookupTagName && role != NameRole::BaseClass) ||
       (isMember && (scope == nullptr) != (kind == Sema::LookupNestedNameSpecifierName) &&
        role == NameRole::Value) ||
       (isMember && scope != nullptr && kind == Sema::LookupNestedNameSpecifierName) ||
       (scope == nullptr && role == NameRole::Value && tokens[*at + 1].is(tok::l_paren))))
    return false;
  if (kind == Sema::LookupNestedNameSpecifierName && role == NameRole::Value)
    return false;
  clang::NamedDecl *found = nullptr;
  if (lookup.isTemplateNameLookup()) {
    if (!isTemplate)
      return false;
    found = memberOf(*llvm::cast<clang::CXXRecordDecl>(memberOf(home(), "AbsentTemplates")),
                     role == NameRole::Value ? "value" : "type");
  } else {
    found = declare(*name, role);
  }
  if (!isAbsentClass(scope))
    report(lookup.getNameLoc(), "'" + name->getName() + "' is not declared");
  lookup.addDecl(found, clang::AS_public);
  lookup.resolveKind();
  return true;
}

bool AbsentNames::isAbsentTemplate(clang::TemplateName name) const {
  const clang::TemplateDecl *generic = name.isNull() ? nullptr : name.getAsTemplateDecl();
  const auto *owner = generic != nullptr
                          ? llvm::dyn_cast<clang::CXXRecordDecl>(generic->getDeclContext())
                          : nullptr;
  return owner != nullptr && isInHome(*owner) && owner->getName() == "AbsentTemplates";
}

clang::QualType AbsentNames::typeAt(const clang::IdentifierInfo &name,
                                    clang::SourceLocation place) {
  const std::optional<size_t> at = tokens.positionOf(place);
  const bool isBase = at && roleOf(tokens, *at, false) == NameRole::BaseClass;
  return llvm::cast<clang::TypedefDecl>(
             declare(name, isBase ? NameRole::BaseClass : NameRole::Type))
      ->getUnderlyingType();
}

clang::Expr *AbsentNames::value(const clang::IdentifierInfo &name, clang::SourceLocation place) {
  auto *variable = llvm::cast<clang::VarDecl>(declare(name, NameRole::Value));
  return sema.BuildDeclRefExpr(variable, variable->getType(), clang::VK_LValue, place);
}

} // namespace indexlint::frontend
