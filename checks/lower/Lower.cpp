#include "checks/lower/Lower.h"

#include "checks/lower/FunctionLowering.h"
#include "checks/lower/Signatures.h"
#include "checks/lower/UsedFiles.h"
#include "checks/lower/library/Table.h"

namespace indexlint::lower {

llvm::Expected<Program> lowerProgram(const frontend::ParsedAst &ast,
                                     llvm::ArrayRef<frontend::LibraryRow> userRows) {
  Table table(userRows);
  UnitLowering unit(ast.sema, ast.errors, table);
  UsedFiles usedFiles(unit);
  Program program = unit.run([&](const clang::Decl &declaration, Function &function) {
    FunctionLowering lowering(unit, function);
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration))
      lowering.lowerInitialiser(*variable);
    else
      lowering.lowerFunction(llvm::cast<clang::FunctionDecl>(declaration));
    if (function.isKernel)
      function.signature = signatureOf(unit, llvm::cast<clang::FunctionDecl>(declaration));
    function.usedFiles = usedFiles.of(declaration);
  });
  if (llvm::Error error = table.check())
    return error;
  program.target = Target::of(ast.architectures);
  return program;
}

} // namespace indexlint::lower
