#include "checks/frontend/text/Tokens.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint::frontend {
namespace {

constexpr llvm::StringLiteral kOpeners = "([{";
constexpr llvm::StringLiteral kClosers = ")]}";

} // namespace

Tokens::Tokens(llvm::StringRef text) : text(text) {
  for (const Lexeme &lexeme : lex(text)) {
    if (lexeme.isComment())
      commentSpellings.push_back(lexeme.spelling);
    else if (!lexeme.isInDirective)
      tokens.push_back({lexeme.spelling, lexeme.kind, std::nullopt, std::nullopt});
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
  return token < size() && tokens[token].kind == Lexeme::Kind::Name;
}

bool Tokens::isWord(size_t token) const {
  return token < size() && tokens[token].kind != Lexeme::Kind::Punctuation;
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
  size_t at = gap.find('\n');
  for (const Lexeme &lexeme : lex(gap))
    if (const size_t begin = lexeme.spelling.data() - gap.data(); begin < at)
      at = gap.find('\n', begin + lexeme.spelling.size());
  return at == llvm::StringRef::npos ? std::nullopt : std::optional(end(token) + at);
}

llvm::StringRef Tokens::lineBefore(size_t token) const {
  const llvm::StringRef before = text.take_front(begin(token));
  return before.substr(before.rfind('\n') + 1);
}

bool Tokens::startsLine(size_t token) const { return lineBefore(token) == indentOf(token); }

llvm::StringRef Tokens::indentOf(size_t token) const {
  return lineBefore(token).take_while(llvm::isSpace);
}

} // namespace indexlint::frontend
