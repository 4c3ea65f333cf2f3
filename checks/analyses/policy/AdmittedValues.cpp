#include "checks/analyses/policy/AdmittedValues.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"

namespace indexlint::analyses {
namespace {

constexpr size_t kMostAdmitted = 6;

/// Without names and widening, which keep the value.
Expr bare(Expr value) {
  while (value.is(ExprKind::Named) ||
         (value.is(ExprKind::Cast) && value.operand(0).type().isInteger() &&
          value.type().range().contains(value.operand(0).range())))
    value = value.operand(0);
  return value;
}

/// All bits set, as "none" is usually spelt.
bool isSentinel(Expr value, ScalarType type) {
  return value.isConstant(-1) ||
         (type.isUnsigned() && type.bits >= kInt32.bits && value.isConstant(type.range().hi));
}

} // namespace

Rewriter assuming(Admitted admitted) {
  return Rewriter([admitted](Expr node) -> std::optional<Expr> {
    if (node == admitted.part)
      return node.pool().cast(node.type(), admitted.value);
    return node.is(ExprKind::Symbol) || !node.has(SymbolKind::Opaque) ? std::optional(node)
                                                                      : std::nullopt;
  });
}

std::vector<Admitted> admittedValues(const Launch &launch, DataInputs &inputs, const Access &access,
                                     Expr elements) {
  ExprSet parts;
  std::vector<Admitted> found;
  const auto admit = [&](Expr part, Expr value) {
    if (parts.contains(bare(part)) && !value.has(SymbolKind::Opaque) &&
        found.size() < kMostAdmitted && inputs.isDataOrTicket(part))
      found.push_back({bare(part), value});
  };
  walk(access.offset, [&](Expr node) {
    if (node.has(SymbolKind::Opaque))
      parts.insert(node);
    return node.has(SymbolKind::Opaque) && !node.is(ExprKind::Symbol);
  });
  constexpr Int kByteValues = 256;
  for (const Expr part : parts) {
    for (unsigned side = 0; side < 2 && (part.is(Operator::Min) || part.is(Operator::Max)); ++side)
      admit(part, part.operand(side));
    if (isLoad(part) && part.type().isSigned() && part.type().bytes() == 1 &&
        elements.isConstant(kByteValues))
      admit(part, constantBeside(part, -1));
  }
  for (const Expr condition : conjunctsOf(access.path))
    if (const std::optional<Comparison> test = comparisonOf(condition); test && test->orders()) {
      const Int margin = test->kind == Comparison::Kind::Less ? 1 : 0;
      admit(test->low, test->high - margin);
      admit(test->high, test->low + margin);
    }
  llvm::DenseSet<Expr> seen;
  for (const Access &other : launch.accesses)
    for (const Expr condition : other.path)
      if (condition.has(Traits::of(Opacity::Loaded)) && seen.insert(condition).second)
        walk(condition, [&](Expr node) {
          if (node.is(Operator::Equal) &&
              (isSentinel(node.operand(1), node.operand(0).type()) ||
               isSentinel(node.operand(1), bare(node.operand(0)).type())))
            admit(node.operand(0), node.operand(1));
          return node.type().isBool() && !node.is(ExprKind::Symbol);
        });
  return found;
}

} // namespace indexlint::analyses
