#include "checks/frontend/recover/CallRecovery.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"

namespace indexlint::frontend {
namespace {

using clang::Expr;
using clang::QualType;

bool isAbsent(const Expr *value) { return isAbsentType(value->getType()); }

void collectSoundParts(clang::Stmt *whole, CallRecovery::Arguments &parts) {
  auto *value = llvm::dyn_cast_or_null<Expr>(whole);
  if (value == nullptr)
    return;
  if (!value->containsErrors() && !value->getType().isNull() && !value->hasPlaceholderType() &&
      !llvm::isa<clang::InitListExpr, clang::DesignatedInitExpr>(value))
    parts.push_back(value);
  else
    for (clang::Stmt *child : value->children())
      collectSoundParts(child, parts);
}

llvm::SmallVector<clang::NamedDecl *> candidatesOf(Expr &callee, size_t argumentCount) {
  llvm::SmallVector<clang::NamedDecl *> all;
  if (const auto *overloads = llvm::dyn_cast<clang::OverloadExpr>(callee.IgnoreParens()))
    for (clang::NamedDecl *each : overloads->decls())
      all.push_back(each->getUnderlyingDecl());
  else if (auto *named =
               llvm::dyn_cast_or_null<clang::NamedDecl>(callee.getReferencedDeclOfCallee()))
    all.push_back(named);
  llvm::erase_if(all, [&](const clang::NamedDecl *each) {
    const clang::FunctionDecl *function = each->getAsFunction();
    return function == nullptr || function->isInvalidDecl() ||
           argumentCount < function->getMinRequiredArguments() ||
           (argumentCount > function->getNumParams() && !function->isVariadic());
  });
  return all;
}

/// The plain deductions: of `T` from an argument for `const T &`, `T *` and their like.
void deduce(QualType pattern, QualType given, std::vector<clang::TemplateArgumentLoc> &known,
            clang::Sema &sema, clang::SourceLocation place) {
  pattern = pattern.getNonReferenceType();
  if (given->isArrayType())
    given = sema.Context.getArrayDecayedType(given);
  for (; pattern->isPointerType() && given->isPointerType(); given = given->getPointeeType())
    pattern = pattern->getPointeeType();
  const auto *parameter = pattern->getAs<clang::TemplateTypeParmType>();
  if (parameter != nullptr && parameter->getIndex() < known.size() && !given->isVoidType() &&
      !given->isPlaceholderType() && known[parameter->getIndex()].getArgument().isNull())
    known[parameter->getIndex()] =
        sema.getTrivialTemplateArgumentLoc(given.getUnqualifiedType(), {}, place);
}

} // namespace

Expr *CallRecovery::attempt(Builder build, Expr *callee, Arguments arguments) {
  const clang::Sema::SFINAETrap trap(sema, /*WithAccessChecking=*/true);
  const clang::ExprResult result = build(callee, arguments);
  return result.isUsable() && !trap.hasErrorOccurred() && !result.get()->containsErrors()
             ? result.get()
             : nullptr;
}

Expr *CallRecovery::absentCall(Expr *callee, const Arguments &arguments,
                               clang::SourceLocation end) {
  const auto invoke = [&](Expr *function, Arguments &given) {
    return sema.BuildCallExpr(nullptr, function, callee->getEndLoc(), given, end);
  };
  Arguments parts;
  for (Expr *argument : arguments)
    collectSoundParts(argument, parts);
  // What is given a lambda is taken to call it, as a dispatch macro does.
  for (Expr *&part : parts)
    if (const auto *lambda = llvm::dyn_cast<clang::LambdaExpr>(part->IgnoreUnlessSpelledInSource());
        lambda != nullptr &&
        (lambda->isGenericLambda() || lambda->getCallOperator()->param_empty()))
      if (Expr *called = attempt(invoke, part,
                                 Arguments(lambda->getCallOperator()->getNumParams(),
                                           valueOfParts({}, part->getSourceRange()))))
        part = called;
  for (Expr *&part : parts)
    if (part->getType()->isVoidType())
      part = sema.CreateBuiltinBinOp(part->getEndLoc(), clang::BO_Comma, part,
                                     sema.ActOnIntegerConstant(part->getEndLoc(), 0).get())
                 .get();
  llvm::erase_if(parts,
                 [](const Expr *part) { return part == nullptr || part->refersToBitField(); });
  Expr *called = attempt(invoke, callee, parts);
  return called != nullptr ? called : callee;
}

Expr *CallRecovery::valueOfParts(llvm::ArrayRef<Expr *> wholes, clang::SourceRange range) {
  return absentCall(names.value(sema.Context.Idents.get("$"), range.getBegin()), Arguments(wholes),
                    range.getEnd());
}

void CallRecovery::replaceBroken(Arguments &arguments) {
  for (Expr *&argument : arguments)
    if (argument->containsErrors())
      argument = valueOfParts(argument, argument->getSourceRange());
}

Expr *CallRecovery::converted(Expr *argument, QualType wanted) {
  clang::ASTContext &context = sema.Context;
  const clang::SourceLocation place = argument->getBeginLoc();
  const auto cast = [&](QualType type, Expr *value) {
    return attempt(
        [&](Expr *given, Arguments &) {
          return sema.BuildCStyleCastExpr(place, context.getTrivialTypeSourceInfo(type, place),
                                          place, given);
        },
        value, {});
  };
  const QualType plain = wanted.getNonReferenceType();
  if (!isAbsent(argument) &&
      sema.CanPerformCopyInitialization(
          clang::InitializedEntity::InitializeParameter(context, wanted, false), argument))
    return argument;
  if (plain->isScalarType() && (plain == wanted || plain.isConstQualified()))
    if (Expr *result = cast(plain.getUnqualifiedType(), argument))
      return result;
  if (isAbsent(argument) &&
      sema.CanPerformCopyInitialization(
          clang::InitializedEntity::InitializeParameter(context, wanted, false), argument))
    return argument;
  Expr *pointer =
      cast(context.getPointerType(plain),
           isAbsent(argument) ? argument : valueOfParts(argument, argument->getSourceRange()));
  const clang::ExprResult target =
      pointer != nullptr ? sema.CreateBuiltinUnaryOp(place, clang::UO_Deref, pointer) : argument;
  return target.isUsable() ? target.get() : argument;
}

CallRecovery::Arguments CallRecovery::fitted(Arguments arguments,
                                             const clang::FunctionDecl &callee) {
  for (auto [argument, parameter] : llvm::zip(arguments, callee.parameters()))
    if (!parameter->getType()->isDependentType())
      argument = converted(argument, parameter->getType());
  return arguments;
}

clang::FunctionDecl *CallRecovery::specialise(clang::FunctionTemplateDecl &generic,
                                              const clang::OverloadExpr &named,
                                              const Arguments &arguments) {
  const clang::SourceLocation place = named.getNameLoc();
  std::vector<clang::TemplateArgumentLoc> known = named.template_arguments();
  known.resize(generic.getTemplateParameters()->size());
  const auto parameters = generic.getTemplatedDecl()->parameters();
  for (const auto [argument, parameter] : llvm::zip(arguments, parameters))
    if (!isAbsent(argument))
      deduce(parameter->getType(), argument->getType(), known, sema, place);
  while (!known.empty() && known.back().getArgument().isNull())
    known.pop_back();
  std::optional<MadeUpArguments> made =
      makeUpArguments(sema, *generic.getTemplateParameters(), known, 0, place);
  clang::FunctionDecl *instance = nullptr;
  clang::sema::TemplateDeductionInfo failure(place);
  if (!made || sema.DeduceTemplateArguments(&generic, &made->list, instance, failure) !=
                   clang::TemplateDeductionResult::Success)
    return nullptr;
  if (made->guess != Guess::None && !instance->isReferenced())
    guesses[instance->getCanonicalDecl()] = made->guess;
  return instance;
}

Expr *CallRecovery::withFittedArguments(Expr *callee, const Arguments &arguments, bool isLaunch,
                                        Builder build) {
  const auto candidates = candidatesOf(*callee, arguments.size());
  const bool isLibrary = llvm::all_of(candidates, [&](const clang::NamedDecl *each) {
    return sema.getSourceManager().isInSystemHeader(each->getLocation());
  });
  // `min(size, 256)` and its kin want numbers of one type.
  if (isLibrary && llvm::all_of(arguments, [](const Expr *each) {
        return isAbsent(each) || each->getType()->isArithmeticType();
      })) {
    const auto *typed = llvm::find_if_not(arguments, isAbsent);
    const QualType common =
        typed != arguments.end() ? (*typed)->getType().getUnqualifiedType() : sema.Context.LongTy;
    Arguments numbers = arguments;
    for (Expr *&number : numbers)
      number = converted(number, common);
    return attempt(build, callee, numbers);
  }
  // Of several functions none is known to be meant, but any kernel is better than none.
  if (candidates.size() > 1 && !isLaunch)
    return nullptr;
  for (clang::NamedDecl *candidate : candidates) {
    const auto *named = llvm::dyn_cast<clang::UnresolvedLookupExpr>(callee->IgnoreParens());
    auto *generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(candidate);
    if (Expr *called = attempt(build, callee, fitted(arguments, *candidate->getAsFunction())))
      return called;
    if (clang::FunctionDecl *instance = generic != nullptr && named != nullptr && !isLibrary
                                            ? specialise(*generic, *named, arguments)
                                            : nullptr)
      if (Expr *called = attempt(build,
                                 sema.BuildDeclRefExpr(instance, instance->getType(),
                                                       clang::VK_LValue, named->getNameLoc()),
                                 fitted(arguments, *instance)))
        return called;
  }
  return nullptr;
}

clang::ExprResult CallRecovery::call(Expr *callee, Arguments arguments, bool isLaunch,
                                     clang::SourceLocation end, Builder build) {
  replaceBroken(arguments);
  if (callee->containsErrors() && !isLaunch)
    callee = valueOfParts(callee, callee->getSourceRange());
  const bool isDependent =
      callee->isTypeDependent() || Expr::hasAnyTypeDependentArguments(arguments);
  if (isAbsent(callee) && !isLaunch && !isDependent)
    return absentCall(callee, arguments, end);
  if (Expr *called = attempt(build, callee, arguments))
    return called;
  if (Expr *called =
          isDependent ? nullptr : withFittedArguments(callee, arguments, isLaunch, build))
    return called;
  if (isLaunch || isDependent) {
    const clang::ExprResult failed = build(callee, arguments);
    return failed.isUsable() ? failed : sema.CreateRecoveryExpr(callee->getBeginLoc(), end, {});
  }
  const auto *named = llvm::dyn_cast<clang::OverloadExpr>(callee->IgnoreParens());
  const auto *declared =
      llvm::dyn_cast_or_null<clang::NamedDecl>(callee->getReferencedDeclOfCallee());
  const clang::IdentifierInfo *name = named != nullptr      ? named->getName().getAsIdentifierInfo()
                                      : declared != nullptr ? declared->getIdentifier()
                                                            : nullptr;
  if (name == nullptr)
    name = &sema.Context.Idents.get("$");
  if (named != nullptr && named->getNumDecls() == 0)
    names.report(callee->getExprLoc(), "'" + name->getName() + "' is not declared");
  else
    names.report(callee->getExprLoc(),
                 "no declaration of '" + name->getName() + "' fits this call");
  // A method may change its object.
  if (auto *method = llvm::dyn_cast<clang::MemberExpr>(callee->IgnoreParens()))
    arguments.push_back(method->getBase());
  else if (auto *methods = llvm::dyn_cast_or_null<clang::UnresolvedMemberExpr>(named);
           methods != nullptr && !methods->isImplicitAccess())
    arguments.push_back(const_cast<Expr *>(methods->getBase()));
  return absentCall(names.value(*name, callee->getBeginLoc()), arguments, end);
}

clang::ExprResult CallRecovery::configuration(Arguments arguments, clang::SourceLocation end,
                                              Builder build) {
  replaceBroken(arguments);
  // The stream is the likeliest to be of an absent type, and matters least.
  for (size_t kept = arguments.size(); kept > 0; --kept) {
    if (Expr *configured = attempt(build, nullptr, arguments))
      return configured;
    arguments[kept - 1] =
        valueOfParts(arguments[kept - 1], {arguments[kept - 1]->getBeginLoc(), end});
  }
  return build(nullptr, arguments);
}

} // namespace indexlint::frontend
