// nvcc only warns of a `__shared__` object whose constructor does something, such as a
// `cuda::barrier`. Clang discards the variable and every statement that uses it, and has no option
// or callback to prevent that. The linker therefore sends Clang's check through this file.

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/SemaCUDA.h"

namespace indexlint::frontend {

void checkAsClangDoes(clang::SemaCUDA *sema,
                      clang::VarDecl *variable) asm("__real_" INDEXLINT_INITIALIZER_CHECK);
void checkAsNvccDoes(clang::SemaCUDA *sema,
                     clang::VarDecl *variable) asm("__wrap_" INDEXLINT_INITIALIZER_CHECK);

// NOLINTNEXTLINE(misc-use-internal-linkage): Clang calls it.
void checkAsNvccDoes(clang::SemaCUDA *sema, clang::VarDecl *variable) {
  const bool isConstructed = variable->hasAttr<clang::CUDASharedAttr>() && variable->hasInit() &&
                             llvm::isa<clang::CXXConstructExpr>(variable->getInit());
  if (!isConstructed)
    checkAsClangDoes(sema, variable);
}

} // namespace indexlint::frontend
