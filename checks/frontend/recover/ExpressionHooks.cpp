#include "checks/frontend/recover/Hooks.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

namespace indexlint::frontend {
namespace {

// NOLINTNEXTLINE(google-build-using-namespace): the hooks repeat signatures of Clang's.
using namespace clang;
using Arguments = CallRecovery::Arguments;

/// Whether a failure here would be an error in the project's code.
bool recovers(const Sema &sema, SourceLocation place) {
  return RecoveryHooks::active != nullptr && !sema.isSFINAEContext() &&
         !sema.getSourceManager().isInSystemHeader(place);
}

/// An expression that fails would otherwise cost its statement, or a whole instantiation.
ExprResult orBroken(ExprResult result, Sema &sema, clang::SourceRange range,
                    ArrayRef<Expr *> parts) {
  return result.isInvalid() && recovers(sema, range.getEnd())
             ? sema.CreateRecoveryExpr(range.getBegin(), range.getEnd(), parts)
             : result;
}

/// nvcc moves a `void *` by bytes.
ExprResult binaryOrBroken(Sema &sema, SourceLocation place, BinaryOperatorKind kind, Expr *left,
                          Expr *right, llvm::function_ref<ExprResult(Expr *, Expr *)> build) {
  const clang::SourceRange range(left->getBeginLoc(), right->getEndLoc());
  const QualType type = left->getType();
  if (!recovers(sema, place) || !type->isVoidPointerType() || right->isTypeDependent() ||
      !right->getType()->isIntegralOrEnumerationType() ||
      !llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, kind))
    return orBroken(build(left, right), sema, range, {left, right});
  const auto cast = [&](QualType wanted, ExprResult value) {
    return value.isUsable()
               ? sema.BuildCStyleCastExpr(range.getBegin(),
                                          sema.Context.getTrivialTypeSourceInfo(wanted, place),
                                          place, value.get())
               : value;
  };
  const QualType bytes = sema.Context.getPointerType(sema.Context.CharTy);
  if (BinaryOperator::isCompoundAssignmentOp(kind))
    return build(cast(sema.Context.getLValueReferenceType(bytes), left).get(), right);
  return cast(type.getUnqualifiedType(), build(cast(bytes, left).get(), right));
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage, readability-function-size): Clang calls these.

// This one is called when a template is instantiated.
INDEXLINT_HOOK(
    "_ZN5clang4Sema24BuildMemberReferenceExprEPNS_4ExprENS_8QualTypeENS_14SourceLocationEbRNS_"
    "12CXXScopeSpecES4_PNS_9NamedDeclERKNS_19DeclarationNameInfoEPKNS_"
    "24TemplateArgumentListInfoEPKNS_5ScopeEPNS0_26ActOnMemberAccessExtraArgsE",
    ExprResult, dependentMember, Sema *sema, Expr *object, QualType type, SourceLocation place,
    bool isArrow, CXXScopeSpec &qualifier, SourceLocation templateKeyword,
    NamedDecl *firstQualifier, const DeclarationNameInfo &name,
    const TemplateArgumentListInfo *arguments, const Scope *scope, void *extra) {
  if (RecoveryHooks::active != nullptr &&
      (isAbsentType(type) || isAbsentType(type->getPointeeType()))) {
    arguments = nullptr;
    templateKeyword = {};
  }
  const ExprResult result =
      original::dependentMember(sema, object, type, place, isArrow, qualifier, templateKeyword,
                                firstQualifier, name, arguments, scope, extra);
  return result.isInvalid() && object != nullptr && recovers(*sema, place)
             ? RecoveryHooks::active->calls.valueOfParts(object,
                                                         {object->getBeginLoc(), name.getEndLoc()})
             : result;
}

INDEXLINT_HOOK("_ZN5clang4Sema13ActOnCallExprEPNS_5ScopeEPNS_4ExprENS_"
               "14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_S4_",
               ExprResult, call, Sema *sema, Scope *scope, Expr *callee, SourceLocation open,
               MultiExprArg arguments, SourceLocation close, Expr *configuration) {
  const auto build = [&](Expr *function, Arguments &given) {
    return original::call(sema, scope, function, open, given, close, configuration);
  };
  if (!recovers(*sema, close))
    return original::call(sema, scope, callee, open, arguments, close, configuration);
  return RecoveryHooks::active->calls.call(callee, Arguments(arguments), configuration != nullptr,
                                           close, build);
}

INDEXLINT_HOOK("_ZN5clang8SemaCUDA19ActOnExecConfigExprEPNS_5ScopeENS_"
               "14SourceLocationEN4llvm15MutableArrayRefIPNS_4ExprEEES3_",
               ExprResult, chevrons, SemaCUDA *cuda, Scope *scope, SourceLocation open,
               MultiExprArg arguments, SourceLocation close) {
  const auto build = [&](Expr * /*callee*/, Arguments &given) {
    return original::chevrons(cuda, scope, open, given, close);
  };
  if (!recovers(cuda->SemaRef, open))
    return original::chevrons(cuda, scope, open, arguments, close);
  return RecoveryHooks::active->calls.configuration(Arguments(arguments), close, build);
}

// An absent value and a number can each be converted to the other.
INDEXLINT_HOOK("_ZN5clang4Sema18ActOnConditionalOpENS_14SourceLocationES1_PNS_4ExprES3_S3_",
               ExprResult, choice, Sema *sema, SourceLocation question, SourceLocation colon,
               Expr *test, Expr *first, Expr *second) {
  if (recovers(*sema, question) && first != nullptr && !first->isTypeDependent() &&
      !second->isTypeDependent() &&
      (isAbsentType(first->getType()) || isAbsentType(second->getType()))) {
    const QualType other = (isAbsentType(first->getType()) ? second : first)->getType();
    const QualType common = other->isNullPtrType()
                                ? (isAbsentType(first->getType()) ? first : second)->getType()
                                : other;
    for (Expr **arm : {&first, &second})
      if (!common->isVoidType() && !common->isArrayType() &&
          !ASTContext::hasSameUnqualifiedType((*arm)->getType(), common))
        *arm = RecoveryHooks::active->calls.converted(*arm, common.getUnqualifiedType());
  }
  return orBroken(original::choice(sema, question, colon, test, first, second), *sema,
                  {test->getBeginLoc(), second->getEndLoc()}, {});
}

INDEXLINT_HOOK("_ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_"
               "18BinaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE",
               ExprResult, overloadedBinary, Sema *sema, SourceLocation place,
               BinaryOperatorKind kind, const UnresolvedSetImpl &operators, Expr *left, Expr *right,
               bool usesAdl, bool mayRewrite, FunctionDecl *defaulted) {
  // nvcc takes `pair = {}` for a copy, where Clang finds several assignments equally good.
  if (const auto *list = llvm::dyn_cast<InitListExpr>(right);
      list != nullptr && list->getNumInits() == 0 && kind == BO_Assign &&
      !left->isTypeDependent() && recovers(*sema, place)) {
    const ExprResult empty = sema->BuildCXXTypeConstructExpr(
        sema->Context.getTrivialTypeSourceInfo(left->getType().getUnqualifiedType(), place),
        right->getBeginLoc(), {}, right->getEndLoc(), /*ListInitialization=*/false);
    right = empty.isUsable() ? empty.get() : right;
  }
  return orBroken(original::overloadedBinary(sema, place, kind, operators, left, right, usesAdl,
                                             mayRewrite, defaulted),
                  *sema, {left->getBeginLoc(), right->getEndLoc()}, {left, right});
}

INDEXLINT_HOOK("_ZN5clang4Sema10BuildBinOpEPNS_5ScopeENS_14SourceLocationENS_"
               "18BinaryOperatorKindEPNS_4ExprES6_b",
               ExprResult, binary, Sema *sema, Scope *scope, SourceLocation place,
               BinaryOperatorKind kind, Expr *left, Expr *right, bool isFold) {
  return binaryOrBroken(*sema, place, kind, left, right, [&](Expr *first, Expr *second) {
    return original::binary(sema, scope, place, kind, first, second, isFold);
  });
}

INDEXLINT_HOOK(
    "_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_",
    ExprResult, parsedBinary, Sema *sema, Scope *scope, SourceLocation place, tok::TokenKind token,
    Expr *left, Expr *right) {
  const auto build = [&](Expr *first, Expr *second) {
    return original::parsedBinary(sema, scope, place, token, first, second);
  };
  if (token == tok::plus || token == tok::minus)
    return binaryOrBroken(*sema, place, BO_Add, left, right, build);
  if (token == tok::plusequal || token == tok::minusequal)
    return binaryOrBroken(*sema, place, BO_AddAssign, left, right, build);
  return build(left, right);
}

// The instantiation of an operator that might have been overloaded goes to these directly.
INDEXLINT_HOOK(
    "_ZN5clang4Sema18CreateBuiltinBinOpENS_14SourceLocationENS_18BinaryOperatorKindEPNS_4ExprES4_b",
    ExprResult, builtinBinary, Sema *sema, SourceLocation place, BinaryOperatorKind kind,
    Expr *left, Expr *right, bool isFold) {
  return binaryOrBroken(*sema, place, kind, left, right, [&](Expr *first, Expr *second) {
    return original::builtinBinary(sema, place, kind, first, second, isFold);
  });
}

INDEXLINT_HOOK(
    "_ZN5clang4Sema20CreateBuiltinUnaryOpENS_14SourceLocationENS_17UnaryOperatorKindEPNS_4ExprEb",
    ExprResult, builtinUnary, Sema *sema, SourceLocation place, UnaryOperatorKind kind,
    Expr *operand, bool isAfterAmpersand) {
  return orBroken(original::builtinUnary(sema, place, kind, operand, isAfterAmpersand), *sema,
                  {place, operand->getEndLoc()}, operand);
}

INDEXLINT_HOOK("_ZN5clang4Sema23CreateOverloadedUnaryOpENS_14SourceLocationENS_"
               "17UnaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprEb",
               ExprResult, overloadedUnary, Sema *sema, SourceLocation place,
               UnaryOperatorKind kind, const UnresolvedSetImpl &operators, Expr *operand,
               bool usesAdl) {
  return orBroken(original::overloadedUnary(sema, place, kind, operators, operand, usesAdl), *sema,
                  {place, operand->getEndLoc()}, operand);
}

INDEXLINT_HOOK("_ZN5clang4Sema12BuildUnaryOpEPNS_5ScopeENS_14SourceLocationENS_"
               "17UnaryOperatorKindEPNS_4ExprEb",
               ExprResult, unary, Sema *sema, Scope *scope, SourceLocation place,
               UnaryOperatorKind kind, Expr *operand, bool isAfterAmpersand) {
  return orBroken(original::unary(sema, scope, place, kind, operand, isAfterAmpersand), *sema,
                  {place, operand->getEndLoc()}, operand);
}

INDEXLINT_HOOK("_ZN5clang4Sema23ActOnArraySubscriptExprEPNS_5ScopeEPNS_4ExprENS_"
               "14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_",
               ExprResult, subscript, Sema *sema, Scope *scope, Expr *array, SourceLocation open,
               MultiExprArg indices, SourceLocation close) {
  return orBroken(original::subscript(sema, scope, array, open, indices, close), *sema,
                  {array->getBeginLoc(), close}, array);
}

INDEXLINT_HOOK("_ZN5clang4Sema17BuildCXXNamedCastENS_14SourceLocationENS_3tok9TokenKindEPNS_"
               "14TypeSourceInfoEPNS_4ExprENS_11SourceRangeES8_",
               ExprResult, namedCast, Sema *sema, SourceLocation place, tok::TokenKind kind,
               TypeSourceInfo *type, Expr *operand, clang::SourceRange angles,
               clang::SourceRange brackets) {
  return orBroken(original::namedCast(sema, place, kind, type, operand, angles, brackets), *sema,
                  {place, brackets.getEnd()}, operand);
}

INDEXLINT_HOOK(
    "_ZN5clang4Sema19BuildCStyleCastExprENS_14SourceLocationEPNS_14TypeSourceInfoES1_PNS_4ExprE",
    ExprResult, plainCast, Sema *sema, SourceLocation open, TypeSourceInfo *type,
    SourceLocation close, Expr *operand) {
  return orBroken(original::plainCast(sema, open, type, close, operand), *sema,
                  {open, operand->getEndLoc()}, operand);
}

INDEXLINT_HOOK("_ZN5clang4Sema25BuildCXXTypeConstructExprEPNS_14TypeSourceInfoENS_"
               "14SourceLocationEN4llvm15MutableArrayRefIPNS_4ExprEEES3_b",
               ExprResult, construction, Sema *sema, TypeSourceInfo *type, SourceLocation open,
               MultiExprArg arguments, SourceLocation close, bool isList) {
  return orBroken(original::construction(sema, type, open, arguments, close, isList), *sema,
                  {open, close}, arguments);
}

// An absent constant may have any value.
INDEXLINT_HOOK(
    "_ZN5clang4Sema13ActOnCaseExprENS_14SourceLocationENS_12ActionResultIPNS_4ExprELb1EEE",
    ExprResult, caseLabel, Sema *sema, SourceLocation place, ExprResult label) {
  if (recovers(*sema, place) && label.isUsable() && isAbsentType(label.get()->getType()))
    return sema->CreateRecoveryExpr(label.get()->getBeginLoc(), label.get()->getEndLoc(), {},
                                    sema->Context.IntTy);
  return original::caseLabel(sema, place, label);
}

// NOLINTEND(misc-use-internal-linkage, readability-function-size)

} // namespace indexlint::frontend
