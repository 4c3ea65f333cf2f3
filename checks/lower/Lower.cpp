#include "checks/lower/Lower.h"

#include "checks/frontend/text/Limits.h"
#include "checks/lower/DroppedBodies.h"
#include "checks/lower/FunctionLowering.h"
#include "checks/lower/Signatures.h"
#include "checks/lower/UsedFiles.h"
#include "checks/lower/library/Table.h"

#include <map>

namespace indexlint::lower {
namespace {

/// Near the limit, at which the program is some 300 MiB large, each template gets only a few more
/// instantiations, and past it no second one.
struct SizeLimit {
  bool admits(const clang::FunctionDecl &function) {
    constexpr size_t kAmpleNodes = 1'500'000;
    constexpr size_t kMostNodes = 2'500'000;
    const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
    if (pattern == nullptr)
      return true;
    const auto [late, isFirst] = lateBodies.try_emplace(pattern, 0);
    if (isFirst || nodeCount < kAmpleNodes ||
        (nodeCount < kMostNodes && ++late->second <= frontend::kMostLateBodies))
      return true;
    isReached = true;
    return false;
  }

  llvm::DenseMap<const clang::FunctionDecl *, unsigned> lateBodies;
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
    if (const auto *written = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
      lowering.lowerFunction(*written, limit.admits(*written));
    else
      lowering.lowerInitialiser(llvm::cast<clang::VarDecl>(declaration));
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
