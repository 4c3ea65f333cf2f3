#include "tool/fix/rewrites/Rewrites.h"
#include "tool/fix/syntax/Statements.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::fix {
namespace {

bool jumpsWithin(const frontend::Tokens &tokens, frontend::Span span) {
  return llvm::any_of(std::array{"return", "break", "continue", "goto"},
                      [&](const char *word) { return tokens.mentions(span, word); });
}

/// The statement of a block that holds a token.
std::optional<frontend::Span> statementWith(const frontend::Tokens &tokens, size_t block,
                                            size_t token) {
  for (const frontend::Span statement : statementsOf(tokens, block))
    if (statement.contains(token))
      return statement;
  return std::nullopt;
}

/// Whether all threads get to a token of the block: every test that parts them either lies in a
/// finished statement that none of them jumps out of, or comes later.
bool isReachedByAll(const frontend::Tokens &tokens, size_t block, size_t token,
                    llvm::ArrayRef<size_t> partings) {
  for (std::optional<size_t> scope = block; scope; scope = blockAround(tokens, *scope)) {
    const bool isFunction = isBodyOfVoidFunction(tokens, *scope);
    for (const frontend::Span statement : statementsOf(tokens, *scope)) {
      const bool isAround = statement.first < block && statement.contains(block);
      // A loop comes round again, past whatever follows in it.
      if (!isAround && (statement.last < token || !isFunction) && jumpsWithin(tokens, statement))
        return false;
      const auto isInHead = [&](size_t parting) {
        return statement.contains(parting) && blockAround(tokens, parting) == scope;
      };
      // The test of an `if` or a macro may be a variable or a call, and so stand elsewhere.
      const bool isPlain = tokens[statement.first] == "for" || tokens[statement.first] == "{";
      if (isAround && (isPlain ? llvm::any_of(partings, isInHead) : !partings.empty()))
        return false;
    }
    if (isFunction)
      return true;
  }
  return false;
}

std::optional<Replacements> barrierAfter(const frontend::Tokens &tokens, frontend::Span statement) {
  const std::optional<size_t> lineEnd = tokens.lineEndAfter(statement.last);
  if (tokens.gapAfter(statement.last).contains("#e") ||
      tokens.gapAfter(statement.last).contains("#if"))
    return std::nullopt;
  if (!lineEnd)
    return Replacements{insertion(tokens.end(statement.last), " __syncthreads();")};
  return Replacements{
      insertion(*lineEnd + 1, tokens.indentOf(statement.first).str() + "__syncthreads();\n")};
}

} // namespace

std::vector<Replacements> insertBarrier(const frontend::Tokens &tokens, size_t first, size_t second,
                                        llvm::ArrayRef<size_t> partings) {
  std::vector<Replacements> choices;
  for (auto block = blockAround(tokens, second); block; block = blockAround(tokens, *block)) {
    const std::optional<frontend::Span> earlier = statementWith(tokens, *block, first);
    const std::optional<frontend::Span> later = statementWith(tokens, *block, second);
    if (!earlier || !later)
      continue;
    const std::vector<frontend::Span> statements = statementsOf(tokens, *block);
    const bool isLoop = llvm::is_contained({"for", "while"}, tokens[headOf(tokens, *block).first]);
    for (const frontend::Span statement : statements) {
      const bool isBetween = statement.last + 1 == later->first && earlier->first < later->first;
      const bool endsRound = isLoop && statement.last == statements.back().last;
      if ((isBetween || endsRound) && isReachedByAll(tokens, *block, statement.last + 1, partings))
        if (std::optional<Replacements> barrier = barrierAfter(tokens, statement))
          choices.push_back(std::move(*barrier));
    }
  }
  return choices;
}

} // namespace indexlint::fix
