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
  if (const auto head = tokens.parent(name); head && tokens[*head - 1] == "for")
    if (const std::optional<frontend::Span> start = statementAt(tokens, *head + 1))
      if (auto declaration = asDeclaration(tokens, *start);
          declaration && llvm::any_of(declaration->declarators, isNamed))
        return declaration;
  for (auto block = blockAround(tokens, name); block; block = blockAround(tokens, *block)) {
    for (const frontend::Span statement : statementsOf(tokens, *block)) {
      std::optional<VariableDeclaration> declaration = asDeclaration(tokens, statement);
      if (statement.first < name && declaration && llvm::any_of(declaration->declarators, isNamed))
        return declaration;
    }
  }
  return std::nullopt;
}

/// The name of the variable that the value at a token ends up in.
std::optional<size_t> destinationOf(const frontend::Tokens &tokens, size_t token) {
  while (tokens.parent(token) && isGrouping(tokens, *tokens.parent(token)))
    token = *tokens.parent(token);
  while (!llvm::is_contained({"", "=", ";", ",", "(", "[", "{", "}"}, tokens[token - 1]))
    token = tokens.partner(token - 1).value_or(token - 1);
  if (tokens[token - 1] != "=")
    return std::nullopt;
  const size_t name = token - (tokens[token - 2] == "+" ? 3 : 2);
  if (!tokens.isName(name) || tokens[name - 1] == "." || tokens.spells(name - 2, "->"))
    return std::nullopt;
  return name;
}

bool isInHeadOfLoop(const frontend::Tokens &tokens, size_t token) {
  return tokens.parent(token) && tokens[*tokens.parent(token) - 1] == "for";
}

/// Whether the use of a variable at a token means the same in a wider type. As an argument it may
/// pick another overload or miss a format, and an unsigned value may be meant to wrap.
bool isIndifferentToWidth(const frontend::Tokens &tokens, size_t use, bool isUnsigned) {
  size_t token = use;
  while (tokens.parent(token) && isGrouping(tokens, *tokens.parent(token)))
    token = *tokens.parent(token);
  const std::optional<size_t> around = tokens.parent(token);
  if (!around || takesAddress(tokens, use) ||
      (tokens[*around] == "(" &&
       !llvm::is_contained({"if", "for", "while"}, tokens[*around - 1])) ||
      (tokens[*around] == "{" &&
       !llvm::is_contained({")", ";", "{", "}", "else", "do"}, tokens[*around - 1])))
    return false;
  const bool isIndex = tokens[*around] == "[";
  frontend::Span whole{token, token};
  while (whole.first - 1 != *around && !llvm::is_contained({";", "}"}, tokens[whole.first - 1]))
    --whole.first;
  while (whole.last + 1 != tokens.partner(*around) && whole.last + 1 < tokens.size() &&
         !llvm::is_contained({";", "{"}, tokens[whole.last + 1]))
    whole.last = tokens.skip(whole.last + 1) - 1;
  for (size_t at = whole.first; at <= whole.last;
       at = tokens[at] == "[" || (tokens[at] == "(" && !isGrouping(tokens, at)) ? tokens.skip(at)
                                                                                : at + 1) {
    const bool isWrapping = tokens.spells(at, "<<") || tokens[at] == "~" ||
                            (!isIndex && llvm::is_contained({"*", "-"}, tokens[at]));
    if (llvm::is_contained({"auto", "sizeof", "decltype"}, tokens[at]) ||
        (isUnsigned && isWrapping))
      return false;
  }
  return true;
}

/// Gives one variable of a declaration the type, and leaves its neighbours theirs.
std::optional<Replacements> retype(const frontend::Tokens &tokens,
                                   const VariableDeclaration &declaration, const Declarator &own,
                                   const std::string &type, bool isUnsigned) {
  const bool isOfLoop = isInHeadOfLoop(tokens, own.name);
  const std::optional<frontend::Span> loop =
      isOfLoop ? statementAt(tokens, *tokens.parent(own.name) - 1) : std::nullopt;
  const size_t last = loop ? loop->last : tokens.skip(blockAround(tokens, own.name).value_or(0));
  for (size_t token = own.span.last + 1; token < last; ++token)
    if (tokens[token] == tokens[own.name] && tokens[token - 1] != "." && tokens[token + 1] != "=" &&
        !isIndifferentToWidth(tokens, token, isUnsigned))
      return std::nullopt;
  const frontend::Span narrow = withoutQualifiers(tokens, declaration.type);
  if (isOfLoop && declaration.declarators.size() > 1)
    return std::nullopt;
  const llvm::StringRef whole = tokens.spelling(declaration.type);
  const size_t start = tokens.begin(declaration.type.first);
  const std::string wide = applied(
      whole, Replacement{tokens.begin(narrow.first) - start, tokens.spelling(narrow).size(), type});
  const auto restart = [&](size_t comma, llvm::StringRef with) {
    return Replacements{replacementOf(tokens, {comma, comma}, ";"),
                        insertion(tokens.begin(comma + 1), with.str() + " ")};
  };
  Replacements replacements = &own == &declaration.declarators.front()
                                  ? Replacements{replacementOf(tokens, narrow, type)}
                                  : restart(own.span.first - 1, wide);
  if (&own != &declaration.declarators.back())
    llvm::append_range(replacements, restart(own.span.last + 1, whole));
  return replacements;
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
  const std::optional<size_t> name = destinationOf(tokens, operation.first);
  if (const std::optional<VariableDeclaration> variable =
          name ? declarationOf(tokens, *name) : std::nullopt) {
    const Declarator &own = *llvm::find_if(variable->declarators, [&](const Declarator &each) {
      return tokens[each.name] == tokens[*name];
    });
    const frontend::Span declared = withoutQualifiers(tokens, variable->type);
    const bool isScalar = own.name == own.span.first && tokens[own.name + 1] != "[";
    if (isScalar && hasWord(tokens, declared, isWideType)) {
      type = tokens.spelling(declared);
    } else if (isScalar && hasWord(tokens, declared, isNarrowType)) {
      const bool isUnsigned =
          hasWord(tokens, declared, [](llvm::StringRef word) { return word.starts_with('u'); });
      type = wideTypeOf(tokens, isUnsigned);
      const std::optional<Replacements> retyped = retype(tokens, *variable, own, type, isUnsigned);
      if (!retyped)
        return std::nullopt;
      replacements = *retyped;
    }
  }
  // A value that is merely narrowed needs no cast.
  const auto wrapping = operationAt(tokens, operation, {"*", "+", "<<"});
  if (wrapping && !hasWord(tokens, wrapping->left, isWideType))
    llvm::append_range(replacements, castOf(tokens, *operandAt(tokens, operation.first), type));
  return replacements.empty() ? std::nullopt : std::optional(replacements);
}

} // namespace indexlint::fix
