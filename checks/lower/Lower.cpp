#include "checks/lower/Lower.h"

#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {

Program lowerProgram(clang::ASTContext &context, llvm::ArrayRef<clang::SourceLocation> errors) {
  UnitLowering unit(context, errors);
  return unit.run([&](const clang::Decl &declaration, Function &function) {
    FunctionLowering lowering(unit, function);
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration))
      lowering.lowerInitialiser(*variable);
    else
      lowering.lowerFunction(llvm::cast<clang::FunctionDecl>(declaration));
  });
}

} // namespace indexlint::lower
