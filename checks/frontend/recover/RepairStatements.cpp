#include "checks/frontend/recover/Repairs.h"

namespace indexlint::frontend {
namespace {

namespace tok = clang::tok;

class StatementRepair {
public:
  explicit StatementRepair(TokenEdits &edits) : edits(edits), tokens(edits.tokens) {}

  /// Finds the functions among the declarations up to `end`.
  void repairBodies(size_t at, size_t end) {
    for (size_t first = at; at < end; at = tokens.skip(at)) {
      if (tokens.isOwn(at) && tokens[at].is(tok::l_brace)) {
        if (kindOfBrace(tokens, first, at) == BraceKind::Code)
          repairCode(at, tokens.skip(at));
        else
          repairBodies(at + 1, tokens.skip(at) - 1);
      }
      if (!tokens.isOwn(at) || tokens[at].isOneOf(tok::semi, tok::l_brace))
        first = tokens.skip(at);
    }
  }

private:
  void repairCode(size_t first, size_t end) {
    for (size_t at = first + 1; at < end; ++at) {
      const clang::Token &before = tokens[at - 1];
      const bool beginsStatement =
          before.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_else) ||
          before.isAnnotation() || (before.is(tok::r_paren) && tokens[at].is(tok::identifier));
      if (looksLikeMacro(tokens.nameAt(at)) && tokens[at + 1].is(tok::l_paren))
        repairArguments(at);
      if (beginsStatement && !repairMacroStatement(at))
        dropMacrosAmongSpecifiers(edits, at);
      repairCast(at);
      repairExtent(at);
      if (before.isOneOf(tok::period, tok::arrow, tok::coloncolon))
        addTemplateKeyword(at);
    }
  }

  /// `FOR_EACH(i, n) { ... }` may run its block, and `UNROLL for` or `CHECK(x) next();` lack a `;`.
  bool repairMacroStatement(size_t at) {
    if (!looksLikeMacro(tokens.nameAt(at)))
      return false;
    const bool isCalled = tokens[at + 1].is(tok::l_paren);
    const size_t after = isCalled ? tokens.skip(at + 1) : at + 1;
    const clang::Token &next = tokens[after];
    if (isCalled && next.is(tok::l_brace)) {
      edits.insertBefore(at, "for ( bool $runs =");
      edits.insertBefore(after, "; $runs ; $runs = false )");
    } else if (!isCalled && next.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_if,
                                         tok::kw_return, tok::kw_switch)) {
      edits.drop(at, after);
    } else if (isCalled && tokens[at - 1].isNot(tok::r_paren) &&
               (next.getIdentifierInfo() != nullptr ||
                (next.is(tok::r_brace) && tokens[at - 1].isNot(tok::l_brace))) &&
               !next.isAnnotation()) {
      edits.insertBefore(after, ";");
    } else {
      return false;
    }
    edits.noteAbsent(at);
    return true;
  }

  /// A macro may be given statements, which become a lambda, or a type, which is of no use.
  void repairArguments(size_t name) {
    const size_t close = tokens.skip(name + 1) - 1;
    for (size_t first = name + 2; first < close;) {
      size_t end = first;
      bool hasStatements = false;
      for (; end < close && (hasStatements || tokens[end].isNot(tok::comma));
           end = tokens.skipTemplateArguments(end).value_or(tokens.skip(end)))
        hasStatements |= tokens[end].is(tok::semi);
      end = std::min(end, close);
      const bool isBlock = tokens[first].is(tok::l_brace) && tokens.skip(first) == end &&
                           tokens[end - 2].isOneOf(tok::semi, tok::r_brace);
      if (hasStatements || isBlock) {
        edits.insertBefore(first, "[ & ] {");
        edits.insertBefore(end, "; }");
      } else if (end > first &&
                 llvm::all_of(tokens.all().slice(first, end - first), isTypeKeyword) &&
                 tokens[name - 1].isNot(tok::identifier) && !isTypeKeyword(tokens[name - 1])) {
        edits.drop(first, end);
        edits.insertBefore(first, "nullptr");
      }
      first = end + 1;
    }
  }

  /// An absent value is of a class, which only a cast that may convert takes for a pointer.
  void repairCast(size_t at) {
    if (!tokens[at].isOneOf(tok::kw_reinterpret_cast, tok::kw_const_cast))
      return;
    const size_t operand = tokens.skipTemplateArguments(at + 1).value_or(at);
    if (tokens[operand].isNot(tok::l_paren) || tokens[operand - 1].isNot(tok::greater) ||
        tokens[operand - 2].is(tok::amp))
      return;
    edits.drop(at, at + 2);
    edits.insertBefore(at, "( (");
    edits.drop(operand - 1, operand);
    edits.insertBefore(operand - 1, ")");
    edits.insertBefore(tokens.skip(operand), ")");
  }

  /// Given one absent value, `dim3` could be built from a number or copied.
  void repairExtent(size_t at) {
    const size_t open = at + (tokens[at + 1].is(tok::identifier) ? 2 : 1);
    if (tokens.nameAt(at) != "dim3" || tokens[open].isNot(tok::l_paren) ||
        tokens[open + 1].is(tok::r_paren))
      return;
    repairOneExtent(open, open == at + 2);
    // `dim3 grid(a), block(b);`
    for (size_t next = tokens.skip(open);
         open == at + 2 && tokens[next].is(tok::comma) && tokens[next + 2].is(tok::l_paren);
         next = tokens.skip(next + 2))
      repairOneExtent(next + 2, true);
  }

  void repairOneExtent(size_t open, bool isVariable) {
    for (size_t inner = open + 1; inner + 1 < tokens.skip(open);
         inner = tokens.skipTemplateArguments(inner).value_or(tokens.skip(inner)))
      if (tokens[inner].is(tok::comma))
        return;
    if (isVariable) {
      edits.insertBefore(open, "=");
    } else {
      edits.insertBefore(open + 1, "__indexlint :: extent (");
      edits.insertBefore(tokens.skip(open) - 1, ")");
    }
  }

  /// nvcc needs no `template` before a member of a dependent type.
  void addTemplateKeyword(size_t at) {
    if (tokens[at].isNot(tok::identifier) ||
        !tokens[at - 2].isOneOf(tok::identifier, tok::r_paren, tok::r_square, tok::greater))
      return;
    if (const std::optional<size_t> after = tokens.skipTemplateArguments(at + 1);
        after && tokens[*after].is(tok::l_paren) && tokens[at - 1].isNot(tok::coloncolon))
      edits.insertBefore(at, "template");
  }

  TokenEdits &edits;
  const TokenStream &tokens;
};

} // namespace

void repairStatements(TokenEdits &edits) {
  StatementRepair(edits).repairBodies(0, edits.tokens.size() - 1);
}

} // namespace indexlint::frontend
