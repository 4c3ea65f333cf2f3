#include "checks/frontend/text/Lexer.h"
#include "checks/lower/FunctionLowering.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::lower {
namespace {

void collectVariables(const clang::Stmt *statement,
                      llvm::SmallVectorImpl<const clang::DeclRefExpr *> &found) {
  if (statement == nullptr)
    return;
  if (const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(statement);
      reference != nullptr && llvm::isa<clang::VarDecl>(reference->getDecl()) &&
      !reference->getDecl()->isInvalidDecl())
    found.push_back(reference);
  for (const clang::Stmt *child : statement->children())
    collectVariables(child, found);
}

} // namespace

bool FunctionLowering::isSpoiled(const clang::Stmt &statement) {
  const llvm::SmallVector<size_t> errors = unit.errorsIn(statement.getSourceRange());
  explainedErrors.insert_range(errors);
  const auto *expression = llvm::dyn_cast<clang::Expr>(&statement);
  return !errors.empty() ||
         (expression != nullptr && (expression->containsErrors() || expression->isTypeDependent() ||
                                    expression->isValueDependent()));
}

// Code with an error may have changed or checked any variable that it mentions.
NodeId FunctionLowering::spoiled(const clang::Stmt &statement, ScalarType type) {
  llvm::SmallVector<const clang::DeclRefExpr *> variables;
  collectVariables(&statement, variables);
  Steps steps{nodes.detailed(UnseenCode::Errors, nodes.make(Op::Unseen, kVoid))};
  Steps checked;
  for (const clang::DeclRefExpr *variable : variables) {
    if (!variable->getType().isConstQualified())
      steps.push_back(
          nodes.fill(lower(*variable), unit.sizeOf(variable->getType()), Filling::Opaque));
    else if (unit.scalarType(variable->getType()).isInteger())
      checked.push_back(value(*variable));
  }
  steps.push_back(nodes.assume(nodes.unknown(kBool, Opacity::Unmodelled, checked)));
  return nodes.after(steps, nodes.unknown(type));
}

// Clang drops a statement that it cannot make sense of, so only its text says what it touches.
std::optional<NodeId> FunctionLowering::droppedBetween(clang::SourceRange before,
                                                       clang::SourceRange after) {
  llvm::SmallVector<size_t> errors = unit.errorsIn({before.getEnd(), after.getBegin()});
  for (const clang::SourceRange neighbour : {before, after})
    llvm::erase_if(
        errors, [&](size_t error) { return llvm::is_contained(unit.errorsIn(neighbour), error); });
  if (errors.empty())
    return std::nullopt;
  clang::ASTContext &context = unit.context();
  const clang::SourceManager &sources = context.getSourceManager();
  const bool isInMacro =
      sources.getFileLoc(before.getEnd()) == sources.getFileLoc(after.getBegin());
  const auto textPlace = [&](clang::SourceLocation place) {
    return sources.getDecomposedLoc(isInMacro ? sources.getSpellingLoc(place)
                                              : sources.getFileLoc(place));
  };
  const auto [file, begin] = textPlace(before.getEnd());
  const auto [endFile, end] = textPlace(after.getBegin());
  if (file != endFile || end < begin)
    return std::nullopt;
  llvm::StringSet<> words;
  bool hidesNames = isInMacro;
  for (const frontend::Lexeme &lexeme :
       frontend::lexCode(sources.getBufferData(file).slice(begin, end)))
    if (lexeme.kind == frontend::Lexeme::Kind::Name && words.insert(lexeme.spelling).second)
      hidesNames |= context.Idents.get(lexeme.spelling).hadMacroDefinition();
  if (llvm::any_of(std::array{"break", "continue", "goto", "case"},
                   [&](const char *word) { return words.contains(word); }))
    return std::nullopt;
  explainedErrors.insert_range(errors);

  // It may be a call that is given the address of every variable that it names.
  Steps touched{nodes.unknown(kPointer)};
  std::vector<std::pair<uint32_t, const clang::VarDecl *>> variables;
  for (const auto &[declared, local] : locals)
    if ((hidesNames || words.contains(declared->getName())) &&
        !declared->getType().getNonReferenceType().isConstQualified())
      variables.emplace_back(local, llvm::cast<clang::VarDecl>(declared));
  llvm::sort(variables, llvm::less_first());
  for (const llvm::StringRef word :
       std::set<llvm::StringRef>(words.keys().begin(), words.keys().end()))
    for (const clang::NamedDecl *found :
         context.getTranslationUnitDecl()->lookup(&context.Idents.get(word)))
      if (const auto *global = llvm::dyn_cast<clang::VarDecl>(found);
          global != nullptr && !global->getType().isConstQualified())
        variables.emplace_back(0, global);
  for (const clang::VarDecl *variable : llvm::make_second_range(variables))
    touched.push_back(lower(*clang::DeclRefExpr::Create(
        context, {}, {}, const_cast<clang::VarDecl *>(variable), false, clang::SourceLocation(),
        variable->getType().getNonReferenceType(), clang::VK_LValue)));
  if (thisPointer)
    touched.push_back(*thisPointer);
  Steps steps{nodes.detailed(UnseenCode::Errors, nodes.make(Op::Unseen, kVoid)),
              nodes.make(Op::Call, kVoid, touched), nodes.assume(nodes.unknown(kBool))};
  if (hidesNames || words.contains("return"))
    steps.push_back(nodes.when(nodes.unknown(kBool), nodes.make(Op::Return, kVoid)));
  return nodes.sequence(steps);
}

} // namespace indexlint::lower
