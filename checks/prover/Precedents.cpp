#include "checks/prover/Precedents.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <bit>

namespace indexlint {
namespace {

/// Writes out all of some values that the prover looks at, with each node numbered as it is met.
class Transcript {
public:
  explicit Transcript(const Domains &domains) : domains(domains) {}

  uint64_t add(Expr value) {
    while (value.is(ExprKind::Named) || value.is(ExprKind::BlockDim) || value.is(ExprKind::GridDim))
      value = value.operand(0);
    if (const auto known = numbers.find(value); known != numbers.end())
      return known->second;
    const bool isSymbol = value.is(ExprKind::Symbol);
    llvm::SmallVector<uint64_t, 3> operands;
    if (!value.isConstant() && (!isSymbol || value.is(SymbolKind::Device))) {
      for (const Expr operand : value.operands())
        operands.push_back(add(operand));
    }
    const ExprKind kind = value.isConstant() ? ExprKind::Constant : value.kind();
    addBytes(kind, kind == ExprKind::Binary ? value.op() : Operator::Add, value.type().kind,
             value.type().bits, operands.size());
    llvm::append_range(words, operands);
    if (value.isConstant()) {
      addNumber(value.value());
    } else if (isSymbol) {
      const Symbol &symbol = value.symbol();
      addBytes(symbol.kind, symbol.opacity, symbol.axis, symbol.isPerThread);
      for (const Interval range : {value.range(), domains.forWitness(value)}) {
        addNumber(range.lo);
        addNumber(range.hi);
      }
    }
    return numbers.try_emplace(value, numbers.size()).first->second;
  }

  template <typename... Bytes> void addBytes(Bytes... bytes) {
    uint64_t word = 0;
    ((word = word << 8U | static_cast<uint8_t>(bytes)), ...);
    words.push_back(word);
  }

  llvm::SmallVector<uint64_t, 512> words;

private:
  void addNumber(Int number) {
    llvm::append_range(words, std::bit_cast<std::array<uint64_t, 2>>(number));
  }

  const Domains &domains;
  llvm::DenseMap<Expr, uint64_t> numbers;
};

} // namespace

Precedents::Key Precedents::keyOf(llvm::ArrayRef<Expr> conditions, const Domains &domains,
                                  Method method, unsigned variant) {
  Transcript transcript(domains);
  transcript.addBytes(method, variant);
  for (const Expr condition : conditions) {
    const uint64_t root = transcript.add(condition);
    transcript.words.push_back(~root);
  }
  const auto [low, high] =
      llvm::xxh3_128bits({reinterpret_cast<const uint8_t *>(transcript.words.data()),
                          transcript.words.size_in_bytes()});
  return {low, high};
}

std::optional<bool> Precedents::find(Key key, int64_t effort) const {
  const auto found = known.find(key);
  if (found == known.end() || (!found->second.isImpossible && found->second.effort < effort))
    return std::nullopt;
  return found->second.isImpossible;
}

} // namespace indexlint
