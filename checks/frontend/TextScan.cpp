#include "checks/frontend/TextScan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint {
namespace {

constexpr size_t kNowhere = llvm::StringRef::npos;

bool isWordCharacter(char character) { return llvm::isAlnum(character) || character == '_'; }

size_t endOfLine(llvm::StringRef text, size_t at) {
  for (at = text.find('\n', at); at != kNowhere; at = text.find('\n', at + 1))
    if (!text.take_front(at).ends_with('\\'))
      return at;
  return text.size();
}

size_t after(llvm::StringRef text, llvm::StringRef closer, size_t from) {
  const size_t at = text.find(closer, from);
  return at == kNowhere ? text.size() : at + closer.size();
}

size_t endOfQuoted(llvm::StringRef text, size_t start) {
  for (size_t at = start + 1; at < text.size(); ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '\n')
      return at;
    else if (text[at] == text[start])
      return at + 1;
  }
  return text.size();
}

size_t endOfWord(llvm::StringRef text, size_t start) {
  const bool isNumber = llvm::isDigit(text[start]);
  size_t end = start;
  while (end < text.size() && (isWordCharacter(text[end]) || (isNumber && text[end] == '\'')))
    ++end;
  if (!text.substr(end).starts_with('"') ||
      !llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, text.slice(start, end)))
    return end;
  const llvm::StringRef delimiter = text.substr(end + 1, 16).split('(').first;
  return after(text, (")" + delimiter + "\"").str(), end + 1);
}

/// The start of the next piece that may end a line or hide its end, from the start of a piece.
size_t skipPlainCode(llvm::StringRef text, size_t from) {
  size_t at = from;
  while (at < text.size() && text[at] != '\n' && text[at] != '/' && text[at] != '"' &&
         text[at] != '\'')
    ++at;
  // A quote may be part of a raw string or a number.
  while (at > from && isWordCharacter(text[at - 1]))
    --at;
  return at;
}

} // namespace

llvm::StringRef pieceAt(llvm::StringRef text, size_t at) {
  const llvm::StringRef rest = text.substr(at);
  if (rest.starts_with("//"))
    return text.slice(at, endOfLine(text, at));
  if (rest.starts_with("/*"))
    return text.slice(at, after(text, "*/", at + 2));
  if (rest[0] == '"' || rest[0] == '\'')
    return text.slice(at, endOfQuoted(text, at));
  return isWordCharacter(rest[0]) ? text.slice(at, endOfWord(text, at)) : rest.take_front();
}

bool isComment(llvm::StringRef piece) { return piece.starts_with("//") || piece.starts_with("/*"); }

llvm::StringRef Directive::includedName() const {
  const bool isDelimited = (argument.starts_with('<') && argument.ends_with('>')) ||
                           (argument.starts_with('"') && argument.ends_with('"'));
  return name == "include" && isDelimited ? argument.slice(1, argument.size() - 1) : "";
}

std::vector<Directive> scanDirectives(llvm::StringRef text) {
  std::vector<Directive> directives;
  bool isAtLineStart = true;
  bool isLeading = true;
  for (size_t at = 0; at < text.size();) {
    const llvm::StringRef piece = pieceAt(text, at);
    at += piece.size();
    if (piece == "#" && isAtLineStart) {
      const size_t start = at;
      const size_t lineEnd = endOfLine(text, at);
      while (at < lineEnd && !isComment(pieceAt(text, at)))
        at += pieceAt(text, at).size();
      const llvm::StringRef line = text.slice(start, at).ltrim();
      const llvm::StringRef name = line.take_while(isWordCharacter);
      directives.push_back({name, line.substr(name.size()).trim(), at, isLeading});
      isAtLineStart = false;
    } else if (piece == "\n") {
      isAtLineStart = true;
    } else if (!llvm::isSpace(piece[0]) && !isComment(piece)) {
      isAtLineStart = false;
      isLeading = false;
      at = skipPlainCode(text, at);
    }
  }
  return directives;
}

} // namespace indexlint
