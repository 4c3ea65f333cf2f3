#include "checks/lower/DroppedBodies.h"

#include "checks/frontend/text/Lexer.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

namespace indexlint::lower {
namespace {

bool hasStatementWithin(const clang::Stmt *statement, const clang::SourceManager &sources,
                        unsigned begin, unsigned end) {
  if (statement == nullptr)
    return false;
  const unsigned place = sources.getFileOffset(sources.getExpansionLoc(statement->getBeginLoc()));
  return (begin < place && place < end) ||
         llvm::any_of(statement->children(), [&](const clang::Stmt *child) {
           return hasStatementWithin(child, sources, begin, end);
         });
}

/// Whether a place in a template is under an `if constexpr` that the instance has discarded.
bool isDiscarded(const clang::Stmt *pattern, const clang::Stmt *instance,
                 const clang::SourceManager &sources, unsigned place) {
  if (pattern == nullptr)
    return false;
  const auto offsetOf = [&](clang::SourceLocation location) {
    return sources.getFileOffset(sources.getExpansionLoc(location));
  };
  const auto *test = llvm::dyn_cast<clang::IfStmt>(pattern);
  return llvm::any_of(pattern->children(), [&](const clang::Stmt *child) {
    if (child == nullptr || place < offsetOf(child->getBeginLoc()) ||
        place > offsetOf(child->getEndLoc()))
      return false;
    return (test != nullptr && test->isConstexpr() && !child->children().empty() &&
            !hasStatementWithin(instance, sources, offsetOf(child->getBeginLoc()),
                                offsetOf(child->getEndLoc()))) ||
           isDiscarded(child, instance, sources, place);
  });
}

bool doesWork(const Function &function) {
  return function.definition == Definition::Elsewhere ||
         function.definition == Definition::Broken ||
         llvm::any_of(function.nodes, [&](const Node &node) {
           return llvm::is_contained({Op::Builtin, Op::Atomic, Op::Launch}, node.op) ||
                  (node.op == Op::Absent &&
                   node.detail != static_cast<uint8_t>(AbsentKind::Name)) ||
                  (llvm::is_contained({Op::Store, Op::Copy}, node.op) && node.range.isValid() &&
                   function.nodes[node.operands[0]].op != Op::Local);
         });
}

} // namespace

SourceRange firstDroppedIn(UnitLowering &unit, const clang::Decl &declaration) {
  const clang::FunctionDecl *function = declaration.getAsFunction();
  if (function == nullptr ||
      !(function->hasAttr<clang::CUDAGlobalAttr>() || function->hasAttr<clang::CUDADeviceAttr>()))
    return {};
  // An instantiation lacks what `if constexpr` discards.
  const clang::FunctionDecl *pattern = function->getTemplateInstantiationPattern();
  const clang::Stmt *body = (pattern != nullptr ? pattern : function)->getBody();
  if (body == nullptr || !body->getBeginLoc().isFileID() || !body->getEndLoc().isFileID())
    return {};
  const clang::SourceManager &sources = unit.context().getSourceManager();
  const auto [file, first] = sources.getDecomposedLoc(body->getBeginLoc());
  const llvm::StringRef whole = sources.getBufferData(file);
  const llvm::StringRef text = whole.slice(first, sources.getFileOffset(body->getEndLoc()));
  if (!text.contains("endif"))
    return {};
  const auto offsetOf = [&](llvm::StringRef piece) {
    return static_cast<unsigned>(piece.data() - whole.data());
  };
  const std::vector<frontend::Lexeme> code = frontend::lexCode(text);
  std::optional<unsigned> branch;
  std::optional<unsigned> statementEnd;
  for (const auto [at, lexeme] : llvm::enumerate(code)) {
    if (!lexeme.isInDirective && lexeme.spelling == ";" && !statementEnd)
      statementEnd = offsetOf(lexeme.spelling);
    const llvm::StringRef name =
        lexeme.startsDirective && at + 1 < code.size() ? code[at + 1].spelling : "";
    if (!name.contains("if") && name != "else")
      continue;
    if (branch && statementEnd &&
        !hasStatementWithin(body, sources, *branch, offsetOf(lexeme.spelling)) &&
        !isDiscarded(body, function->getBody(), sources, *statementEnd))
      return unit.rangeOf(sources.getComposedLoc(file, *statementEnd));
    const bool isCommentedOut =
        name == "if" && at + 2 < code.size() && code[at + 2].spelling == "0";
    branch = name == "endif" || isCommentedOut ? std::nullopt : std::optional(offsetOf(name));
    statementEnd.reset();
  }
  return {};
}

void findDroppedBodies(Program &program, const llvm::StringMap<SourceRange> &dropped) {
  for (Function &kernel : program.functions) {
    if (!kernel.isKernel || kernel.definition != Definition::Here)
      continue;
    llvm::SmallSetVector<const Function *, 8> reached;
    reached.insert(&kernel);
    SourceRange first;
    bool isEmpty = true;
    for (size_t next = 0; next < reached.size() && isEmpty; ++next) {
      const Function &function = *reached[next];
      isEmpty = !doesWork(function);
      if (const auto found = dropped.find(function.linkName);
          !first.isValid() && found != dropped.end())
        first = found->second;
      for (const Node &node : function.nodes)
        if (node.op == Op::Function)
          reached.insert(&program.functions[node.value]);
    }
    if (isEmpty)
      kernel.droppedBody = first;
  }
}

} // namespace indexlint::lower
