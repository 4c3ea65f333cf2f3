#include "tool/fix/syntax/LocalStyle.h"

#include "tool/fix/syntax/Statements.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <array>

namespace indexlint::fix {
namespace {

class Vote {
public:
  void cast(bool isFor) { balance += isFor ? 1 : -1; }
  bool result(bool ifTied) const { return balance == 0 ? ifTied : balance > 0; }

private:
  int64_t balance = 0;
};

/// Nothing for a body that needs its braces.
std::optional<LocalStyle::Body> layoutOf(const frontend::Tokens &tokens, size_t body) {
  if (tokens[body] != "{")
    return tokens.startsLine(body) ? LocalStyle::Body::NextLine : LocalStyle::Body::SameLine;
  const std::vector<frontend::Span> statements = statementsOf(tokens, body);
  if (statements.size() == 1 && !isControl(tokens, statements.front()))
    return LocalStyle::Body::Braced;
  return std::nullopt;
}

bool isCastInCStyle(const frontend::Tokens &tokens, size_t token) {
  return tokens[token] == "(" && !tokens.isName(token - 1) && tokens.isName(token + 1) &&
         (tokens[token + 2] == ")" || tokens.spells(token + 2, "*)")) &&
         tokens.isName(tokens.skip(token));
}

} // namespace

LocalStyle::LocalStyle(const frontend::Tokens &tokens) {
  std::array<size_t, 3> bodies{};
  Vote spaceAfterIf;
  Vote spaceBeforeBrace;
  Vote braceOnOwnLine;
  Vote staticCast;
  for (size_t token = 0; token < tokens.size(); ++token) {
    if (tokens[token] == "static_cast" || isCastInCStyle(tokens, token))
      staticCast.cast(tokens[token] == "static_cast");
    if (!llvm::is_contained({"if", "for", "while"}, tokens[token]) || tokens[token + 1] != "(")
      continue;
    spaceAfterIf.cast(!tokens.gapAfter(token).empty());
    const size_t first = tokens.skip(token + 1);
    if (first >= tokens.size())
      break;
    if (tokens[first] == "{") {
      braceOnOwnLine.cast(tokens.startsLine(first));
      spaceBeforeBrace.cast(!tokens.gapAfter(first - 1).empty());
    }
    if (const auto layout = tokens[token] == "if" ? layoutOf(tokens, first) : std::nullopt)
      ++bodies[static_cast<size_t>(*layout)];
  }
  body = static_cast<Body>(std::ranges::max_element(bodies) - bodies.begin());
  hasSpaceAfterIf = spaceAfterIf.result(hasSpaceAfterIf);
  hasSpaceBeforeBrace = spaceBeforeBrace.result(hasSpaceBeforeBrace);
  hasBraceOnOwnLine = braceOnOwnLine.result(hasBraceOnOwnLine);
  usesStaticCast = staticCast.result(usesStaticCast);
}

std::string LocalStyle::ifHead(llvm::StringRef condition) const {
  return (hasSpaceAfterIf ? "if (" : "if(") + condition.str() + ")";
}

std::string LocalStyle::openingBrace(llvm::StringRef indent) const {
  if (hasBraceOnOwnLine)
    return "\n" + indent.str() + "{";
  return hasSpaceBeforeBrace ? " {" : "{";
}

std::string indentStepAt(const frontend::Tokens &tokens, size_t token) {
  for (auto block = blockAround(tokens, token); block; block = blockAround(tokens, *block)) {
    llvm::StringRef step = tokens.indentOf(*block + 1);
    if (step.consume_front(tokens.indentOf(tokens.partner(*block).value_or(*block))) &&
        !step.empty())
      return step.str();
  }
  return "  ";
}

} // namespace indexlint::fix
