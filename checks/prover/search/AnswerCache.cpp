#include "checks/prover/search/AnswerCache.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <bit>

namespace indexlint::prover {
namespace {

using Words = llvm::SmallVector<QuestionKey, 8>;

template <typename... Bytes> uint64_t packed(Bytes... bytes) {
  uint64_t word = 0;
  ((word = word << 8U | static_cast<uint8_t>(bytes)), ...);
  return word;
}

QuestionKey hashOf(const Words &words) {
  const auto [low, high] =
      llvm::xxh3_128bits({reinterpret_cast<const uint8_t *>(words.data()), words.size_in_bytes()});
  return {low, high};
}

} // namespace

QuestionKey QuestionKeys::of(Expr value) {
  while (value.is(ExprKind::Named) || value.is(ExprKind::BlockDim) || value.is(ExprKind::GridDim))
    value = value.operand(0);
  const uint64_t type = packed(value.type().kind, value.type().bits);
  if (value.isConstant())
    return hashOf({{type, 0}, std::bit_cast<QuestionKey>(value.value())});
  Known &known = value.has(Traits::perThread()) ? ofThreads : ofHost;
  if (const auto found = known.values.find(value); found != known.values.end())
    return found->second;

  Words words{{type, packed(1, value.kind(), value.op())}};
  if (value.is(ExprKind::Symbol)) {
    const Symbol &symbol = value.symbol();
    words.push_back(
        {packed(symbol.kind, symbol.opacity, symbol.axis, symbol.isPerThread), known.symbols++});
    for (const Interval range : {value.range(), domains.forWitness(value)})
      llvm::append_values(words, std::bit_cast<QuestionKey>(range.lo),
                          std::bit_cast<QuestionKey>(range.hi));
  }
  if (!value.is(ExprKind::Symbol) || value.is(SymbolKind::Device)) {
    for (const Expr operand : value.operands())
      words.push_back(of(operand));
  }
  return known.values[value] = hashOf(words);
}

QuestionKey QuestionKeys::of(llvm::ArrayRef<Expr> conditions, Method method, unsigned variant) {
  ofThreads.values.clear();
  ofThreads.symbols = 0;
  Words words{{packed(method), variant}};
  for (const Expr condition : conditions)
    words.push_back(of(condition));
  return hashOf(words);
}

std::optional<bool> AnswerCache::find(const QuestionKey &question, int64_t effort) const {
  const auto found = known.find(question);
  if (found == known.end() || (!found->second.isImpossible && found->second.effort < effort))
    return std::nullopt;
  return found->second.isImpossible;
}

} // namespace indexlint::prover
