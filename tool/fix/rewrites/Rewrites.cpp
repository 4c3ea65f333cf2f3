#include "tool/fix/rewrites/Rewrites.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::fix {
namespace {

constexpr uint64_t kWidestShift = 30;

/// Whether a span is all of an argument or of the right side of an assignment.
bool standsAlone(const frontend::Tokens &tokens, frontend::Span span) {
  return llvm::is_contained({"<", "(", ",", "="}, tokens[span.first - 1]) &&
         llvm::is_contained({">", ")", ",", ";"}, tokens[span.last + 1]);
}

bool canBeRepeated(const frontend::Tokens &tokens, frontend::Span span) {
  for (size_t token = span.first; token <= span.last; ++token)
    if (isAssigned(tokens, token))
      return false;
  // A call without arguments is taken for a getter.
  return llvm::all_of(callsIn(tokens, span),
                      [&](size_t call) { return tokens[call + 1] == ")"; }) &&
         !tokens.spelling(span).contains('\n');
}

/// One less than what the operation divides by.
std::string largestRemainder(llvm::StringRef right, bool isShift, llvm::StringRef minus) {
  uint64_t value = 0;
  const bool isDecimal = !right.starts_with('0') && !right.getAsInteger(10, value);
  if (!isShift)
    return isDecimal ? llvm::utostr(value - 1) : (right + minus + "1").str();
  if (isDecimal && value <= kWidestShift)
    return llvm::utostr((uint64_t{1} << value) - 1);
  return ("(1 << " + right + ")" + minus + "1").str();
}

} // namespace

std::optional<Replacements> tightenComparison(const frontend::Tokens &tokens, Anchor comparison) {
  const auto operation = operationAt(tokens, comparison, {"<=", ">=", "<", ">"});
  if (!operation)
    return std::nullopt;
  // A strict comparison admits equality where it decides who leaves.
  const llvm::StringRef symbol = tokens.spelling(operation->symbol);
  return Replacements{
      replacementOf(tokens, operation->symbol,
                    symbol.size() == 1 ? symbol.str() + "=" : symbol.take_front().str())};
}

std::optional<Replacements> swapArguments(const frontend::Tokens &tokens, size_t grid,
                                          size_t block) {
  const std::optional<frontend::Span> first = argumentAt(tokens, std::min(grid, block));
  const std::optional<frontend::Span> second = argumentAt(tokens, std::max(grid, block));
  if (!first || !second || first->last >= second->first || !standsAlone(tokens, *first) ||
      !standsAlone(tokens, *second))
    return std::nullopt;
  return Replacements{replacementOf(tokens, *first, tokens.spelling(*second)),
                      replacementOf(tokens, *second, tokens.spelling(*first))};
}

std::optional<Replacements> roundUp(const frontend::Tokens &tokens, Anchor division) {
  const auto operation = operationAt(tokens, division, {"/", ">>"});
  if (!operation || !canBeRepeated(tokens, operation->right))
    return std::nullopt;
  const bool isSpaced = !tokens.gapAfter(operation->left.last).empty();
  const std::string addend =
      (isSpaced ? " + " : "+") + largestRemainder(tokens.spelling(operation->right),
                                                  tokens.spelling(operation->symbol) == ">>",
                                                  isSpaced ? " - " : "-");
  return Replacements{insertion(tokens.begin(operation->left.first), "("),
                      insertion(tokens.end(operation->left.last), addend + ")")};
}

} // namespace indexlint::fix
