#include "checks/frontend/recover/MadeUpArguments.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

namespace indexlint::frontend {
namespace {

bool mentions(llvm::StringRef name, std::initializer_list<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return name.contains_insensitive(word); });
}

clang::QualType typeNamed(clang::ASTContext &context, llvm::StringRef name) {
  for (const clang::NamedDecl *found :
       context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)))
    if (const auto *type = llvm::dyn_cast<clang::TypeDecl>(found))
      return context.getTypeDeclType(type);
  return context.FloatTy;
}

clang::QualType typeFor(clang::ASTContext &context, llvm::StringRef name, unsigned attempt) {
  if (mentions(name, {"index", "idx", "idtype", "id_t", "int", "size", "offset", "count"}))
    return context.IntTy;
  // Much code is for 16-bit floats alone.
  return attempt % 2 == 0 ? clang::QualType(context.FloatTy) : typeNamed(context, "__half");
}

/// A function that is only declared, and takes on whatever type is wanted of it.
clang::Expr *anyFunction(clang::Sema &sema, clang::SourceLocation place) {
  clang::LookupResult found(sema, &sema.Context.Idents.get("__indexlint_any_function"), place,
                            clang::Sema::LookupOrdinaryName);
  sema.LookupQualifiedName(found, sema.Context.getTranslationUnitDecl());
  return sema.BuildDeclarationNameExpr({}, found, /*NeedsADL=*/false).get();
}

int64_t numberFor(llvm::StringRef name, unsigned attempt) {
  constexpr std::array<int64_t, kAttemptsAtArguments / 2> kLarge{128, 256, 1024};
  constexpr std::array<int64_t, kAttemptsAtArguments / 2> kSmall{4, 8, 1};
  const bool isLarge = mentions(name, {"thread", "block", "dim", "hidden", "size"}) &&
                       !mentions(name, {"per", "vec", "pack", "warp", "elem"});
  return (isLarge ? kLarge : kSmall)[attempt / 2];
}

} // namespace

std::optional<MadeUpArguments> makeUpArguments(clang::Sema &sema,
                                               const clang::TemplateParameterList &parameters,
                                               llvm::ArrayRef<clang::TemplateArgumentLoc> known,
                                               unsigned attempt, clang::SourceLocation place) {
  clang::ASTContext &context = sema.Context;
  MadeUpArguments made{{place, place}};
  const auto add = [&](const clang::TemplateArgument &argument, Guess guess) {
    made.list.addArgument(sema.getTrivialTemplateArgumentLoc(argument, {}, place));
    made.guess = std::max(made.guess, guess);
  };
  for (const auto [position, parameter] : llvm::enumerate(parameters)) {
    const auto *type = llvm::dyn_cast<clang::TemplateTypeParmDecl>(parameter);
    const auto *value = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
    if (position < known.size() && !known[position].getArgument().isNull() &&
        (known[position].getArgument().getKind() == clang::TemplateArgument::Type) ==
            (type != nullptr)) {
      made.list.addArgument(known[position]);
    } else if (position >= std::max<size_t>(parameters.getMinRequiredArguments(), known.size()) &&
               std::all_of(parameters.begin() + position, parameters.end(), [](auto *later) {
                 const auto *laterType = llvm::dyn_cast<clang::TemplateTypeParmDecl>(later);
                 const auto *laterValue = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(later);
                 return later->isTemplateParameterPack() ||
                        (laterType != nullptr && laterType->hasDefaultArgument()) ||
                        (laterValue != nullptr && laterValue->hasDefaultArgument());
               })) {
      break;
    } else if (type != nullptr) {
      add(typeFor(context, parameter->getName(), attempt), Guess::Types);
    } else if (value == nullptr) {
      return std::nullopt;
    } else if (const clang::EnumDecl *choices = value->getType()->getAsEnumDecl();
               choices != nullptr && !choices->enumerators().empty()) {
      add({context, choices->enumerator_begin()->getInitVal(), value->getType()}, Guess::Types);
    } else if (value->getType()->isFunctionPointerType()) {
      clang::Expr *function = anyFunction(sema, place);
      made.list.addArgument({{function, /*IsCanonical=*/false}, function});
      made.guess = std::max(made.guess, Guess::Types);
    } else if (value->getType()->isBooleanType()) {
      add({context, context.MakeIntValue(attempt / 2 % 2, context.BoolTy), context.BoolTy},
          Guess::Types);
    } else {
      add({context, context.MakeIntValue(numberFor(parameter->getName(), attempt), context.IntTy),
           context.IntTy},
          Guess::Numbers);
    }
  }
  return made;
}

} // namespace indexlint::frontend
