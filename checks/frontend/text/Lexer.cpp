#include "checks/frontend/text/Lexer.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace indexlint::frontend {
namespace {

const clang::LangOptions &modernCxx() {
  static const clang::LangOptions options = [] {
    clang::LangOptions made;
    made.LineComment = made.DollarIdents = true;
    made.CPlusPlus = made.CPlusPlus11 = made.CPlusPlus14 = made.CPlusPlus17 = true;
    made.RawStringLiterals = true;
    return made;
  }();
  return options;
}

Lexeme::Kind kindOf(const clang::Token &token, llvm::StringRef spelling) {
  if (token.is(clang::tok::raw_identifier))
    return Lexeme::Kind::Name;
  // One that is not closed is of no kind to Clang.
  if (token.is(clang::tok::comment) || spelling.starts_with("/*"))
    return Lexeme::Kind::Comment;
  return token.isLiteral() || spelling.starts_with('"') || spelling.starts_with('\'')
             ? Lexeme::Kind::Literal
             : Lexeme::Kind::Punctuation;
}

std::vector<Lexeme> lex(llvm::StringRef text, bool keepsComments) {
  // The lexer needs a zero after the text.
  const std::string copy = text.str();
  clang::Lexer lexer({}, modernCxx(), copy.data(), copy.data(), copy.data() + copy.size());
  lexer.SetCommentRetentionState(keepsComments);
  std::vector<Lexeme> lexemes;
  bool isFirstOnLine = true;
  bool isInDirective = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    llvm::StringRef spelling =
        text.take_front(lexer.getBufferLocation() - copy.data()).take_back(token.getLength());
    while (spelling.consume_front("\\\n")) {
    }
    if (token.isAtStartOfLine()) {
      isFirstOnLine = true;
      isInDirective = false;
    }
    const Lexeme::Kind kind = kindOf(token, spelling);
    const bool startsDirective = isFirstOnLine && token.is(clang::tok::hash);
    isInDirective = isInDirective || startsDirective;
    isFirstOnLine = isFirstOnLine && kind == Lexeme::Kind::Comment;
    if (kind != Lexeme::Kind::Punctuation)
      lexemes.push_back({spelling, kind, false, isInDirective});
    for (size_t at = 0; kind == Lexeme::Kind::Punctuation && at < spelling.size(); ++at)
      if (spelling[at] != '\\' && spelling[at] != '\n')
        lexemes.push_back({spelling.substr(at, 1), kind, startsDirective, isInDirective});
  }
  return lexemes;
}

} // namespace

std::vector<Lexeme> lex(llvm::StringRef text) { return lex(text, /*keepsComments=*/true); }

std::vector<Lexeme> lexCode(llvm::StringRef text) { return lex(text, /*keepsComments=*/false); }

} // namespace indexlint::frontend
