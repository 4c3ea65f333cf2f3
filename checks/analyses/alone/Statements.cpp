#include "checks/analyses/alone/Statements.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace indexlint::analyses {
namespace {

constexpr size_t kMostGuards = 48;

/// A float's whole value is exact for all but huge ones, for which an unknown stands.
bool isExactUnlessHuge(Expr node) {
  return node.is(ExprKind::Select) && node.operand(2).is(ExprKind::Symbol) &&
         (node.operand(2).is(SymbolKind::Device) || node.operand(2).name() == "truncate") &&
         !node.operand(1).is(ExprKind::Symbol);
}

void addGuards(Guard guard, std::vector<Guard> &guards) {
  const Expr limit = guard.limit.core();
  const auto below = [&](Expr position, Expr other) {
    addGuards({position, other, guard.admitsLimit, guard.place, guard.access}, guards);
  };
  if (guard.admitsLimit && limit.is(Operator::Subtract) && limit.operand(1).isConstant(1)) {
    addGuards({guard.position, limit.operand(0), false, guard.place, guard.access}, guards);
  } else if (limit.is(Operator::Min) && !limit.isConstant()) {
    below(guard.position, limit.operand(0));
    below(guard.position, limit.operand(1));
  } else if (!limit.has(Traits::perThread())) {
    guards.push_back(guard);
  } else if (isExactUnlessHuge(limit)) {
    below(guard.position, limit.operand(1));
  } else if (limit.is(Operator::Subtract) && !limit.operand(0).has(Traits::perThread())) {
    below(limit.operand(1) + guard.position, limit.operand(0));
  }
}

/// A loop's test is on the path for its first round too, before that for the round in question.
bool isFirstRound(const Comparison &test, llvm::ArrayRef<Guard> later) {
  return llvm::any_of(later, [&](const Guard &guard) {
    return guard.place == test.place && roundsIn(guard.position).size() > roundsIn(test.low).size();
  });
}

} // namespace

std::vector<Guard> guardsOf(const Access &access) {
  std::vector<Guard> guards;
  const std::vector<Expr> conditions = conjunctsOf(access.path);
  for (const Expr condition : llvm::reverse(conditions))
    if (const std::optional<Comparison> test = comparisonOf(condition);
        test && test->orders() && test->low.has(Traits::perThread()) && test->place.isValid() &&
        !isFirstRound(*test, guards))
      addGuards(
          {test->low, test->high, test->kind == Comparison::Kind::LessEqual, test->place, &access},
          guards);
  llvm::erase_if(guards, [](const Guard &guard) {
    return (guard.position + guard.limit).has(SymbolKind::Opaque) ||
           !growsWith(guard.position, Traits::perThread());
  });
  return guards;
}

bool growsWith(Expr value, Traits coordinate) {
  llvm::SetVector<std::pair<Expr, int>> signedParts;
  signedParts.insert({value, 1});
  for (size_t next = 0; next < signedParts.size(); ++next) {
    const auto [node, sign] = signedParts[next];
    if (!node.has(coordinate) || node.is(Operator::Remainder) ||
        (node.is(Operator::Subtract) && node.operand(0).has(coordinate) &&
         node.operand(1).has(coordinate) && coordinate != Traits::perThread()) ||
        (node.is(Operator::BitAnd) && node.range().hi < kMaxGridExtent[1]))
      continue;
    if (node.is(ExprKind::Symbol) && sign > 0)
      return true;
    for (const auto [position, operand] : llvm::enumerate(node.operands()))
      if (!node.is(ExprKind::Symbol) && (!node.is(ExprKind::Select) || position > 0))
        signedParts.insert({operand, node.is(Operator::Subtract) && position == 1 ? -sign : sign});
  }
  return false;
}

ExprSet roundsIn(Expr value) {
  ExprSet counters = symbolsOf(value, Traits::of(SymbolKind::Counter));
  counters.remove_if([](Expr counter) { return !counter.symbol().isPerThread; });
  return counters;
}

Statements::Statements(const Launch &launch, prover::NormalForm &form)
    : launch(launch), form(form) {
  std::vector<const Access *> reads;
  std::set<SourceRange> places;
  for (const Access &access : llvm::concat<const Access>(launch.accesses, launch.surfaceWrites))
    if (launch.bufferOf(access).space == MemorySpace::Global &&
        (access.kind == AccessKind::Read || places.insert(access.range).second))
      (access.kind == AccessKind::Read ? reads : allEffects).push_back(&access);
  std::set<std::tuple<SourceRange, uint32_t>> seen;
  for (const Access *access : llvm::concat<const Access *>(allEffects, reads))
    if (access->kind != AccessKind::Read || places.insert(access->range).second)
      for (const Guard &guard : guardsOf(*access))
        if (allGuards.size() < kMostGuards && seen.emplace(guard.place, guard.limit.id()).second)
          allGuards.push_back(guard);
}

std::optional<Expr> Statements::withoutTypes(Expr node) {
  if (node.is(ExprKind::Symbol) || node.isConstant() || !node.type().isInteger())
    return node;
  if (isExactUnlessHuge(node))
    return intent(node.operand(1));
  if (node.is(ExprKind::Cast) && node.operand(0).type().isInteger())
    return intent(node.operand(0));
  if (!node.is(ExprKind::Binary) || node.type().isBool())
    return std::nullopt;
  const llvm::SmallVector<Expr, 3> operands = intent.operandsOf(node);
  return node.pool().binary(node.op(), kExact, operands[0], operands[1]);
}

bool Statements::areSame(Expr a, Expr b) { return (polynomial(a) - polynomial(b)).isZero(); }

Expr Statements::atOrigin(Expr value) {
  llvm::DenseMap<Expr, Expr> origin;
  for (const Expr own : symbolsOf(value, Traits::coordinates() | Traits::of(SymbolKind::Counter)))
    if (own.symbol().isPerThread)
      origin[own] = constantBeside(own, 0);
  return substituting(std::move(origin))(meant(value));
}

std::optional<Expr> Statements::strideOf(Expr value, Expr unknown) {
  const Expr next = substituting({{unknown, unknown + 1}})(meant(value));
  const Expr stride = atOrigin(next) - atOrigin(value);
  return areSame(next - meant(value), stride) ? std::optional(stride) : std::nullopt;
}

bool Statements::follows(Expr index, Expr position) {
  const Traits own = position.traits() & (Traits::coordinates() | Traits::of(SymbolKind::Counter));
  bool isFound = false;
  walkInPart(index, [&](Expr node, std::vector<Expr> &later) {
    if (isFound || (node.traits() & own) != own)
      return false;
    isFound = areSame(node, position);
    if (node.is(Operator::Divide) || node.is(Operator::ShiftLeft) ||
        node.is(Operator::ShiftRight) ||
        (node.is(Operator::Subtract) && !node.operand(1).isConstant() &&
         !node.operand(1).has(Traits::perThread())))
      later.push_back(node.operand(0));
    // One grid over two arrays.
    if (node.is(ExprKind::Select) && node.operand(1).has(own) && node.operand(2).has(own))
      later.push_back(node.operand(2));
    return node.is(ExprKind::Named) || node.is(ExprKind::Cast) || node.is(Operator::Add) ||
           node.is(Operator::Multiply);
  });
  return isFound;
}

bool Statements::isRowLength(Expr length, Expr position, Expr index) {
  const ExprSet inner = symbolsOf(position, Traits::perThread());
  const auto first = llvm::find_if(inner, [&](Expr each) {
    const std::optional<Expr> step = strideOf(position, each);
    return step && areSame(*step, constantBeside(each, 1));
  });
  const std::optional<Expr> unit =
      first != inner.end() && follows(index, position) ? strideOf(index, *first) : std::nullopt;
  if (!unit || polynomial(*unit * length).isZero())
    return false;
  return llvm::any_of(symbolsOf(index, Traits::perThread()), [&](Expr outer) {
    const std::optional<Expr> stride =
        inner.contains(outer) ? std::nullopt : strideOf(index, outer);
    if (!stride)
      return false;
    const auto [rows, rest] = polynomial(*stride).dividedBy(polynomial(*unit * length));
    return rest.isZero() && rows.isConstant() &&
           (length.isConstant() ? rows.constantTerm() == 1 : rows.constantTerm() > 0);
  });
}

bool Statements::isLeftOut(Expr coordinate) const {
  const Expr extent = launch.extentOf(coordinate);
  return extent.isConstant(1) && extent.core().is(ExprKind::Constant);
}

} // namespace indexlint::analyses
