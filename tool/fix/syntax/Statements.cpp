#include "tool/fix/syntax/Statements.h"

#include "tool/fix/syntax/Operations.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::fix {
namespace {

bool hasCondition(llvm::StringRef keyword) {
  return llvm::is_contained({"if", "for", "while", "switch"}, keyword);
}

/// A loop that a macro spells, such as `FOR_EACH(i, n) { ... }`.
bool isMacroLoop(const frontend::Tokens &tokens, size_t first) {
  return tokens.isName(first) && tokens[first + 1] == "(" && tokens[tokens.skip(first + 1)] == "{";
}

std::optional<size_t> semicolonFrom(const frontend::Tokens &tokens, size_t token) {
  for (; tokens[token] != ";"; token = tokens.skip(token))
    if (token >= tokens.size() || tokens[token] == "}")
      return std::nullopt;
  return token;
}

std::optional<size_t> lastOfStatement(const frontend::Tokens &tokens, size_t first) {
  if (tokens[first] == "{")
    return tokens.partner(first);
  if (tokens[first] == "do") {
    const std::optional<size_t> body = lastOfStatement(tokens, first + 1);
    return body ? semicolonFrom(tokens, *body + 1) : std::nullopt;
  }
  if (!hasCondition(tokens[first]) && !isMacroLoop(tokens, first))
    return semicolonFrom(tokens, first);
  const size_t condition = first + (tokens[first + 1] == "constexpr" ? 2 : 1);
  const std::optional<size_t> body = lastOfStatement(tokens, tokens.skip(condition));
  if (body && tokens[first] == "if" && tokens[*body + 1] == "else")
    return lastOfStatement(tokens, *body + 2);
  return body;
}

size_t skipWithTemplates(const frontend::Tokens &tokens, size_t token) {
  return tokens.skip(endOfTemplateArguments(tokens, token).value_or(token));
}

bool isPointerMark(llvm::StringRef token) { return token == "*" || token == "&"; }

/// The last of the names that a declaration or one of its declarators starts with.
std::optional<size_t> declaredName(const frontend::Tokens &tokens, size_t token) {
  while (tokens.isName(token) || isPointerMark(tokens[token]) || tokens[token] == ":" ||
         endOfTemplateArguments(tokens, token))
    token = skipWithTemplates(tokens, token);
  if (!tokens.isName(token - 1) ||
      !llvm::is_contained({"=", ",", ";", "(", "[", "{"}, tokens[token]))
    return std::nullopt;
  return token - 1;
}

} // namespace

std::optional<size_t> blockAround(const frontend::Tokens &tokens, size_t token) {
  std::optional<size_t> opener = tokens.parent(token);
  while (opener && tokens[*opener] != "{")
    opener = tokens.parent(*opener);
  return opener;
}

frontend::Span headOf(const frontend::Tokens &tokens, size_t block) {
  size_t first = block;
  while (!llvm::is_contained({"", ";", "{", "}", "(", "["}, tokens[first - 1]))
    first = tokens.partner(first - 1).value_or(first - 1);
  return {first, block};
}

bool isBodyOfVoidFunction(const frontend::Tokens &tokens, size_t block) {
  for (size_t token = headOf(tokens, block).first; token < block; token = tokens.skip(token))
    if (tokens[token] == "__global__" || (tokens[token] == "void" && tokens.isName(token + 1)))
      return true;
  return false;
}

std::optional<frontend::Span> statementAt(const frontend::Tokens &tokens, size_t first) {
  const std::optional<size_t> last = lastOfStatement(tokens, first);
  return last ? std::optional(frontend::Span{first, *last}) : std::nullopt;
}

std::vector<frontend::Span> statementsOf(const frontend::Tokens &tokens, size_t block) {
  std::vector<frontend::Span> statements;
  for (size_t token = block + 1; token != tokens.partner(block);) {
    const std::optional<frontend::Span> statement = statementAt(tokens, token);
    if (!statement)
      return {};
    statements.push_back(*statement);
    token = statement->last + 1;
  }
  return statements;
}

bool isControl(const frontend::Tokens &tokens, frontend::Span statement) {
  const llvm::StringRef first = tokens[statement.first];
  return hasCondition(first) || first == "do" || first == "{" ||
         isMacroLoop(tokens, statement.first);
}

std::optional<VariableDeclaration> asDeclaration(const frontend::Tokens &tokens,
                                                 frontend::Span statement) {
  if (!tokens.isName(statement.first) || isControl(tokens, statement) ||
      llvm::is_contained({"return", "goto", "case", "delete", "throw"}, tokens[statement.first]))
    return std::nullopt;
  std::optional<size_t> name = declaredName(tokens, statement.first);
  if (!name || *name == statement.first || tokens[*name - 1] == ":")
    return std::nullopt;
  size_t first = statement.first;
  while (first < *name && !isPointerMark(tokens[first]))
    first = skipWithTemplates(tokens, first);
  VariableDeclaration declaration{{statement.first, first - 1}, {}};
  for (size_t token = *name; token <= statement.last; token = skipWithTemplates(tokens, token)) {
    if (tokens[token] != "," && token != statement.last)
      continue;
    name = declaredName(tokens, first);
    if (!name)
      return std::nullopt;
    declaration.declarators.push_back({{first, token - 1}, *name});
    first = token + 1;
  }
  return declaration;
}

} // namespace indexlint::fix
