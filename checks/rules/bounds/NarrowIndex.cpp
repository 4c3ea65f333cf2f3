#include "checks/analyses/bounds/Hardening.h"
#include "checks/analyses/bounds/Overflows.h"
#include "checks/analyses/bounds/Reaches.h"
#include "checks/analyses/bounds/SpellSize.h"
#include "checks/analyses/policy/AcceptedSizes.h"
#include "checks/model/symbolic/Comparison.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

bool isWide(Expr value) { return value.type().isInteger() && value.type().bits > kInt32.bits; }

/// The 32-bit products in the index that the source itself gives reason to want in 64 bits.
llvm::DenseSet<Expr> suspectProducts(const Access &access) {
  llvm::DenseSet<Expr> suspects;
  const auto addProductsIn = [&](Expr value) {
    for (const Expr operation : analyses::narrowOperationsIn(value)) {
      if (operation.is(Operator::Multiply))
        suspects.insert(operation);
    }
  };
  // A guard against a tensor's 64-bit count expects the index to get that far.
  for (const Expr condition : conjunctsOf(access.path))
    if (const std::optional<Comparison> test = comparisonOf(condition);
        test && test->orders() && isWide(test->high) && test->high.range().hi > INT32_MAX &&
        llvm::any_of(symbolsOf(test->high), [](Expr size) { return size.symbol().isOfTensor; }))
      addProductsIn(test->low);
  walk(access.offset, [&](Expr node) {
    if (node.is(ExprKind::Cast) && isWide(node) && node.place().isValid() &&
        !isWide(node.operand(0)))
      addProductsIn(node.operand(0));
    if (node.is(Operator::Multiply) && node.type().bits == kInt32.bits) {
      const bool hasNarrowedFactor =
          llvm::any_of(analyses::narrowOperationsIn(node), [](Expr inner) {
            return inner.is(ExprKind::Cast) && isWide(inner.operand(0)) && !inner.isConstant() &&
                   inner.operand(0).type() != kExact;
          });
      if (hasNarrowedFactor)
        suspects.insert(node);
    }
    // The host's offset into a buffer is widened by the pointer arithmetic itself.
    if (node.type() == kExact && node.is(Operator::Multiply) && !node.has(Traits::perThread()))
      addProductsIn(node);
    return !node.is(ExprKind::Symbol);
  });
  return suspects;
}

void report(Inspection &inspection, const Access &access, Expr product,
            const analyses::Overflow &overflow) {
  Finding &finding =
      analyses::reportOverflow(inspection, access, product, overflow,
                               analyses::doubtsOf(overflow.witness).with(Doubt::ExtremeSize));
  analyses::blameLauncher(inspection, finding);
  analyses::Reaches reaches(inspection.launch);
  Access alone = access;
  alone.offset = product;
  alone.width = 1;
  const std::optional<analyses::Reach> reach = reaches.of(alone);
  const std::optional<std::string> largest =
      reach ? analyses::spellInLauncher(inspection.launch, reach->end - 1) : std::nullopt;
  if (largest && finding.help)
    finding.help->message +=
        text(", or assert '{0} <= {1}' before the launch", *largest, product.type().range().hi);
}

} // namespace

void checkNarrowIndex(Inspection &inspection) {
  std::set<SourceRange> seen;
  for (const Access &access : inspection.launch.accesses) {
    if (inspection.hasOverflowed || inspection.launch.bufferOf(access).space != MemorySpace::Global)
      continue;
    const llvm::DenseSet<Expr> suspects = suspectProducts(access);
    for (const Expr product : analyses::narrowOperationsIn(access.offset)) {
      if (!(suspects.contains(product) || analyses::rebuildsWideCount(inspection, product)) ||
          !seen.insert(product.place()).second)
        continue;
      if (const auto overflow =
              analyses::findOverflow(inspection, prover::SizeRange::Extreme, access, product))
        report(inspection, access, product, *overflow);
    }
  }
}

} // namespace indexlint::rules
