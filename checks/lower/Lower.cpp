#include "checks/lower/Lower.h"

#include "checks/lower/DroppedBodies.h"
#include "checks/lower/FunctionLowering.h"
#include "checks/lower/Signatures.h"
#include "checks/lower/UsedFiles.h"
#include "checks/lower/library/Table.h"

#include <map>

namespace indexlint::lower {
namespace {

/// Once the program is some 300 MiB large, a template gets no second instantiation.
struct SizeLimit {
  bool admits(const clang::Decl &declaration) {
    constexpr size_t kMostNodes = 2'500'000;
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    const clang::FunctionDecl *pattern =
        function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
    if (pattern == nullptr || patterns.insert(pattern).second || nodeCount < kMostNodes)
      return true;
    isReached = true;
    return false;
  }

  llvm::DenseSet<const clang::FunctionDecl *> patterns;
  size_t nodeCount = 0;
  bool isReached = false;
};

} // namespace

llvm::Expected<Program> lowerProgram(const frontend::ParsedAst &ast,
                                     llvm::ArrayRef<frontend::LibraryRow> userRows) {
  Table table(userRows);
  UnitLowering unit(ast.sema, ast.errors, table);
  UsedFiles usedFiles(unit);
  llvm::StringMap<SourceRange> conditionals;
  SizeLimit limit;
  Program program = unit.run([&](const clang::Decl &declaration, Function &function) {
    FunctionLowering lowering(unit, function);
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration))
      lowering.lowerInitialiser(*variable);
    else
      lowering.lowerFunction(llvm::cast<clang::FunctionDecl>(declaration),
                             limit.admits(declaration));
    if (function.isKernel)
      function.signature = signatureOf(unit, llvm::cast<clang::FunctionDecl>(declaration));
    if (function.definition == Definition::Here && !unit.isLibrary(declaration))
      if (const SourceRange dropped = firstDroppedIn(unit, declaration); dropped.isValid())
        conditionals[function.linkName] = dropped;
    function.guess = ast.guesses.lookup(declaration.getCanonicalDecl());
    function.usedFiles = usedFiles.of(declaration);
    limit.nodeCount += function.nodes.size();
  });
  program.isCutShort = limit.isReached;
  if (llvm::Error error = table.check())
    return error;
  findDroppedBodies(program, conditionals);
  program.target = Target::of(ast.architectures);
  for (const Function &function : program.functions)
    program.target.hasLockstepWarps |= llvm::any_of(function.nodes, [](const Node &node) {
      return node.op == Op::Absent && node.text.starts_with("__builtin_amdgcn_");
    });
  return program;
}

} // namespace indexlint::lower
