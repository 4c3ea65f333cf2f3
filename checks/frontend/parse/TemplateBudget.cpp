#include "checks/frontend/parse/TemplateBudget.h"

#include "clang/AST/ASTContext.h"

namespace indexlint::frontend {
namespace {

const clang::FunctionDecl *patternOf(const clang::Decl *declaration) {
  const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration);
  return function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
}

} // namespace

TemplateBudget &TemplateBudget::install(clang::Sema &sema) {
  auto *budget = new TemplateBudget(sema);
  sema.TemplateInstCallbacks.emplace_back(budget);
  return *budget;
}

void TemplateBudget::atTemplateBegin(const clang::Sema & /*sema*/,
                                     const clang::Sema::CodeSynthesisContext & /*step*/) {
  if (depth++ == 0)
    lastSeenBytes = sema.Context.getAllocator().getBytesAllocated();
}

void TemplateBudget::atTemplateEnd(const clang::Sema & /*sema*/,
                                   const clang::Sema::CodeSynthesisContext &step) {
  --depth;
  const size_t bytes = sema.Context.getAllocator().getBytesAllocated();
  spentBytes += bytes - std::exchange(lastSeenBytes, bytes);
  if (isSpent()) {
    dropWaiting([](const clang::Decl *) { return true; });
    return;
  }
  if (spentBytes <= kAmpleTemplateBytes ||
      step.Kind != clang::Sema::CodeSynthesisContext::TemplateInstantiation)
    return;
  if (const clang::FunctionDecl *pattern = patternOf(step.Entity)) {
    ++lateBodies[pattern];
    dropWaiting([&](const clang::Decl *waiting) {
      return lateBodies.lookup(patternOf(waiting)) >= kMostLateBodies;
    });
  }
}

void TemplateBudget::dropWaiting(llvm::function_ref<bool(const clang::Decl *)> isUnwanted) {
  const auto drop = [&](auto &queue) {
    hasDropped |=
        std::erase_if(queue, [&](const auto &waiting) { return isUnwanted(waiting.first); }) != 0;
  };
  drop(sema.PendingInstantiations);
  llvm::for_each(sema.SavedPendingInstantiations, drop);
}

} // namespace indexlint::frontend
