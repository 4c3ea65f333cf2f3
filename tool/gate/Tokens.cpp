#include "tool/gate/Tokens.h"

#include "checks/frontend/TextScan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint {
namespace {

using Span = llvm::ArrayRef<llvm::StringRef>;

constexpr size_t kLongestCode = 64;

bool isWord(llvm::StringRef token) { return llvm::isAlnum(token[0]) || token[0] == '_'; }
bool opens(llvm::StringRef token) { return token == "(" || token == "[" || token == "{"; }
bool closes(llvm::StringRef token) { return token == ")" || token == "]" || token == "}"; }

/// Drops a token for each character, if `rest` starts with just those.
bool consume(Span &rest, llvm::StringRef characters) {
  const auto isSame = [](llvm::StringRef token, char character) {
    return token.size() == 1 && token[0] == character;
  };
  if (!std::ranges::equal(rest.take_front(characters.size()), characters, isSame))
    return false;
  rest = rest.drop_front(characters.size());
  return true;
}

/// Drops one token, or all up to its partner if it opens a bracket.
void skipOne(Span &rest) {
  int depth = 0;
  do {
    depth += static_cast<int>(opens(rest.front())) - static_cast<int>(closes(rest.front()));
    rest = rest.drop_front();
  } while (depth > 0 && !rest.empty());
}

void skipGridAndBlock(Span &rest) {
  for (int commas = 0; !rest.empty() && rest.front() != ";"; skipOne(rest))
    if (Span end = rest; consume(end, ">>>") || (rest.front() == "," && ++commas == 2))
      return;
}

void skipOperand(Span &rest) {
  rest = rest.drop_while([](llvm::StringRef token) { return !isWord(token) && !opens(token); });
  while (!rest.empty()) {
    const llvm::StringRef token = rest.front();
    skipOne(rest);
    if (token.ends_with("_cast"))
      rest = rest.drop_until([](llvm::StringRef next) { return next == "("; });
    if (consume(rest, ".") || consume(rest, "->") || consume(rest, "::") || rest.empty())
      continue;
    const bool isCast = token == "(" && isWord(rest.front());
    if (rest.front() != "(" && rest.front() != "[" && !isCast)
      return;
  }
}

std::string joined(Span tokens) {
  std::string text;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (index != 0 && isWord(token) && isWord(tokens[index - 1]))
      text += ' ';
    text += token;
  }
  return text;
}

} // namespace

Tokens::Tokens(const SourceLines &lines) : source(lines) {
  const llvm::StringRef text = lines.text();
  bool isInDirective = false;
  for (size_t at = 0; at < text.size();) {
    const llvm::StringRef piece = pieceAt(text, at);
    if (isComment(piece))
      commentPieces.push_back(piece);
    else if (piece == "#")
      isInDirective = true;
    else if (piece == "\n" && !text.take_front(at).ends_with('\\'))
      isInDirective = false;
    else if (!isInDirective && !llvm::isSpace(piece[0]) && piece != "\\")
      code.push_back(piece);
    at += piece.size();
  }
  findStatements();
}

void Tokens::findStatements() {
  statementStarts.push_back(0);
  // For each open parenthesis, whether it starts the head of an `if` or a loop.
  std::vector<bool> areHeads;
  bool isInLaunch = false;
  for (const auto [index, token] : llvm::enumerate(code)) {
    Span rest = Span(code).drop_front(index);
    isInLaunch = (isInLaunch && token != ";") || consume(rest, "<<<");
    bool isLast = token == ";" || token == "else" ||
                  ((token == "{" || token == "}") && areHeads.empty() && !isInLaunch);
    if (token == "(") {
      areHeads.push_back(index != 0 &&
                         llvm::is_contained({"if", "constexpr", "for", "while"}, code[index - 1]));
    } else if (token == ")" && !areHeads.empty()) {
      isLast = areHeads.back();
      areHeads.pop_back();
    }
    if (isLast || index + 1 == code.size())
      statementStarts.push_back(index + 1);
  }
}

size_t Tokens::indexOf(const Place &place) const {
  const char *start = source.text().data() + source.offsetOf(place);
  return llvm::partition_point(code, [&](llvm::StringRef token) { return token.end() <= start; }) -
         code.begin();
}

Span Tokens::statementAt(const Place &place) const {
  const auto end = std::ranges::upper_bound(statementStarts, indexOf(place));
  if (end == statementStarts.end())
    return {};
  return Span(code).take_front(*end).drop_front(*std::prev(end));
}

std::string Tokens::codeAt(const Place &place) const {
  const Span from = Span(code).drop_front(indexOf(place)).take_front(kLongestCode);
  Span rest = from;
  const bool isLaunch = consume(rest, "<<<");
  if (isLaunch)
    skipGridAndBlock(rest);
  else
    skipOperand(rest);
  return joined(from.drop_back(rest.size())) + (isLaunch ? ">>>" : "");
}

} // namespace indexlint
