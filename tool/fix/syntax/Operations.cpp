#include "tool/fix/syntax/Operations.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::fix {
namespace {

struct Infix {
  llvm::StringLiteral symbol;
  int precedence;
};

/// The longer of two symbols that start alike comes first.
constexpr Infix kInfixes[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7},
                              {">=", 7}, {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},
                              {"&", 5},  {"<", 7},  {">", 7},  {"+", 9},  {"-", 9},
                              {"*", 10}, {"/", 10}, {"%", 10}, {"?", 0},  {":", 0}};

const Infix *infixAt(const frontend::Tokens &tokens, size_t token) {
  if (tokens[token] == ">" && tokens[token + 1] == ">" && tokens[token + 2] == ">")
    return nullptr;
  const Infix *found =
      llvm::find_if(kInfixes, [&](const Infix &each) { return tokens.spells(token, each.symbol); });
  return found == std::end(kInfixes) ? nullptr : found;
}

bool isOneOf(llvm::StringRef token, llvm::StringRef characters) {
  return token.size() == 1 && characters.contains(token);
}

/// Steps over the calls, subscripts and members that follow an operand.
size_t afterPostfixes(const frontend::Tokens &tokens, size_t token) {
  while (true) {
    if (isOneOf(tokens[token], "([{") && tokens.partner(token)) {
      token = tokens.skip(token);
    } else if (tokens[token] == "." || tokens.spells(token, "->") || tokens.spells(token, "::")) {
      token += tokens[token] == "." ? 1 : 2;
      token += tokens.isWord(token) ? 1 : 0;
    } else if (tokens.spells(token, "++") || tokens.spells(token, "--")) {
      token += 2;
    } else if (const std::optional<size_t> closer = endOfTemplateArguments(tokens, token)) {
      token = *closer + 1;
    } else {
      return token;
    }
  }
}

std::optional<frontend::Span> expressionAt(const frontend::Tokens &tokens, size_t first,
                                           int leastPrecedence);

/// The operation whose left operand is `left`.
std::optional<BinaryOperation> operationAfter(const frontend::Tokens &tokens, frontend::Span left,
                                              int leastPrecedence) {
  const Infix *infix = infixAt(tokens, left.last + 1);
  if (infix == nullptr || infix->precedence < leastPrecedence)
    return std::nullopt;
  const frontend::Span symbol{left.last + 1, left.last + infix->symbol.size()};
  const std::optional<frontend::Span> right =
      expressionAt(tokens, symbol.last + 1, infix->precedence + 1);
  return right ? std::optional(BinaryOperation{left, symbol, *right}) : std::nullopt;
}

std::optional<frontend::Span> expressionAt(const frontend::Tokens &tokens, size_t first,
                                           int leastPrecedence) {
  std::optional<frontend::Span> span = operandAt(tokens, first);
  while (const auto operation =
             span ? operationAfter(tokens, *span, leastPrecedence) : std::nullopt)
    span->last = operation->right.last;
  return span;
}

} // namespace

std::optional<size_t> endOfTemplateArguments(const frontend::Tokens &tokens, size_t token) {
  if (tokens[token] != "<" || !tokens.isName(token - 1) || tokens[token + 1] == "<")
    return std::nullopt;
  for (int depth = 0; token < tokens.size(); token = tokens.skip(token)) {
    if (isOneOf(tokens[token], ";?|&=)]}"))
      break;
    depth += tokens[token] == "<" ? 1 : 0;
    if (tokens[token] == ">" && tokens[token - 1] != "-" && --depth == 0)
      return token;
  }
  return std::nullopt;
}

std::optional<frontend::Span> operandAt(const frontend::Tokens &tokens, size_t first) {
  size_t token = first;
  while (true) {
    const size_t next = tokens.skip(token);
    const bool isCast =
        tokens[token] == "(" && (tokens.isWord(next) || isOneOf(tokens[next], "(~"));
    if (!isCast && !isOneOf(tokens[token], "+-!~*&:."))
      break;
    token = next;
  }
  if (!tokens.isWord(token) && !(isOneOf(tokens[token], "({") && tokens.partner(token)))
    return std::nullopt;
  return frontend::Span{first, afterPostfixes(tokens, tokens.skip(token)) - 1};
}

std::optional<frontend::Span> argumentAt(const frontend::Tokens &tokens, size_t first) {
  return expressionAt(tokens, first, 0);
}

std::optional<BinaryOperation> operationAt(const frontend::Tokens &tokens, Anchor anchor,
                                           llvm::ArrayRef<llvm::StringRef> symbols) {
  std::optional<BinaryOperation> found;
  std::optional<frontend::Span> left = operandAt(tokens, anchor.first);
  while (const auto operation = left ? operationAfter(tokens, *left, 1) : std::nullopt) {
    left->last = operation->right.last;
    const size_t firstLine = tokens.spelling(*left).split('\n').first.size();
    if (tokens.begin(anchor.first) + firstLine == anchor.endOffset &&
        llvm::is_contained(symbols, tokens.spelling(operation->symbol)))
      found = operation;
  }
  return found;
}

bool isGrouping(const frontend::Tokens &tokens, size_t token) {
  // After a `)`, a `(` is far more often the operand of a cast than a call.
  return tokens[token] == "(" && !tokens.isName(token - 1) && tokens[token - 1] != "]";
}

std::vector<size_t> callsIn(const frontend::Tokens &tokens, frontend::Span span) {
  constexpr llvm::StringLiteral kNotFunctions[] = {"if",     "for",         "while", "switch",
                                                   "sizeof", "static_cast", "int",   "unsigned",
                                                   "size_t", "float"};
  std::vector<size_t> calls;
  for (size_t token = span.first; token < span.last; ++token) {
    const size_t next = endOfTemplateArguments(tokens, token + 1).value_or(token) + 1;
    if (tokens.isName(token) && tokens[next] == "(" &&
        !llvm::is_contained(kNotFunctions, tokens[token]))
      calls.push_back(next);
  }
  return calls;
}

bool takesAddress(const frontend::Tokens &tokens, size_t token) {
  return tokens[token - 1] == "&" && llvm::is_contained({"(", ",", "="}, tokens[token - 2]);
}

bool isAssigned(const frontend::Tokens &tokens, size_t token) {
  for (const llvm::StringRef step : {"++", "--"})
    if (tokens.spells(token - 2, step) || tokens.spells(token + 1, step))
      return true;
  const Infix *infix = infixAt(tokens, token + 1);
  return tokens[token + 1 + (infix == nullptr ? 0 : infix->symbol.size())] == "=";
}

} // namespace indexlint::fix
