#include "checks/frontend/recover/TokenStream.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::frontend {

namespace tok = clang::tok;

TokenStream::TokenStream(std::vector<clang::Token> all, const clang::SourceManager &sources)
    : tokens(std::move(all)) {
  std::vector<uint32_t> open;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    own.push_back(!sources.isInSystemHeader(token.getLocation()));
    partners.push_back(at);
    if (own.back() && token.is(tok::identifier))
      identifiers.try_emplace(token.getLocation(), at);
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace, tok::lesslessless)) {
      open.push_back(at);
    } else if (!open.empty() &&
               (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ||
                (token.is(tok::greatergreatergreater) &&
                 tokens[open.back()].is(tok::lesslessless) && (*this)[at + 1].is(tok::l_paren)))) {
      // `operator<<<T>` opens nothing.
      while (open.size() > 1 && tokens[open.back()].is(tok::lesslessless) &&
             token.isNot(tok::greatergreatergreater))
        open.pop_back();
      std::swap(partners[open.back()], partners[at]);
      open.pop_back();
    }
  }
  for (const uint32_t at : llvm::make_second_range(identifiers))
    if ((*this)[skipTemplateArguments(at + 1).value_or(at + 1)].is(tok::lesslessless))
      launched.insert(nameAt(at));
}

llvm::StringRef TokenStream::nameAt(size_t at) const {
  return (*this)[at].is(tok::identifier) ? (*this)[at].getIdentifierInfo()->getName() : "";
}

std::optional<size_t> TokenStream::positionOf(clang::SourceLocation location) const {
  const auto found = identifiers.find(location);
  return found != identifiers.end() ? std::optional(found->second) : std::nullopt;
}

size_t TokenStream::skip(size_t at) const {
  return (at < size() ? std::max<size_t>(partners[at], at) : at) + 1;
}

size_t TokenStream::skipBack(size_t at) const {
  return (at < size() ? std::min<size_t>(partners[at], at) : at) - 1;
}

size_t TokenStream::bracketAround(size_t at) const {
  for (--at; at < size(); at = skipBack(at))
    if (partners[at] > at)
      return at;
  return size();
}

std::optional<size_t> TokenStream::skipTemplateArguments(size_t less) const {
  if ((*this)[less].isNot(tok::less))
    return std::nullopt;
  int depth = 1;
  size_t at = less + 1;
  for (; depth > 0; at = skip(at)) {
    const clang::Token &token = (*this)[at];
    if (token.isOneOf(tok::eof, tok::semi, tok::r_paren, tok::r_square, tok::r_brace, tok::pipepipe,
                      tok::lesslessless, tok::greaterequal) ||
        (token.is(tok::ampamp) && !(*this)[at + 1].isOneOf(tok::greater, tok::comma)) ||
        (token.is(tok::question) && at == less + 2))
      return std::nullopt;
    depth += token.is(tok::less) && (*this)[at - 1].isNot(tok::numeric_constant) ? 1
             : token.is(tok::greater)                                            ? -1
             : token.is(tok::greatergreater)                                     ? -2
             : token.is(tok::greatergreatergreater)                              ? -3
                                                                                 : 0;
  }
  // One token may close the arguments around these as well.
  if (depth < 0)
    return at - 1;
  const bool goesOnAsComparison =
      (*this)[at].isLiteral() || (*this)[at].isOneOf(tok::minus, tok::exclaim, tok::kw_sizeof);
  return goesOnAsComparison ? std::nullopt : std::optional(at);
}

size_t TokenStream::skipQualifiedName(size_t at) const {
  for (at += (*this)[at].is(tok::coloncolon) ? 1 : 0; (*this)[at].is(tok::identifier);) {
    at = skipTemplateArguments(at + 1).value_or(at + 1);
    if ((*this)[at].isNot(tok::coloncolon))
      break;
    at += (*this)[at + 1].is(tok::kw_template) ? 2 : 1;
  }
  return at;
}

bool isTypeKeyword(const clang::Token &token) {
  return token.isOneOf(tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short, tok::kw_int,
                       tok::kw_long, tok::kw_signed, tok::kw_unsigned, tok::kw_float,
                       tok::kw_double, tok::kw_auto, tok::kw_wchar_t);
}

bool isQualifierKeyword(const clang::Token &token) {
  return token.isOneOf(tok::kw_const, tok::kw_volatile, tok::kw_restrict, tok::kw_static,
                       tok::kw_inline, tok::kw_constexpr, tok::kw_extern, tok::kw_virtual,
                       tok::kw_explicit, tok::kw_friend, tok::kw_mutable, tok::kw_typedef,
                       tok::kw_typename, tok::kw_thread_local, tok::kw_register);
}

bool looksLikeMacro(llvm::StringRef name) {
  constexpr size_t kShortest = 2;
  return (name.size() >= kShortest && llvm::none_of(name, llvm::isLower) &&
          llvm::count_if(name, llvm::isUpper) >= static_cast<ptrdiff_t>(kShortest)) ||
         (name.starts_with("__") && name.ends_with("__"));
}

} // namespace indexlint::frontend
