#include "checks/frontend/recover/TokenEdits.h"

#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::frontend {
namespace {

std::optional<clang::tok::TokenKind> punctuationOf(llvm::StringRef word) {
  for (unsigned number = 0; number < clang::tok::NUM_TOKENS; ++number) {
    const auto kind = static_cast<clang::tok::TokenKind>(number);
    if (const char *spelling = clang::tok::getPunctuatorSpelling(kind);
        spelling != nullptr && word == spelling)
      return kind;
  }
  return std::nullopt;
}

} // namespace

void TokenEdits::insertBefore(size_t at, llvm::StringRef words) {
  at = std::min(at, tokens.size() - 1);
  for (const llvm::StringRef word : llvm::split(words, ' ')) {
    clang::Token &token = insertions[at].emplace_back();
    token.startToken();
    token.setLocation(tokens[tokens.isOwn(at) ? at : at - 1].getLocation());
    if (const std::optional<clang::tok::TokenKind> kind = punctuationOf(word)) {
      token.setKind(*kind);
    } else {
      token.setIdentifierInfo(&names.get(word));
      token.setKind(token.getIdentifierInfo()->getTokenID());
    }
  }
}

void TokenEdits::drop(size_t first, size_t end) {
  for (; first < std::min(end, tokens.size() - 1); ++first)
    isDropped[first] = true;
}

std::vector<clang::Token> TokenEdits::apply() const {
  std::vector<clang::Token> edited;
  edited.reserve(tokens.size());
  auto next = insertions.begin();
  for (const auto [at, token] : llvm::enumerate(tokens.all())) {
    if (next != insertions.end() && next->first == at)
      llvm::append_range(edited, (next++)->second);
    if (!isDropped[at])
      edited.push_back(token);
  }
  return edited;
}

} // namespace indexlint::frontend
