#include "checks/lower/Lower.h"

#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {

llvm::Expected<Program> lowerProgram(const frontend::ParsedAst &ast,
                                     llvm::ArrayRef<frontend::LibraryRow> userRows) {
  UnitLowering unit(ast.sema, ast.errors, userRows);
  Program program = unit.run([&](const clang::Decl &declaration, Function &function) {
    FunctionLowering lowering(unit, function);
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration))
      lowering.lowerInitialiser(*variable);
    else
      lowering.lowerFunction(llvm::cast<clang::FunctionDecl>(declaration));
  });
  if (llvm::Error error = unit.table.check())
    return error;
  return program;
}

} // namespace indexlint::lower
