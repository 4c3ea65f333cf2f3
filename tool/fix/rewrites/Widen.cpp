#include "tool/fix/rewrites/Rewrites.h"
#include "tool/fix/syntax/LocalStyle.h"
#include "tool/fix/syntax/Statements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::fix {
namespace {

bool isWideType(llvm::StringRef word) {
  return llvm::is_contained({"long", "size_t", "ssize_t", "ptrdiff_t", "int64_t", "uint64_t"},
                            word);
}

bool isNarrowType(llvm::StringRef word) {
  return llvm::is_contained({"int", "signed", "unsigned", "uint", "int32_t", "uint32_t"}, word);
}

bool isQualifier(llvm::StringRef word) {
  return llvm::is_contained({"const", "volatile", "constexpr", "static", "register"}, word);
}

frontend::Span withoutQualifiers(const frontend::Tokens &tokens, frontend::Span type) {
  while (type.first < type.last && isQualifier(tokens[type.first]))
    ++type.first;
  while (type.first < type.last && isQualifier(tokens[type.last]))
    --type.last;
  return type;
}

bool hasWord(const frontend::Tokens &tokens, frontend::Span span,
             llvm::function_ref<bool(llvm::StringRef)> isWanted) {
  return llvm::any_of(llvm::seq_inclusive(span.first, span.last),
                      [&](size_t token) { return isWanted(tokens[token]); });
}

/// The last declaration of a name that is in scope at a token.
std::optional<VariableDeclaration> declarationOf(const frontend::Tokens &tokens, size_t name) {
  const auto isNamed = [&](const Declarator &each) { return tokens[each.name] == tokens[name]; };
  for (auto block = blockAround(tokens, name); block; block = blockAround(tokens, *block)) {
    for (const frontend::Span statement : statementsOf(tokens, *block)) {
      std::optional<VariableDeclaration> declaration = asDeclaration(tokens, statement);
      if (statement.first < name && declaration && llvm::any_of(declaration->declarators, isNamed))
        return declaration;
    }
  }
  return std::nullopt;
}

/// The declaration of the variable that the value at a token ends up in.
std::optional<VariableDeclaration> destinationOf(const frontend::Tokens &tokens, size_t token) {
  while (tokens.parent(token) && isGrouping(tokens, *tokens.parent(token)))
    token = *tokens.parent(token);
  while (!llvm::is_contained({"", "=", ";", ",", "(", "[", "{", "}"}, tokens[token - 1]))
    token = tokens.partner(token - 1).value_or(token - 1);
  if (tokens[token - 1] != "=")
    return std::nullopt;
  const size_t name = token - (tokens[token - 2] == "+" ? 3 : 2);
  if (!tokens.isName(name) || tokens[name - 1] == "." || tokens.spells(name - 2, "->"))
    return std::nullopt;
  if (const auto head = tokens.parent(name); head && tokens[*head - 1] == "for")
    if (const std::optional<frontend::Span> start = statementAt(tokens, *head + 1))
      if (std::optional<VariableDeclaration> declaration = asDeclaration(tokens, *start))
        return declaration;
  return declarationOf(tokens, name);
}

bool declaresOnlyScalars(const VariableDeclaration &declaration, const frontend::Tokens &tokens) {
  return llvm::all_of(declaration.declarators, [&](const Declarator &each) {
    return each.name == each.span.first && tokens[each.name + 1] != "[";
  });
}

/// A format would go on naming the old type, and nothing would object.
bool isPrinted(const frontend::Tokens &tokens, const Declarator &declarator) {
  const std::optional<size_t> block = blockAround(tokens, declarator.name);
  const size_t last = block ? tokens.skip(*block) : tokens.size();
  for (size_t token = declarator.name; token < last; ++token)
    if (tokens[token].ends_with("printf") &&
        tokens.mentions({token, tokens.skip(token + 1) - 1}, tokens[declarator.name]))
      return true;
  return false;
}

std::string wideTypeOf(const frontend::Tokens &tokens, bool isUnsigned) {
  if (isUnsigned)
    return "size_t";
  return tokens.mentions({0, tokens.size() - 1}, "int64_t") ? "int64_t" : "long long";
}

Replacements castOf(const frontend::Tokens &tokens, frontend::Span operand,
                    const std::string &type) {
  const size_t begin = tokens.begin(operand.first);
  if (!LocalStyle(tokens).usesStaticCast)
    return {insertion(begin, "(" + type + ")")};
  if (tokens.partner(operand.first) == operand.last)
    return {insertion(begin, "static_cast<" + type + ">")};
  return {insertion(begin, "static_cast<" + type + ">("), insertion(tokens.end(operand.last), ")")};
}

} // namespace

std::optional<Replacements> widen(const frontend::Tokens &tokens, Anchor operation) {
  Replacements replacements;
  std::string type = wideTypeOf(tokens, tokens[operation.first].starts_with("block") ||
                                            tokens[operation.first] == "gridDim");
  const std::optional<VariableDeclaration> variable = destinationOf(tokens, operation.first);
  if (variable && declaresOnlyScalars(*variable, tokens)) {
    const frontend::Span declared = withoutQualifiers(tokens, variable->type);
    if (hasWord(tokens, declared, isWideType)) {
      type = tokens.spelling(declared);
    } else if (hasWord(tokens, declared, isNarrowType)) {
      if (llvm::any_of(variable->declarators,
                       [&](const Declarator &each) { return isPrinted(tokens, each); }))
        return std::nullopt;
      type = wideTypeOf(tokens, hasWord(tokens, declared, [](llvm::StringRef word) {
                          return word.starts_with('u');
                        }));
      replacements.push_back(replacementOf(tokens, declared, type));
    }
  }
  // A value that is merely narrowed needs no cast.
  const auto wrapping = operationAt(tokens, operation, {"*", "+", "<<"});
  if (wrapping && !hasWord(tokens, wrapping->left, isWideType))
    llvm::append_range(replacements, castOf(tokens, *operandAt(tokens, operation.first), type));
  return replacements.empty() ? std::nullopt : std::optional(replacements);
}

} // namespace indexlint::fix
