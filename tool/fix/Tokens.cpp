#include "tool/fix/Tokens.h"

#include "checks/frontend/TextScan.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint::fixing {
namespace {

constexpr llvm::StringLiteral kOpeners = "([{";
constexpr llvm::StringLiteral kClosers = ")]}";

bool isNameCharacter(char character) {
  return llvm::isAlnum(character) || character == '_' || character == '$' ||
         !llvm::isASCII(character);
}

/// As `pieceAt`, but a name may hold letters beyond ASCII.
llvm::StringRef wholePieceAt(llvm::StringRef text, size_t at) {
  const llvm::StringRef piece = pieceAt(text, at);
  const llvm::StringRef name = text.substr(at).take_while(isNameCharacter);
  return name.size() > piece.size() ? name : piece;
}

} // namespace

Tokens::Tokens(llvm::StringRef text) : text(text) {
  bool isInDirective = false;
  for (size_t at = 0; at < text.size();) {
    const llvm::StringRef piece = wholePieceAt(text, at);
    at += piece.size();
    if (piece == "\\" && text.substr(at).starts_with('\n'))
      ++at;
    else if (piece == "\n" || piece == "#")
      isInDirective = piece == "#";
    else if (!isInDirective && !llvm::isSpace(piece[0]) && !isComment(piece))
      tokens.push_back({piece, std::nullopt, std::nullopt});
  }
  pairBrackets();
}

void Tokens::pairBrackets() {
  std::optional<uint32_t> open;
  for (uint32_t index = 0; index < tokens.size(); ++index) {
    Entry &token = tokens[index];
    const size_t kind = kClosers.find(token.spelling[0]);
    if (open && kind != llvm::StringRef::npos && tokens[*open].spelling[0] == kOpeners[kind]) {
      token.partner = open;
      tokens[*open].partner = index;
      open = tokens[*open].parent;
    }
    token.parent = open;
    if (kOpeners.contains(token.spelling[0]))
      open = index;
  }
}

llvm::StringRef Tokens::operator[](size_t token) const {
  return token < size() ? tokens[token].spelling : "";
}

std::optional<size_t> Tokens::startingAt(size_t offset) const {
  const auto found = std::ranges::lower_bound(tokens, offset, {}, [&](const Entry &token) {
    return static_cast<size_t>(token.spelling.data() - text.data());
  });
  const size_t token = found - tokens.begin();
  return token < size() && begin(token) == offset ? std::optional(token) : std::nullopt;
}

bool Tokens::isName(size_t token) const {
  return token < size() && isNameCharacter((*this)[token][0]) && !llvm::isDigit((*this)[token][0]);
}

bool Tokens::isWord(size_t token) const {
  return (*this)[token].size() > 1 || (token < size() && isNameCharacter((*this)[token][0]));
}

bool Tokens::spells(size_t token, llvm::StringRef characters) const {
  return token < size() && text.substr(begin(token)).starts_with(characters);
}

bool Tokens::mentions(Span span, llvm::StringRef word) const {
  for (size_t token = span.first; token <= span.last; ++token)
    if ((*this)[token] == word)
      return true;
  return false;
}

std::optional<size_t> Tokens::partner(size_t token) const {
  return token < size() ? tokens[token].partner : std::nullopt;
}

size_t Tokens::skip(size_t token) const {
  return std::max(token, partner(token).value_or(token)) + 1;
}

llvm::StringRef Tokens::gapAfter(size_t token) const {
  return text.slice(end(token), token + 1 < size() ? begin(token + 1) : text.size());
}

std::optional<size_t> Tokens::lineEndAfter(size_t token) const {
  const llvm::StringRef gap = gapAfter(token);
  for (size_t at = 0; at < gap.size(); at += pieceAt(gap, at).size())
    if (gap[at] == '\n')
      return end(token) + at;
  return std::nullopt;
}

llvm::StringRef Tokens::lineBefore(size_t token) const {
  const llvm::StringRef before = text.take_front(begin(token));
  return before.substr(before.rfind('\n') + 1);
}

bool Tokens::startsLine(size_t token) const { return lineBefore(token) == indentOf(token); }

llvm::StringRef Tokens::indentOf(size_t token) const {
  return lineBefore(token).take_while(llvm::isSpace);
}

} // namespace indexlint::fixing
