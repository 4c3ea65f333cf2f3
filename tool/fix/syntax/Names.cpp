#include "tool/fix/syntax/Names.h"

#include "tool/fix/syntax/Operations.h"
#include "tool/fix/syntax/Statements.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::fix {
namespace {

constexpr unsigned kDeepestCall = 4;

bool isRedefined(const frontend::Tokens &tokens, frontend::Span span, llvm::StringRef name) {
  for (size_t token = span.first; token < span.last; ++token) {
    const bool isDeclared = tokens.isName(token - 1) && tokens[token - 1] != "return";
    if (tokens[token] == name && tokens[token - 1] != "." &&
        (isDeclared || isAssigned(tokens, token) || takesAddress(tokens, token)))
      return true;
  }
  return false;
}

/// The last token of each item between a pair of brackets.
std::vector<size_t> itemEndsIn(const frontend::Tokens &tokens, size_t opener) {
  std::vector<size_t> ends;
  const size_t closer = tokens.partner(opener).value_or(opener);
  for (size_t token = opener + 1; token <= closer; token = tokens.skip(token))
    if (token == closer || tokens[token] == ",")
      ends.push_back(token - 1);
  return ends;
}

bool isHandedOn(const frontend::Tokens &tokens, size_t at, llvm::StringRef name, unsigned depth) {
  const std::optional<FunctionText> function = functionAround(tokens, at);
  if (!function || depth == kDeepestCall)
    return false;
  const size_t body = function->body;
  const frontend::Span head = headOf(tokens, body);
  // In a loop, a later change comes round.
  const size_t last = tokens.parent(at) == body ? at : tokens.skip(body);
  if (!tokens.mentions(head, name) || isRedefined(tokens, {body, last}, name))
    return false;
  if (tokens.mentions(head, "__global__"))
    return true;

  size_t parameter = head.first;
  while (tokens[parameter] != name)
    ++parameter;
  const size_t list = tokens.parent(parameter).value_or(head.first);
  const std::vector<size_t> parameters = itemEndsIn(tokens, list);
  const size_t position = llvm::find(parameters, parameter) - parameters.begin();
  bool isCalled = false;
  for (size_t token = 0; token < tokens.size(); ++token) {
    if (tokens[token] != tokens[list - 1] || !functionAround(tokens, token))
      continue;
    const std::vector<size_t> given =
        itemEndsIn(tokens, endOfTemplateArguments(tokens, token + 1).value_or(token) + 1);
    if (position >= given.size() || tokens[given[position]] != name ||
        !llvm::is_contained({"(", ","}, tokens[given[position] - 1]) ||
        !isHandedOn(tokens, token, name, depth + 1))
      return false;
    isCalled = true;
  }
  return isCalled;
}

} // namespace

std::optional<FunctionText> functionAround(const frontend::Tokens &tokens, size_t token) {
  std::optional<FunctionText> outermost;
  for (auto block = blockAround(tokens, tokens[token] == "}" ? token - 1 : token); block;
       block = blockAround(tokens, *block)) {
    // Its parameters are the last parentheses before a constructor's initialisers.
    std::optional<size_t> list;
    for (size_t at = headOf(tokens, *block).first;
         at < *block && (!list || tokens[at] != ":" || tokens[at - 1] != ")"); at = tokens.skip(at))
      if (tokens[at] == "(")
        list = at;
    const frontend::Span head = headOf(tokens, *block);
    const bool isScope = !tokens.mentions(head, "template") &&
                         llvm::is_contained({"namespace", "struct", "class"}, tokens[head.first]) &&
                         tokens[*block - 1] != ")";
    if (list && !isScope)
      outermost = {*list - 1, *block};
  }
  return outermost;
}

bool meansKernelParameter(const frontend::Tokens &tokens, size_t at, llvm::StringRef name) {
  return isHandedOn(tokens, at, name, 0);
}

} // namespace indexlint::fix
