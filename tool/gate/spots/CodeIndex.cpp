#include "tool/gate/spots/CodeIndex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint::gate {
namespace {

using Pieces = llvm::ArrayRef<llvm::StringRef>;

constexpr size_t kLongestCode = 64;

bool isWord(llvm::StringRef token) { return llvm::isAlnum(token[0]) || token[0] == '_'; }
bool opens(llvm::StringRef token) { return token == "(" || token == "[" || token == "{"; }
bool closes(llvm::StringRef token) { return token == ")" || token == "]" || token == "}"; }

/// Drops a token for each character, if `rest` starts with just those.
bool consume(Pieces &rest, llvm::StringRef characters) {
  const auto isSame = [](llvm::StringRef token, char character) {
    return token.size() == 1 && token[0] == character;
  };
  if (!std::ranges::equal(rest.take_front(characters.size()), characters, isSame))
    return false;
  rest = rest.drop_front(characters.size());
  return true;
}

/// Drops one token, or all up to its partner if it opens a bracket.
void skipOne(Pieces &rest) {
  int depth = 0;
  do {
    depth += static_cast<int>(opens(rest.front())) - static_cast<int>(closes(rest.front()));
    rest = rest.drop_front();
  } while (depth > 0 && !rest.empty());
}

void skipGridAndBlock(Pieces &rest) {
  for (int commas = 0; !rest.empty() && rest.front() != ";"; skipOne(rest))
    if (Pieces end = rest; consume(end, ">>>") || (rest.front() == "," && ++commas == 2))
      return;
}

void skipOperand(Pieces &rest) {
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

std::string joined(Pieces tokens) {
  std::string text;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (index != 0 && isWord(token) && isWord(tokens[index - 1]))
      text += ' ';
    text += token;
  }
  return text;
}

/// Baselines were written with words ending at any other character, as at the point of `1.5f`.
void addPieces(llvm::StringRef token, std::vector<llvm::StringRef> &pieces) {
  if (token.ends_with('"') || token.ends_with('\'')) {
    pieces.push_back(token);
    return;
  }
  for (; !token.empty(); token = token.drop_front(pieces.back().size())) {
    const llvm::StringRef word =
        token.take_while([](char each) { return isWord({&each, 1}) || each == '\''; });
    pieces.push_back(word.empty() ? token.take_front() : word);
  }
}

} // namespace

CodeIndex::CodeIndex(const frontend::SourceLines &lines) : source(lines), tokens(lines.text()) {
  for (const size_t token : llvm::seq(tokens.size()))
    addPieces(tokens[token], code);
  findStatements();
}

void CodeIndex::findStatements() {
  statementStarts.push_back(0);
  // For each open parenthesis, whether it starts the head of an `if` or a loop.
  std::vector<bool> areHeads;
  bool isInLaunch = false;
  for (const auto [index, token] : llvm::enumerate(code)) {
    Pieces rest = Pieces(code).drop_front(index);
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

size_t CodeIndex::indexOf(const Place &place) const {
  const char *start = source.text().data() + source.offsetOf(place);
  return llvm::partition_point(code, [&](llvm::StringRef token) { return token.end() <= start; }) -
         code.begin();
}

Pieces CodeIndex::statementAt(const Place &place) const {
  const auto end = std::ranges::upper_bound(statementStarts, indexOf(place));
  if (end == statementStarts.end())
    return {};
  return Pieces(code).take_front(*end).drop_front(*std::prev(end));
}

std::string CodeIndex::codeAt(const Place &place) const {
  const Pieces from = Pieces(code).drop_front(indexOf(place)).take_front(kLongestCode);
  Pieces rest = from;
  const bool isLaunch = consume(rest, "<<<");
  if (isLaunch)
    skipGridAndBlock(rest);
  else
    skipOperand(rest);
  return joined(from.drop_back(rest.size())) + (isLaunch ? ">>>" : "");
}

} // namespace indexlint::gate
