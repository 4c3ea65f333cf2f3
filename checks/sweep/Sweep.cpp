#include "checks/sweep/Sweep.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::sweep {
namespace {

/// The unit of work is what tallying one element costs.
constexpr int64_t kWorkPerStep = 3;
constexpr int64_t kWorkPerEvaluation = 20;
constexpr Interval kOffsets{-powerOfTwo(61), powerOfTwo(61)};
constexpr unsigned kBoundingRounds = 3;

Rewriter atSizes(const prover::Witness &sizes) {
  return Rewriter([&sizes](Expr node) -> std::optional<Expr> {
    if (node.isConstant() || !node.type().isInteger())
      return node;
    if (!node.has(Traits::perThread())) {
      if (const std::optional<Int> value = sizes.valueOf(node))
        return node.pool().constant(*value, node.type());
    }
    return node.is(ExprKind::Symbol) ? std::optional(node) : std::nullopt;
  });
}

/// The evaluator writes a loop's variable as `start + count * step`, with an exact product.
bool isSteppedVariable(Expr node) {
  return node.is(Operator::Add) && node.type().isSigned() && node.operand(1).type() == kExact &&
         node.has(SymbolKind::Counter);
}

} // namespace

Sweep::Sweep(const Launch &launch, const prover::Witness &sizes, const ThreadBox &threads,
             Expr offset, llvm::ArrayRef<Expr> path, int64_t &workLeft)
    : workLeft(workLeft) {
  Rewriter fixed = atSizes(sizes);
  offset = fixed(offset);
  const std::vector<Expr> tests = conjunctsOf(fixed(path));
  std::vector<Expr> roots = tests;
  roots.push_back(offset);

  auto symbols =
      llvm::to_vector(llvm::concat<const Expr>(launch.threadIdx.axes, launch.blockIdx.axes));
  llvm::append_range(symbols, symbolsOf(roots, Traits::of(SymbolKind::Counter)));
  for (const Expr symbol : symbols)
    variables.push_back(valuation.add(symbol));
  for (const auto [slot, range] : llvm::zip(variables, threads.ranges))
    valuation.set(slot, range);

  Slopes slopes(symbols);
  for (const Expr test : tests)
    conditions.push_back({valuation.add(test), slopes.of(test), test.has(SymbolKind::Opaque)});
  walk(tests, [&](Expr node) {
    if (isSteppedVariable(node))
      steppedVariables.emplace_back(valuation.add(node), node.type().range());
    return node.has(SymbolKind::Counter) && !node.is(ExprKind::Symbol);
  });
  addParts(offset, slopes);
  valuation.update();
  // An inner loop's end may depend on an outer one's.
  for (unsigned round = 0; round < kBoundingRounds; ++round) {
    for (const Slot counter : llvm::drop_begin(variables, kCoordinates))
      boundCounter(counter);
  }
}

void Sweep::addParts(Expr offset, Slopes &slopes) {
  offsetSlot = valuation.add(offset);
  offsetSlope = slopes.of(offset);
  walk(offset, [&](Expr node) {
    if (node.is(ExprKind::Named) || node.is(ExprKind::BlockDim) || node.is(ExprKind::GridDim))
      return true;
    Part part{node, valuation.add(node), {}, slopes.of(node)};
    const bool isLeaf = node.isConstant() || node.is(ExprKind::Symbol) || !node.type().isInteger();
    if (!isLeaf) {
      for (auto [slot, operand] : llvm::zip(part.operands, node.operands()))
        slot = valuation.add(operand);
    }
    parts.push_back(std::move(part));
    return !isLeaf;
  });
  std::ranges::sort(parts, {}, &Part::slot);
  isLinear.resize(parts.back().slot + 1);
}

void Sweep::evaluate() {
  const int64_t before = valuation.stepsRun();
  valuation.updateVarying();
  workLeft -= kWorkPerEvaluation + ((valuation.stepsRun() - before) * kWorkPerStep);
}

bool Sweep::isUnreached() const {
  return llvm::any_of(conditions,
                      [&](const Condition &each) { return valuation[each.slot].isFalse(); }) ||
         llvm::any_of(steppedVariables, [&](const auto &variable) {
           return intersect(valuation[variable.first], variable.second).isEmpty();
         });
}

void Sweep::boundCounter(Slot counter) {
  const Interval whole = valuation[counter];
  Interval last = whole;
  while (last.lo < last.hi) {
    const Int middle = (last.lo + last.hi + 1) / 2;
    valuation.set(counter, {middle, whole.hi});
    evaluate();
    if (isUnreached())
      last.hi = middle - 1;
    else
      last.lo = middle;
  }
  valuation.set(counter, {whole.lo, last.hi});
}

bool Sweep::staysLinear(const Part &part) const {
  const Expr expr = part.expr;
  const Interval value = valuation[part.slot];
  if (value.isPoint())
    return true;
  if (expr.is(ExprKind::Symbol))
    return llvm::is_contained(variables, part.slot);
  // A value that wraps for only some of the threads takes its type's whole range.
  if (!expr.type().isInteger() || value == expr.type().range())
    return false;
  const auto [a, b, c] = part.operands;
  const Interval left = valuation[a];
  const Interval right = valuation[b];
  if (expr.is(ExprKind::Cast))
    return isLinear[a];
  if (expr.is(ExprKind::Select))
    return (left.isTrue() && isLinear[b]) || (left.isFalse() && isLinear[c]);
  if (!expr.is(ExprKind::Binary) || !isLinear[a] || !isLinear[b])
    return false;
  switch (expr.op()) {
  case Operator::Add:
  case Operator::Subtract:
    return true;
  case Operator::Multiply:
    return left.isPoint() || right.isPoint();
  case Operator::ShiftLeft:
    return right.isPoint();
  case Operator::Divide:
    return right == Interval::point(1);
  case Operator::Remainder:
    return right.isPoint() && applyExactly(Operator::Divide, left, right).isPoint();
  case Operator::BitAnd:
    return right.isPoint() && isPowerOfTwo(right.lo + 1) &&
           floorDivide(left.lo, right.lo + 1) == floorDivide(left.hi, right.lo + 1);
  case Operator::Min:
  case Operator::Max:
    return left.hi <= right.lo || right.hi <= left.lo;
  default:
    return false;
  }
}

std::optional<size_t> Sweep::steepest(const Slope &slope) const {
  std::optional<size_t> best;
  double furthestMove = 0;
  for (const auto [position, slot] : llvm::enumerate(variables)) {
    const Interval range = valuation[slot];
    if (const double move = slope[position] * static_cast<double>(range.hi - range.lo);
        move > furthestMove) {
      best = position;
      furthestMove = move;
    }
  }
  return best;
}

Patch Sweep::uncertainPatch() const {
  Patch patch;
  patch.offsets = valuation[offsetSlot];
  for (auto [range, slot] : llvm::zip(patch.threads.ranges, variables))
    range = valuation[slot];
  return patch;
}

Patch Sweep::certainPatch() {
  Patch patch = uncertainPatch();
  patch.isCertain = true;
  llvm::SmallVector<Interval, 8> ranges;
  for (const Slot slot : variables) {
    ranges.push_back(valuation[slot]);
    valuation.set(slot, Interval::point(ranges.back().lo));
  }
  const auto offsetNow = [&] {
    if (!patch.offsets.isPoint())
      evaluate();
    return static_cast<int64_t>(valuation[offsetSlot].lo);
  };
  patch.start = offsetNow();
  for (const auto [slot, range, slope] : llvm::zip_equal(variables, ranges, offsetSlope)) {
    patch.steps.push_back({static_cast<int64_t>(range.hi - range.lo + 1), 0});
    if (range.isPoint() || slope == 0)
      continue;
    valuation.set(slot, Interval::point(range.lo + 1));
    patch.steps.back().bytes = offsetNow() - patch.start;
    valuation.set(slot, Interval::point(range.lo));
  }
  for (const auto [slot, range] : llvm::zip_equal(variables, ranges))
    valuation.set(slot, range);
  return patch;
}

void Sweep::explore() {
  evaluate();
  const Interval offsets = valuation[offsetSlot];
  if (isUnreached() || intersect(offsets, wanted).isEmpty())
    return;
  if (workLeft <= 0)
    return visitor(uncertainPatch());

  bool isCertain = true;
  for (const Condition &condition : conditions) {
    if (valuation[condition.slot].isTrue())
      continue;
    if (const auto variable = condition.isOpaque ? std::nullopt : steepest(condition.slope))
      return cut(*variable);
    isCertain = false;
  }
  std::optional<size_t> bend;
  for (const Part &part : parts) {
    isLinear[part.slot] = staysLinear(part);
    if (part.expr.has(SymbolKind::Opaque))
      continue;
    const Interval room = part.expr.type().range();
    if (intersect(valuation[part.slot], room).isEmpty()) {
      sawOverflow |= isCertain;
      return visitor(uncertainPatch());
    }
    if (!bend && (!isLinear[part.slot] || !room.contains(valuation[part.slot])))
      bend = steepest(part.slope);
  }
  if (isCertain && bend)
    return cut(*bend);
  if (!isCertain || !isLinear[offsetSlot])
    return visitor(uncertainPatch());
  if (Interval{wanted.lo - allowedSlack, wanted.hi + allowedSlack}.contains(offsets))
    return visitor(certainPatch());
  cut(steepest(offsetSlope).value());
}

void Sweep::cut(size_t variable) {
  const Slot slot = variables[variable];
  const Interval whole = valuation[slot];
  const Int middle = floorDivide(whole.lo + whole.hi, 2);
  std::array halves{Interval{whole.lo, middle}, Interval{middle + 1, whole.hi}};
  if (startsHigh)
    std::swap(halves[0], halves[1]);
  for (const Interval half : halves) {
    valuation.set(slot, half);
    explore();
  }
  valuation.set(slot, whole);
}

void Sweep::run(Interval window, Int slack, llvm::function_ref<void(const Patch &)> visit) {
  wanted = intersect(window, kOffsets);
  allowedSlack = slack;
  visitor = visit;
  explore();
}

Extreme Sweep::furthest(Interval window, bool isUpwards) {
  Extreme extreme;
  std::optional<Interval> &doubtful = extreme.doubtful;
  startsHigh = isUpwards;
  run(window, 0, [&](const Patch &patch) {
    if (!patch.isCertain) {
      doubtful = hull(doubtful.value_or(patch.offsets), patch.offsets);
      return;
    }
    ThreadBox corner = patch.threads;
    Int offset = patch.start;
    for (const auto [position, step] : llvm::enumerate(patch.steps)) {
      if (isUpwards ? step.bytes <= 0 : step.bytes >= 0)
        continue;
      offset += Int{step.count - 1} * step.bytes;
      if (position < kCoordinates)
        corner.ranges[position].lo = corner.ranges[position].hi;
    }
    extreme.touch = Touch{offset, corner.first()};
    // Only what lies further is of interest from here on.
    wanted = isUpwards ? Interval{offset + 1, wanted.hi} : Interval{wanted.lo, offset - 1};
  });
  startsHigh = false;
  extreme.isOpen = doubtful && !intersect(*doubtful, wanted).isEmpty();
  return extreme;
}

} // namespace indexlint::sweep
