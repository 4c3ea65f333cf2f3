#include "checks/frontend/parse/TemplateBudget.h"

#include "checks/frontend/text/Limits.h"

#include "clang/AST/ASTContext.h"

namespace indexlint::frontend {

TemplateBudget::TemplateBudget(clang::Sema &sema) : sema(sema), limitBytes(kMaxTemplateBytes) {}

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
                                   const clang::Sema::CodeSynthesisContext & /*step*/) {
  --depth;
  const size_t bytes = sema.Context.getAllocator().getBytesAllocated();
  spentBytes += bytes - std::exchange(lastSeenBytes, bytes);
  if (!isSpent())
    return;
  const auto drop = [&](auto &waiting) {
    hasDropped |= !waiting.empty();
    waiting.clear();
  };
  drop(sema.PendingInstantiations);
  llvm::for_each(sema.SavedPendingInstantiations, drop);
}

} // namespace indexlint::frontend
