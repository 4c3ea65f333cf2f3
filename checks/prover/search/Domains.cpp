#include "checks/prover/search/Domains.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint::prover {
namespace {

constexpr Int kLargestExtremeSize = powerOfTwo(40);

/// The sizes that the value may simply be, as `argc > 1 ? atoi(argv[1]) : 1000` may be the input.
ExprSet aliasesOf(Expr value) {
  ExprSet found;
  const auto add = [&](const auto &self, Expr node, unsigned depth) -> void {
    node = node.core();
    if (!node.has(Traits::sizes()))
      return;
    if (node.is(ExprKind::Symbol))
      found.insert(node);
    if (node.is(ExprKind::Select) && depth > 0) {
      self(self, node.operand(1), depth - 1);
      self(self, node.operand(2), depth - 1);
    }
  };
  constexpr unsigned kDeepestChoice = 6;
  add(add, value, kDeepestChoice);
  return found;
}

bool comparesWithConstant(Expr node) {
  return node.is(ExprKind::Binary) && isComparison(node.op()) &&
         node.operand(0).isConstant() != node.operand(1).isConstant();
}

} // namespace

Domains::Domains(const Launch &launch, SizeRange sizeRange) : sizeRange(sizeRange) {
  for (const Expr fact : conjunctsOf(launch.facts))
    noteLimit(fact);
  std::vector<Expr> everything = launch.facts;
  llvm::append_values(everything, launch.grid.volume(), launch.block.volume());
  for (const Access &access : launch.accesses) {
    llvm::append_range(everything, access.path);
    everything.push_back(access.offset);
  }
  std::vector<Expr> equations;
  walk(everything, [&](Expr node) {
    if (comparesWithConstant(node))
      noteComparison(node);
    else if (node.is(Operator::Divide) && node.id() > launch.threadIdx[0].id())
      noteChunks(node);
    else if (node.is(Operator::Equal) && !node.has(Traits::varying()))
      equations.push_back(node);
    return node.has(Traits::sizes()) && !node.is(ExprKind::Symbol);
  });
  while (llvm::count_if(equations, [&](Expr each) { return shareSpecialValues(each); }) > 0) {
  }
}

// With `a.type == b.type` and `a.type == 0`, the other must be able to be 0 too.
bool Domains::shareSpecialValues(Expr equation) {
  const ExprSet left = aliasesOf(equation.operand(0));
  const ExprSet right = aliasesOf(equation.operand(1));
  if (left.empty() || right.empty())
    return false;
  std::vector<Int> values;
  for (const Expr size : llvm::concat<const Expr>(left, right))
    llvm::append_range(values, stated[size].special);
  bool isNew = false;
  for (const Expr size : llvm::concat<const Expr>(left, right)) {
    for (const Int value : values) {
      if (Stated &known = stated[size]; !llvm::is_contained(known.special, value)) {
        known.special.push_back(value);
        known.landmarks.push_back(value);
        isNew = true;
      }
    }
  }
  return isNew;
}

void Domains::noteLimit(Expr fact) {
  const std::optional<Comparison> comparison = comparisonOf(fact);
  if (!comparison || !comparison->orders() ||
      comparison->low.isConstant() == comparison->high.isConstant())
    return;
  const Expr low = comparison->low;
  const Expr high = comparison->high;
  const Int margin = comparison->kind == Comparison::Kind::Less ? 1 : 0;
  for (const Expr size : aliasesOf(low.isConstant() ? high : low)) {
    Stated &limits = stated[size];
    if (low.isConstant())
      limits.lowest = std::max(limits.lowest.value_or(-kInfinity), low.value() + margin);
    else
      limits.highest = std::min(limits.highest.value_or(kInfinity), high.value() - margin);
  }
}

void Domains::noteComparison(Expr comparison) {
  const unsigned fixed = comparison.operand(0).isConstant() ? 0 : 1;
  const Int constant = comparison.operand(fixed).value();
  for (const Expr size : aliasesOf(comparison.operand(1 - fixed))) {
    Stated &known = stated[size];
    if (!llvm::is_contained(known.landmarks, constant))
      known.landmarks.push_back(constant);
    if (comparison.is(Operator::Equal) && !llvm::is_contained(known.special, constant))
      known.special.push_back(constant);
  }
}

// Where a kernel counts chunks, the second one begins just past the first.
void Domains::noteChunks(Expr division) {
  Expr count = division.operand(0).core();
  if (!division.operand(1).isConstant() || division.has(Traits::coordinates()) ||
      !(count.is(Operator::Add) || count.is(Operator::Subtract)))
    return;
  while ((count.is(Operator::Add) || count.is(Operator::Subtract)) && count.operand(1).isConstant())
    count = count.operand(0).core();
  for (const Expr size : aliasesOf(count))
    if (std::vector<Int> &landmarks = stated[size].landmarks;
        !llvm::is_contained(landmarks, division.operand(1).value()))
      landmarks.push_back(division.operand(1).value());
}

Interval Domains::forWitness(Expr symbol) const {
  if (!symbol.has(Traits::sizes()) || symbol.type().isBool())
    return symbol.range();
  Interval domain{1, sizeRange == SizeRange::Ordinary ? kLargestOrdinarySize : kLargestExtremeSize};
  if (const auto found = stated.find(symbol); found != stated.end()) {
    const Stated &known = found->second;
    domain.lo = known.lowest.value_or(domain.lo);
    domain.hi = known.highest.value_or(std::max(domain.hi, domain.lo));
    // A limit such as INT_MAX says what fits, not what is to be expected.
    if (sizeRange == SizeRange::Ordinary && domain.hi >= INT32_MAX - 1 &&
        !symbol.is(SymbolKind::Input))
      domain.hi = std::max(kLargestOrdinarySize, domain.lo);
    domain.lo = std::min(domain.lo, domain.hi);
    for (const Int value : known.special)
      domain = hull(domain, Interval::point(value));
  }
  domain = intersect(domain, symbol.range());
  return domain.isEmpty() ? symbol.range() : domain;
}

Interval Domains::forProof(Expr symbol) const {
  return symbol.is(SymbolKind::External) ? symbol.range() : forWitness(symbol);
}

llvm::ArrayRef<Int> Domains::landmarks(Expr symbol) const {
  const auto found = stated.find(symbol);
  return found != stated.end() ? llvm::ArrayRef(found->second.landmarks) : llvm::ArrayRef<Int>();
}

bool Domains::isSingledOut(Expr symbol, Int value) const {
  const auto found = stated.find(symbol);
  return found != stated.end() && llvm::is_contained(found->second.special, value);
}

bool Domains::hasStatedLimit(Expr symbol) const {
  const auto found = stated.find(symbol);
  return found != stated.end() && found->second.highest.has_value();
}

} // namespace indexlint::prover
