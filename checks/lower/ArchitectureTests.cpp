#include "checks/lower/ArchitectureTests.h"

#include "checks/frontend/parse/Macros.h"
#include "checks/frontend/text/Lexer.h"

#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

namespace indexlint::lower {

bool ArchitectureTests::agreesOnBothSides(const frontend::Directive &test) const {
  const auto onSide = [&](bool isHost) {
    return frontend::valueOfCondition(frontend::conditionOf(test), [&](llvm::StringRef name) {
      if (!isHost || !macros.contains(name))
        return frontend::macroIn(preprocessor, name);
      return frontend::Macro{name == "__CUDA_ARCH__" ? frontend::Macro::State::Undefined
                                                     : frontend::Macro::State::Unknown};
    });
  };
  const std::optional<bool> onHost = onSide(true);
  return onHost && onHost == onSide(false);
}

ArchitectureTests::ArchitectureTests(const clang::Sema &sema)
    : sources(sema.getSourceManager()), preprocessor(sema.getPreprocessor()) {
  // In the order of their code, so that a macro is known before it is tested.
  for (const clang::Decl *declaration : sema.getASTContext().getTraversalScope())
    if (declaration->getLocation().isValid())
      chosenIn(sources.getFileID(sources.getExpansionLoc(declaration->getLocation())));
}

const ArchitectureTests::Chosen &ArchitectureTests::chosenIn(clang::FileID file) {
  const auto [entry, isNew] = files.try_emplace(file);
  Chosen &chosen = entry->second;
  if (!isNew || sources.isInSystemHeader(sources.getLocForStartOfFile(file)))
    return chosen;
  const llvm::StringRef text = sources.getBufferDataOrNone(file).value_or("");
  if (llvm::none_of(macros.keys(), [&](llvm::StringRef macro) { return text.contains(macro); }))
    return chosen;
  // For each open `#if`, where it began to depend on the architecture.
  std::vector<std::optional<unsigned>> open;
  for (const frontend::Directive &directive : frontend::scanDirectives(text)) {
    const std::vector<frontend::Lexeme> words = frontend::lexCode(directive.argument);
    if (directive.name.starts_with("if"))
      open.emplace_back();
    if (open.empty())
      continue;
    if (directive.name.contains("if") && !open.back() &&
        llvm::any_of(words, [&](const auto &word) { return macros.contains(word.spelling); }) &&
        !agreesOnBothSides(directive))
      open.back() = directive.end;
    if (directive.name == "endif") {
      if (open.back())
        chosen.code.emplace_back(*open.back(), directive.end);
      open.pop_back();
    } else if (directive.name == "define" && !words.empty() &&
               llvm::any_of(open, [](const auto &start) { return start.has_value(); })) {
      macros.insert(words[0].spelling);
      if (!directive.argument.drop_front(words[0].spelling.size()).starts_with('('))
        chosen.definitions.emplace_back(directive.argument.data() - text.data(), directive.end);
    }
  }
  return chosen;
}

bool ArchitectureTests::overlaps(Stretches Chosen::*kind, clang::SourceLocation begin,
                                 clang::SourceLocation end) {
  if (begin.isInvalid() || end.isInvalid())
    return false;
  const auto [file, first] = sources.getDecomposedLoc(begin);
  const unsigned last = sources.getFileOffset(end);
  return llvm::any_of(chosenIn(file).*kind, [&](const auto &stretch) {
    return stretch.first <= last && first <= stretch.second;
  });
}

bool ArchitectureTests::govern(const clang::FunctionDecl &function) {
  const clang::Stmt *body = function.getBody();
  return body != nullptr && overlaps(&Chosen::code, sources.getExpansionLoc(body->getBeginLoc()),
                                     sources.getExpansionLoc(body->getEndLoc()));
}

bool ArchitectureTests::governWithin(const clang::Stmt *statement) {
  const auto *value = llvm::dyn_cast_or_null<clang::Expr>(statement);
  return statement != nullptr &&
         ((value != nullptr && govern(*value)) ||
          llvm::any_of(statement->children(), [&](auto *child) { return governWithin(child); }));
}

bool ArchitectureTests::govern(const clang::Expr &value) {
  if (llvm::isa<clang::IntegerLiteral, clang::CXXBoolLiteralExpr>(value)) {
    const clang::SourceLocation spelled = sources.getSpellingLoc(value.getExprLoc());
    return value.getExprLoc().isMacroID() && overlaps(&Chosen::definitions, spelled, spelled);
  }
  const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(&value);
  if (reference == nullptr)
    return false;
  const clang::ValueDecl *declared = reference->getDecl();
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declared))
    return function->isConstexpr() && govern(*function);
  if (const auto [known, isNew] = variables.try_emplace(declared, false); !isNew)
    return known->second;
  const clang::Expr *initial = nullptr;
  if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared))
    initial = variable->hasLocalStorage() ? nullptr : variable->getAnyInitializer();
  else if (const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(declared))
    initial = enumerator->getInitExpr();
  if (initial == nullptr)
    return false;
  const clang::SourceLocation place = sources.getExpansionLoc(initial->getExprLoc());
  const bool isGoverned = overlaps(&Chosen::code, place, place) || governWithin(initial);
  return variables[declared] = isGoverned;
}

} // namespace indexlint::lower
