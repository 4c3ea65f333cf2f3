#include "checks/prover/AnySize.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/prover/search/Domains.h"
#include "checks/prover/search/Valuation.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {
namespace {

constexpr int64_t kStepsPerWork = 32;

/// Equal to the value modulo 2^64, and so equal to it wherever it is the size of a buffer.
Expr unwrapped(Expr value) {
  const Expr plain = value.unnamed();
  if (plain.type().bits < kUInt64.bits || !plain.has(Traits::sizes()))
    return value;
  if (plain.is(ExprKind::Cast) && plain.operand(0).type().isInteger())
    return unwrapped(plain.operand(0));
  if (plain.is(Operator::Add) || plain.is(Operator::Subtract) || plain.is(Operator::Multiply))
    return plain.pool().binary(plain.op(), kExact, unwrapped(plain.operand(0)),
                               unwrapped(plain.operand(1)));
  return value;
}

} // namespace

AnySize::AnySize(const Launch &launch)
    : launch(launch), withExactSizes([this](Expr node) -> std::optional<Expr> {
        if (const auto exact = exactSizes.find(node); exact != exactSizes.end())
          return exact->second;
        return node.is(ExprKind::Symbol) || !node.has(Traits::sizes()) ? std::optional(node)
                                                                       : std::nullopt;
      }) {
  for (const auto &[id, width] : launch.widestAccesses()) {
    const Buffer &buffer = launch.buffers.at(id);
    if (!buffer.bytes || !buffer.bytes->has(Traits::sizes()))
      continue;
    const Expr exact = unwrapped(*buffer.bytes);
    exactSizes[*buffer.bytes] =
        buffer.exists ? exact.pool().select(*buffer.exists, exact, *buffer.bytes) : exact;
    assumptions.add(buffer.whereItExists(exact >= 0 && exact <= kLargestOrdinaryBuffer * width));
  }
  walk(launch.grid.volume(), [&](Expr node) {
    if (node.type().isSigned() && (node.is(Operator::Add) || node.is(Operator::Multiply)))
      assumptions.add(node.pool().binary(node.op(), kExact, node.operand(0), node.operand(1)) <=
                      node.type().range().hi);
    return node.has(Traits::sizes()) && !node.is(ExprKind::Symbol) && !node.is(ExprKind::Select);
  });
}

std::vector<Expr> AnySize::withAssumptions(llvm::ArrayRef<Expr> premises) {
  std::vector<Expr> all = withExactSizes(premises);
  ExprSet symbols = symbolsOf(all);
  llvm::append_range(all, assumptions.connectedTo(symbols));
  return all;
}

AnySize::Ranges AnySize::narrowedBy(llvm::ArrayRef<Expr> premises, int64_t &work) {
  Valuation valuation;
  valuation.assumesTypicalDevice = false;
  const Valuation::Slot holds = valuation.add(premises.front().pool().allOf(premises));
  Ranges ranges;
  // One size's sign may be what bounds another, as in a product.
  for (const bool cutsTop : {false, true, false}) {
    for (const auto &[symbol, slot] : valuation.symbols()) {
      if (!symbol.has(Traits::sizes()) || !symbol.type().isInteger() || symbol.type().isBool())
        continue;
      Interval &range = ranges.try_emplace(symbol, symbol.range()).first->second;
      const auto isRuledOut = [&](Interval part) {
        valuation.set(slot, part);
        valuation.update();
        return valuation[holds].isFalse();
      };
      if (cutsTop) {
        for (const unsigned bits : {32U, 31U, 26U, 21U, 16U, 11U}) {
          if (const Int limit = powerOfTwo(bits); range.lo < limit && limit <= range.hi) {
            if (!isRuledOut({limit, range.hi}))
              break;
            range.hi = limit - 1;
          }
        }
      } else {
        for (const Int limit : {0, 1})
          if (range.lo < limit && limit <= range.hi && isRuledOut({range.lo, limit - 1}))
            range.lo = limit;
      }
      valuation.set(slot, range);
    }
  }
  work += valuation.stepsRun() / kStepsPerWork;
  return ranges;
}

NormalForm &AnySize::formFor(const Ranges &ranges) {
  std::vector<std::tuple<uint32_t, Int, Int>> key;
  for (const auto &[symbol, range] : ranges)
    key.emplace_back(symbol.id(), range.lo, range.hi);
  llvm::sort(key);
  const auto domainOf = [this, ranges, key](Expr symbol) {
    Interval domain = ranges.lookup_or(symbol, symbol.range());
    if (symbol.has(Traits::coordinates()))
      domain.hi =
          std::clamp<Int>(forms.at(key).range(launch.extentOf(symbol)).hi - 1, 0, domain.hi);
    return domain;
  };
  return forms.try_emplace(key, domainOf).first->second;
}

} // namespace indexlint::prover
