#pragma once

#include "checks/frontend/parse/Models.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

#include <vector>

namespace indexlint::frontend {

inline bool isLibrarys(const clang::Decl &declaration) {
  const clang::SourceLocation location = declaration.getLocation();
  return location.isInvalid() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(location);
}

/// The project's declarations at the top level, other than those that were precompiled.
inline std::vector<clang::Decl *> parsedDeclarations(clang::ASTContext &context) {
  std::vector<clang::Decl *> found;
  for (clang::Decl *declaration : context.getTranslationUnitDecl()->noload_decls())
    if (!declaration->isFromASTFile() && !isLibrarys(*declaration))
      found.push_back(declaration);
  return found;
}

/// Steers Clang alike whether code is precompiled or parsed with its file. `Base` is a
/// SemaConsumer.
template <typename Base> class AnalysisConsumer : public Base {
public:
  using Base::Base;

  void InitializeSema(clang::Sema &started) override {
    Base::InitializeSema(started);
    sema = &started;
  }

  // Clang asks only about bodies that no constant or deduced type can depend on.
  bool shouldSkipFunctionBody(clang::Decl *declaration) override {
    if (isLibrarys(*declaration))
      return !isModel(*declaration);
    // nvcc only warns of host code in a `__host__ __device__` function. Clang refuses it at once,
    // unless the function is inline: then the AST stays whole, and the error is put off.
    if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
        function != nullptr && !function->isInlined() && !function->isTemplated() &&
        function->hasAttr<clang::CUDAHostAttr>() && function->hasAttr<clang::CUDADeviceAttr>()) {
      function->setImplicitlyInline(true);
      madeInline.push_back(function);
    }
    return false;
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    while (!madeInline.empty() && !madeInline.back()->willHaveBody())
      madeInline.pop_back_val()->setImplicitlyInline(false);
    // Precompiled declarations may arrive before Sema does.
    if (sema != nullptr) {
      sema->DeviceDeferredDiags.clear();
      sema->DeclsToCheckForDeferredDiags.clear();
    }
    return Base::HandleTopLevelDecl(group);
  }

protected:
  clang::Sema *sema = nullptr;

private:
  llvm::SmallVector<clang::FunctionDecl *> madeInline;
};

} // namespace indexlint::frontend
