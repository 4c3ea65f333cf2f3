#include "checks/frontend/recover/UnusedTemplates.h"

#include "checks/frontend/text/LaunchCalls.h"
#include "checks/frontend/text/Limits.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "clang/Sema/TemplateInstCallback.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::frontend {
namespace {

using clang::FunctionDecl;
using Step = clang::Sema::CodeSynthesisContext;

/// The functions of templates as they are written, and what each of them names.
class Patterns : public clang::DynamicRecursiveASTVisitor {
public:
  struct Facts {
    bool launches = false;
    llvm::DenseSet<const clang::IdentifierInfo *> names;
  };

  bool TraverseDecl(clang::Decl *declaration) override {
    auto *function = llvm::dyn_cast_or_null<FunctionDecl>(declaration);
    if (function == nullptr || current != nullptr)
      return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    // A kernel's launches belong to whatever launches the kernel.
    if (function->isTemplated() && function->doesThisDeclarationHaveABody() &&
        !function->isInvalidDecl() && !function->hasAttr<clang::CUDADeviceAttr>() &&
        !function->hasAttr<clang::CUDAGlobalAttr>()) {
      current = &all[function];
      TraverseStmt(function->getBody());
      current = nullptr;
    }
    return true;
  }
  bool VisitCUDAKernelCallExpr(clang::CUDAKernelCallExpr * /*launch*/) override {
    if (current != nullptr)
      current->launches = true;
    return true;
  }
  bool VisitOverloadExpr(clang::OverloadExpr *named) override {
    for (const clang::NamedDecl *each : named->decls())
      note(*each->getUnderlyingDecl());
    return note(named->getName());
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *named) override { return note(*named->getDecl()); }
  bool VisitMemberExpr(clang::MemberExpr *named) override { return note(*named->getMemberDecl()); }
  bool VisitDependentScopeDeclRefExpr(clang::DependentScopeDeclRefExpr *named) override {
    return note(named->getDeclName());
  }

  llvm::MapVector<FunctionDecl *, Facts> all;

private:
  // To hand a kernel on is as good as to launch it.
  bool note(const clang::NamedDecl &named) {
    const FunctionDecl *function = named.getAsFunction();
    if (current != nullptr && function != nullptr)
      current->launches |= function->hasAttr<clang::CUDAGlobalAttr>();
    return function == nullptr || note(named.getDeclName());
  }
  bool note(clang::DeclarationName name) {
    if (const clang::IdentifierInfo *word = name.getAsIdentifierInfo();
        current != nullptr && word != nullptr) {
      current->names.insert(word);
      current->launches |= isLaunchCall(word->getName());
    }
    return true;
  }

  Facts *current = nullptr;
};

/// The generic lambdas that `std::visit` would instantiate, if its body were read.
class Visitors : public clang::DynamicRecursiveASTVisitor {
public:
  bool VisitCallExpr(clang::CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (callee == nullptr || call->isInstantiationDependent() || call->getNumArgs() < 2 ||
        !callee->isInStdNamespace() || callee->getIdentifier() == nullptr ||
        callee->getName() != "visit")
      return true;
    if (const clang::CXXRecordDecl *closure = call->getArg(0)->getType()->getAsCXXRecordDecl();
        closure != nullptr && closure->isGenericLambda())
      calls.emplace_back(closure->getLambdaCallOperator(), call);
    return true;
  }

  std::vector<std::pair<FunctionDecl *, const clang::CallExpr *>> calls;
};

/// Null unless it is a class like `std::variant`, of one list of types.
clang::QualType firstAlternativeOf(clang::QualType type) {
  const auto *variant =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (variant == nullptr || variant->getTemplateArgs().size() != 1)
    return {};
  const clang::TemplateArgument &types = variant->getTemplateArgs()[0];
  return types.getKind() == clang::TemplateArgument::Pack && types.pack_size() != 0 &&
                 types.pack_begin()->getKind() == clang::TemplateArgument::Type
             ? types.pack_begin()->getAsType()
             : clang::QualType();
}

/// What a guess leads to be instantiated rests on it too.
class GuessRecorder : public clang::TemplateInstantiationCallback {
public:
  GuessRecorder(Guesses &guesses, Guess guess) : guesses(guesses), guess(guess) {}

  void initialize(const clang::Sema & /*sema*/) override {}
  void finalize(const clang::Sema & /*sema*/) override {}
  void atTemplateBegin(const clang::Sema & /*sema*/, const Step & /*step*/) override {}
  void atTemplateEnd(const clang::Sema & /*sema*/, const Step &step) override {
    if (const auto *function = llvm::dyn_cast_or_null<FunctionDecl>(step.Entity);
        function != nullptr && step.Kind == Step::TemplateInstantiation)
      guesses.try_emplace(function->getCanonicalDecl(), guess);
  }

private:
  Guesses &guesses;
  Guess guess;
};

class Instantiator {
public:
  Instantiator(clang::Sema &sema, Guesses &guesses) : sema(sema), guesses(guesses) {}

  /// What has been declared of a pattern, whether or not its body has been instantiated.
  std::vector<FunctionDecl *> instancesOf(FunctionDecl &pattern) {
    std::vector<FunctionDecl *> instances;
    for (clang::NamedDecl *declared : declarationsOf(pattern)) {
      if (auto *generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(declared))
        llvm::append_range(instances, generic->specializations());
      else
        instances.push_back(llvm::cast<FunctionDecl>(declared));
    }
    return instances;
  }

  bool isInstantiated(FunctionDecl &pattern) {
    return llvm::any_of(instancesOf(pattern), hasSoundBody);
  }

  void instantiate(FunctionDecl &pattern) {
    // A class that only a library's code builds has been named, with its arguments.
    if (const clang::ClassTemplateDecl *owner = classTemplateOf(pattern))
      for (const clang::CXXRecordDecl *named : llvm::to_vector(owner->specializations()))
        sema.isCompleteType(pattern.getLocation(), sema.Context.getCanonicalTagType(named));
    if (pattern.getDescribedFunctionTemplate() == nullptr)
      for (FunctionDecl *instance : instancesOf(pattern))
        define(*instance, Guess::None);
    for (unsigned attempt = 0; attempt < kAttemptsAtArguments && !isInstantiated(pattern);
         ++attempt)
      tryArguments(pattern, attempt);
    if (!isInstantiated(pattern) && !withErrors.empty())
      withErrors.front()->setInvalidDecl(false);
    for (FunctionDecl *failed : std::exchange(withErrors, {}))
      if (failed->isInvalidDecl())
        failed->setBody(nullptr);
  }

  /// The first alternative of each variant stands for the others.
  void instantiateVisitor(FunctionDecl &pattern, const clang::CallExpr &visit) {
    const clang::SourceLocation place = pattern.getLocation();
    clang::TemplateArgumentListInfo types;
    for (const clang::Expr *variant : llvm::drop_begin(visit.arguments())) {
      const clang::QualType first = firstAlternativeOf(variant->getType());
      if (first.isNull())
        return;
      types.addArgument(sema.getTrivialTemplateArgumentLoc(first, {}, place));
    }
    FunctionDecl *instance = nullptr;
    clang::sema::TemplateDeductionInfo failure(place);
    if (sema.DeduceTemplateArguments(pattern.getDescribedFunctionTemplate(), &types, instance,
                                     failure) != clang::TemplateDeductionResult::Success)
      return;
    // To learn what it returns, Clang may have made its body already.
    guesses.try_emplace(instance->getCanonicalDecl(), Guess::Types);
    define(*instance, Guess::Types);
    if (withErrors.remove(instance))
      instance->setInvalidDecl(false);
  }

private:
  static bool hasSoundBody(const FunctionDecl *instance) {
    return instance->doesThisDeclarationHaveABody() && !instance->isInvalidDecl();
  }

  static clang::ClassTemplateDecl *classTemplateOf(const FunctionDecl &pattern) {
    const auto *owner = llvm::dyn_cast<clang::CXXRecordDecl>(pattern.getDeclContext());
    return owner != nullptr ? owner->getDescribedClassTemplate() : nullptr;
  }

  /// What stands for the pattern in an instance of its class.
  static clang::NamedDecl *memberFor(const FunctionDecl &pattern,
                                     const clang::CXXRecordDecl &owner) {
    for (clang::NamedDecl *member : owner.hasDefinition() && !owner.isInvalidDecl()
                                        ? owner.lookup(pattern.getDeclName())
                                        : clang::DeclContext::lookup_result())
      if (const FunctionDecl *function = member->getAsFunction();
          function != nullptr && llvm::any_of(pattern.redecls(), [&](const FunctionDecl *written) {
            return written->getLocation() == function->getLocation();
          }))
        return member;
    return nullptr;
  }

  static std::vector<clang::NamedDecl *> declarationsOf(FunctionDecl &pattern) {
    std::vector<clang::NamedDecl *> declarations;
    if (const clang::ClassTemplateDecl *generic = classTemplateOf(pattern)) {
      for (const clang::CXXRecordDecl *owner : generic->specializations())
        if (clang::NamedDecl *member = memberFor(pattern, *owner))
          declarations.push_back(member);
    } else if (!pattern.getDeclContext()->isDependentContext()) {
      declarations.push_back(pattern.getDescribedFunctionTemplate());
    }
    return declarations;
  }

  void tryArguments(FunctionDecl &pattern, unsigned attempt) {
    const clang::SourceLocation place = pattern.getLocation();
    std::vector<clang::NamedDecl *> declarations = declarationsOf(pattern);
    Guess guess = Guess::None;
    clang::ClassTemplateDecl *owner = classTemplateOf(pattern);
    if (owner != nullptr && (declarations.empty() || madeUpClasses.contains(owner))) {
      std::optional<MadeUpArguments> made =
          makeUpArguments(sema, *owner->getTemplateParameters(), {}, attempt, place);
      const clang::QualType type =
          made ? sema.CheckTemplateIdType(clang::ElaboratedTypeKeyword::None,
                                          clang::TemplateName(owner), place, made->list, nullptr,
                                          /*ForNestedNameSpecifier=*/false)
               : clang::QualType();
      madeUpClasses.insert(owner);
      if (!made || type.isNull() || !sema.isCompleteType(place, type))
        return;
      declarations = {memberFor(pattern, *type->getAsCXXRecordDecl())};
      guess = made->guess;
    }
    if (declarations.empty() || declarations.front() == nullptr)
      return;
    auto *instance = llvm::dyn_cast<FunctionDecl>(declarations.front());
    if (auto *generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(declarations.front())) {
      std::optional<MadeUpArguments> made =
          makeUpArguments(sema, *generic->getTemplateParameters(), {}, attempt, place);
      clang::sema::TemplateDeductionInfo failure(place);
      if (!made || sema.DeduceTemplateArguments(generic, &made->list, instance, failure) !=
                       clang::TemplateDeductionResult::Success)
        return;
      guess = std::max(guess, made->guess);
    }
    define(*instance, guess);
  }

  /// An instance with errors, such as a failed `static_assert`, is set aside for a better one.
  void define(FunctionDecl &instance, Guess guess) {
    if (instance.isInvalidDecl() || instance.doesThisDeclarationHaveABody())
      return;
    const clang::DiagnosticErrorTrap trap(sema.getDiagnostics());
    sema.TemplateInstCallbacks.push_back(std::make_unique<GuessRecorder>(guesses, guess));
    sema.InstantiateFunctionDefinition(instance.getLocation(), &instance, /*Recursive=*/true);
    sema.PerformPendingInstantiations();
    sema.TemplateInstCallbacks.pop_back();
    if (trap.hasErrorOccurred() && guess != Guess::None && hasSoundBody(&instance)) {
      instance.setInvalidDecl();
      withErrors.insert(&instance);
    }
  }

  clang::Sema &sema;
  Guesses &guesses;
  llvm::DenseSet<const clang::ClassTemplateDecl *> madeUpClasses;
  llvm::SetVector<FunctionDecl *> withErrors;
};

} // namespace

void instantiateUnusedLaunchers(clang::Sema &sema, Guesses &guesses, TemplateBudget &budget) {
  Patterns patterns;
  Visitors visitors;
  const bool mayVisit = sema.getStdNamespace() != nullptr &&
                        !sema.getStdNamespace()->lookup(&sema.Context.Idents.get("visit")).empty();
  for (clang::Decl *declaration : sema.Context.getTraversalScope()) {
    patterns.TraverseDecl(declaration);
    if (mayVisit)
      visitors.TraverseDecl(declaration);
  }
  // Clang has let go of it at the file's end, but declares builtins there as they are needed.
  const llvm::SaveAndRestore scope(sema.TUScope, sema.getCurScope());
  Instantiator instantiator(sema, guesses);
  // Callers come later in the text than what they call, and give it better arguments.
  llvm::SetVector<FunctionDecl *> unused;
  for (const auto &[pattern, facts] : patterns.all)
    if ((facts.launches || llvm::any_of(unused,
                                        [&](const FunctionDecl *callee) {
                                          return facts.names.contains(callee->getIdentifier());
                                        })) &&
        !instantiator.isInstantiated(*pattern))
      unused.insert(pattern);
  // What goes wrong with made-up arguments is no fault of the user's.
  clang::DiagnosticsEngine &diagnostics = sema.getDiagnostics();
  diagnostics.setSuppressAllDiagnostics(true);
  budget.allow(kMaxMadeUpTemplateBytes);
  for (const auto [pattern, visit] : visitors.calls)
    instantiator.instantiateVisitor(*pattern, *visit);
  for (FunctionDecl *pattern : llvm::reverse(unused))
    if (!budget.isSpent() && !instantiator.isInstantiated(*pattern))
      instantiator.instantiate(*pattern);
  diagnostics.setSuppressAllDiagnostics(false);
}

} // namespace indexlint::frontend
