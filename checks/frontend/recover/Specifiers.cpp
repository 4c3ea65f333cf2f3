#include "checks/frontend/recover/Repairs.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::frontend {
namespace {

namespace tok = clang::tok;

/// A type, a declarator or a macro.
struct Word {
  size_t first;
  size_t end;
  bool mayBeMacro;
};

bool isClassKey(const clang::Token &token) {
  return token.isOneOf(tok::kw_class, tok::kw_struct, tok::kw_union, tok::kw_enum);
}

bool beginsWord(const clang::Token &token) {
  return token.isOneOf(tok::identifier, tok::kw___attribute, tok::kw_template, tok::kw_namespace,
                       tok::kw_using, tok::kw_operator) ||
         isTypeKeyword(token) || isQualifierKeyword(token) || isClassKey(token);
}

/// The words of a declaration up to its declarator's end, of which C++ allows only so many.
class Specifiers {
public:
  Specifiers(const TokenStream &tokens, size_t first) : tokens(tokens), end(first) {
    while (readNext()) {
    }
  }

  size_t allowedWords(llvm::StringRef className) const {
    const clang::Token &stop = tokens[end];
    if (stop.isOneOf(tok::kw_template, tok::kw_namespace, tok::kw_using, tok::kw_static_assert,
                     tok::kw_public, tok::kw_protected, tok::kw_private, tok::tilde) ||
        (!className.empty() && stop.is(tok::r_brace)))
      return 0;
    if (stop.is(tok::kw_operator))
      return beginsWord(tokens[end + 1]) ? 0 : 1;
    const bool isConstructor = !words.empty() && stop.is(tok::l_paren) && !className.empty() &&
                               tokens.nameAt(words.back().first) == className;
    const bool definesClass = hasClassKey && stop.isOneOf(tok::l_brace, tok::colon);
    return isConstructor || definesClass ? 1 : 2;
  }

  const TokenStream &tokens;
  size_t end;
  std::vector<Word> words;

private:
  bool readNext() {
    const clang::Token &token = tokens[end];
    const size_t first = end;
    if (token.isOneOf(tok::kw___attribute, tok::kw_alignas)) {
      end = tokens.skip(end + 1);
    } else if (isQualifierKeyword(token) || isClassKey(token) || tokens.nameAt(end) == "final" ||
               (!words.empty() && token.isOneOf(tok::star, tok::amp, tok::ampamp))) {
      hasClassKey |= isClassKey(token);
      ++end;
    } else if (isTypeKeyword(token)) {
      if (!std::exchange(hasTypeKeyword, true))
        words.push_back({first, first + 1, false});
      ++end;
    } else if (token.is(tok::identifier)) {
      end = tokens.skipQualifiedName(end);
      const bool mayBeMacro = end == first + 1 && looksLikeMacro(tokens.nameAt(first));
      const clang::Token &afterCall = tokens[tokens.skip(end)];
      if (mayBeMacro && tokens[end].is(tok::l_paren) && beginsWord(afterCall) &&
          !(afterCall.is(tok::kw_const) && !words.empty()))
        end = tokens.skip(end);
      words.push_back({first, end, mayBeMacro});
    } else {
      return false;
    }
    return true;
  }

  bool hasClassKey = false;
  bool hasTypeKeyword = false;
};

} // namespace

size_t dropMacrosAmongSpecifiers(TokenEdits &edits, size_t first, llvm::StringRef className) {
  const TokenStream &tokens = edits.tokens;
  const Specifiers specifiers(tokens, first);
  size_t count = specifiers.words.size();
  const size_t allowed = specifiers.allowedWords(className);
  for (const Word &word : specifiers.words) {
    // In `a * B * c` all three are operands.
    const bool touchesWord = beginsWord(tokens[word.end]) || allowed == 0;
    if (!word.mayBeMacro || !touchesWord || (count <= allowed && word.end == word.first + 1))
      continue;
    --count;
    edits.drop(word.first, word.end);
    edits.noteAbsent(word.first);
    if (tokens[specifiers.end].is(tok::l_paren) &&
        (tokens.nameAt(word.first).contains_insensitive("global") ||
         tokens.isLaunched(tokens.nameAt(specifiers.words.back().first))))
      edits.insertBefore(word.first, "__attribute__ ( ( global ) )");
  }
  return specifiers.end;
}

BraceKind kindOfBrace(const TokenStream &tokens, size_t first, size_t brace) {
  if (tokens[brace - 1].is(tok::string_literal))
    return BraceKind::Namespace;
  bool hasClassKey = false;
  for (size_t at = first; at < brace;
       at = tokens.skipTemplateArguments(at).value_or(tokens.skip(at))) {
    if (tokens[at].is(tok::kw_namespace))
      return BraceKind::Namespace;
    const bool isParameters = tokens[at].is(tok::l_paren) &&
                              !tokens[at - 1].isOneOf(tok::kw___attribute, tok::kw_alignas) &&
                              !looksLikeMacro(tokens.nameAt(at - 1));
    if (tokens[at].isOneOf(tok::equal, tok::kw_enum) || isParameters)
      return BraceKind::Code;
    hasClassKey |= isClassKey(tokens[at]);
  }
  return hasClassKey ? BraceKind::Class : BraceKind::Code;
}

} // namespace indexlint::frontend
