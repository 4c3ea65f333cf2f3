#include "checks/frontend/recover/NameRole.h"

namespace indexlint::frontend {
namespace {

namespace tok = clang::tok;

/// One use of a name, with its qualifiers and template arguments.
class NameUse {
public:
  NameUse(const TokenStream &tokens, size_t at, bool isInFunction)
      : tokens(tokens), isInFunction(isInFunction), first(startOfQualifiers(at)),
        end(tokens.skipTemplateArguments(at + 1).value_or(at + 1)), before(tokens[first - 1]),
        after(tokens[end]) {}

  bool isBaseClass() const {
    if (!after.isOneOf(tok::l_brace, tok::comma))
      return false;
    if (before.isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private, tok::kw_virtual))
      return true;
    return before.is(tok::colon) && tokens[first - 3].isOneOf(tok::kw_struct, tok::kw_class);
  }

  bool isType() const {
    if (after.is(tok::coloncolon))
      return true;
    if (before.isOneOf(tok::period, tok::arrow))
      return after.is(tok::l_brace) && tokens[first - 2].is(tok::r_paren);
    return isQualifierKeyword(before) || before.isOneOf(tok::kw_new, tok::kw_operator) ||
           isQualifierKeyword(after) ||
           after.isOneOf(tok::identifier, tok::l_brace, tok::kw_operator, tok::kw___attribute) ||
           isAliased() || beginsPointerType() || isTemplateArgument() || isCastOrMeasured() ||
           (after.isOneOf(tok::comma, tok::r_paren) && beginsParameter());
  }

private:
  size_t startOfQualifiers(size_t at) const {
    while (tokens[at - 1].is(tok::coloncolon) ||
           (tokens[at - 1].is(tok::kw_template) && tokens[at - 2].is(tok::coloncolon))) {
      const size_t colons = at - (tokens[at - 1].is(tok::kw_template) ? 2 : 1);
      at = colons;
      if (tokens[colons - 1].is(tok::identifier))
        --at;
      else if (const std::optional<size_t> less = argumentsAround(colons - 1))
        at = *less - 1;
      else
        break;
    }
    return at;
  }

  /// The `<` of the innermost template arguments that reach this token.
  std::optional<size_t> argumentsAround(size_t inside) const {
    for (size_t at = inside - 1;
         !tokens[at].isOneOf(tok::eof, tok::semi, tok::l_paren, tok::l_square, tok::l_brace,
                             tok::r_brace, tok::lesslessless);
         at = tokens.skipBack(at))
      if (const std::optional<size_t> closed = tokens.skipTemplateArguments(at);
          closed && *closed > inside && !tokens[at - 1].isLiteral() &&
          !tokens[at - 1].isOneOf(tok::r_paren, tok::r_square))
        return at;
    return std::nullopt;
  }

  bool isAliased() const {
    return before.is(tok::equal) &&
           tokens[first - 3].isOneOf(tok::kw_using, tok::kw_typename, tok::kw_class);
  }

  /// No absent value is a constant, so nothing is lost by taking all of these for types.
  bool isTemplateArgument() const {
    return before.isOneOf(tok::less, tok::comma) &&
           after.isOneOf(tok::comma, tok::greater, tok::greatergreater, tok::greatergreatergreater,
                         tok::l_square) &&
           argumentsAround(first).has_value() &&
           (after.isNot(tok::l_square) || tokens[end + 1].is(tok::r_square));
  }

  bool beginsParameter() const {
    const size_t open = tokens.bracketAround(first);
    if (!before.isOneOf(tok::l_paren, tok::comma) || tokens[open].isNot(tok::l_paren))
      return false;
    if (isInFunction)
      return tokens[open - 1].isOneOf(tok::r_square, tok::kw_catch);
    for (size_t at = open - 1; !tokens[at].isOneOf(tok::eof, tok::semi, tok::l_brace, tok::r_brace);
         at = tokens.skipBack(at))
      if ((tokens[at].isOneOf(tok::kw_static_assert, tok::kw___attribute) && at + 1 >= open) ||
          (tokens[at].is(tok::equal) && tokens[at - 1].isNot(tok::kw_operator) &&
           !argumentsAround(at)))
        return false;
    return tokens[tokens.bracketAround(open)].isNot(tok::l_paren) ||
           tokens[open - 1].is(tok::r_paren);
  }

  bool beginsPointerType() const {
    size_t next = end;
    while (tokens[next].isOneOf(tok::star, tok::amp, tok::ampamp))
      ++next;
    if (next == end)
      return false;
    if (isQualifierKeyword(tokens[next]) ||
        tokens[next].isOneOf(tok::r_paren, tok::comma, tok::greater, tok::greatergreater,
                             tok::greatergreatergreater, tok::kw_operator, tok::semi))
      return true;
    // A product is no statement, and cannot be assigned to.
    const bool beginsDeclaration =
        before.isOneOf(tok::semi, tok::r_brace) || before.isAnnotation() ||
        tokens[tokens.skipBack(first - 1)].is(tok::kw___attribute) ||
        (!isInFunction && before.isOneOf(tok::colon, tok::greater, tok::string_literal)) ||
        (before.is(tok::l_brace) && !tokens[tokens.skipQualifiedName(next)].isOneOf(
                                        tok::comma, tok::r_brace, tok::plus, tok::star));
    const bool isInForHeader = tokens[tokens.bracketAround(first) - 1].is(tok::kw_for) &&
                               tokens[tokens.bracketAround(first)].is(tok::l_paren);
    if (isInForHeader)
      return before.is(tok::l_paren) && tokens[next + 1].isOneOf(tok::equal, tok::colon);
    return tokens[next].is(tok::identifier) &&
           (beginsDeclaration || tokens[next + 1].is(tok::equal) || beginsParameter());
  }

  bool isCastOrMeasured() const {
    if (before.isNot(tok::l_paren) || after.isNot(tok::r_paren))
      return false;
    const clang::Token &outer = tokens[first - 2];
    const clang::Token &operand = tokens[end + 1];
    if (outer.isOneOf(tok::kw_sizeof, tok::kw_alignof))
      return true;
    return !outer.isOneOf(tok::identifier, tok::kw_if, tok::kw_while, tok::kw_switch) &&
           (operand.isLiteral() || operand.is(tok::identifier) ||
            (operand.is(tok::l_paren) && !outer.isOneOf(tok::greater, tok::greatergreatergreater)));
  }

  const TokenStream &tokens;
  bool isInFunction;
  size_t first;
  size_t end;
  const clang::Token &before;
  const clang::Token &after;
};

} // namespace

NameRole roleOf(const TokenStream &tokens, size_t at, bool isInFunction) {
  const NameUse use(tokens, at, isInFunction);
  if (use.isBaseClass())
    return NameRole::BaseClass;
  return use.isType() ? NameRole::Type : NameRole::Value;
}

} // namespace indexlint::frontend
