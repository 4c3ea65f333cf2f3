#include "checks/model/symbolic/ExprPool.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace indexlint {
namespace {

ExprNode nodeOf(ExprKind kind, ScalarType type, Interval range = {}) {
  ExprNode node;
  node.kind = kind;
  node.type = type;
  node.range = range;
  return node;
}

double roundTo(ScalarType type, double value) {
  return type.bits <= 32 ? static_cast<float>(value) : value;
}

bool sameValue(Expr a, Expr b) {
  return a.unnamed() == b.unnamed() || (a.isConstant() && b.isConstant(a.value()));
}

bool areOpposites(Expr a, Expr b) {
  a = a.unnamed();
  b = b.unnamed();
  return (a.is(ExprKind::Not) && a.operand(0).unnamed() == b) ||
         (b.is(ExprKind::Not) && b.operand(0).unnamed() == a);
}

} // namespace

Expr ExprPool::make(ExprNode node, llvm::ArrayRef<Expr> operands) {
  node.pool = this;
  node.id = nextId++;
  node.operandCount = static_cast<uint16_t>(operands.size());
  if (!operands.empty()) {
    Expr *stored = arena.Allocate<Expr>(operands.size());
    std::ranges::uninitialized_copy(operands, llvm::MutableArrayRef(stored, operands.size()));
    node.operands = stored;
  }
  if (!node.range.isPoint() && !node.real) {
    for (const Expr operand : operands) {
      node.influences |= operand.influences();
      if (node.kind == ExprKind::Symbol)
        continue;
      node.traits |= operand.traits();
      node.loopDepth = std::max(node.loopDepth, operand.loopDepth());
    }
  }
  return Expr(std::construct_at(arena.Allocate<ExprNode>(), node));
}

Expr ExprPool::constant(Int value, ScalarType type) {
  const auto fresh = [&] {
    return make(nodeOf(ExprKind::Constant, type, Interval::point(value)), {});
  };
  if (!kInt32.range().contains(value))
    return fresh();
  const uint64_t key = uint64_t{static_cast<uint32_t>(value)} << 16U |
                       static_cast<uint64_t>(type.kind) << 8U | type.bits;
  const auto [entry, isNew] = constants.try_emplace(key);
  if (isNew)
    entry->second = fresh();
  return entry->second;
}

Expr ExprPool::real(double value, ScalarType type) {
  ExprNode node = nodeOf(ExprKind::Constant, type);
  node.real = roundTo(type, value);
  return make(node, {});
}

Expr ExprPool::symbol(Symbol symbol, ScalarType type, llvm::ArrayRef<Expr> operands,
                      SourceRange place) {
  symbol.range = intersect(symbol.range, type.range());
  ExprNode node = nodeOf(ExprKind::Symbol, type, symbol.range);
  node.symbol = std::construct_at(arena.Allocate<Symbol>(), symbol);
  node.traits = node.influences = Traits::of(symbol);
  node.loopDepth = symbol.loopDepth;
  node.place = place;
  return make(node, operands);
}

std::optional<Expr> ExprPool::simplifyLogic(Operator op, Expr a, Expr b) {
  const bool neutral = op == Operator::And;
  if (a.isConstant())
    return a.isTrue() == neutral ? b : a;
  if (b.isConstant())
    return b.isTrue() == neutral ? a : b;
  if (a == b)
    return a;
  if (areOpposites(a, b))
    return boolean(!neutral);
  return std::nullopt;
}

Expr ExprPool::floatArithmetic(Operator op, ScalarType type, Expr a, Expr b) {
  ExprNode node = nodeOf(ExprKind::Binary, type);
  node.op = op;
  if (const auto left = a.real(), right = b.real(); left && right) {
    if (const auto folded = applyToReals(op, *left, *right))
      node.real = roundTo(type, *folded);
  }
  return make(node, {a, b});
}

Expr ExprPool::binary(Operator op, ScalarType type, Expr a, Expr b, SourceRange place) {
  if (type.isFloat())
    return floatArithmetic(op, type, a, b);
  if (op == Operator::And || op == Operator::Or) {
    if (const auto simpler = simplifyLogic(op, a, b))
      return *simpler;
  }
  if (isComparison(op) && a.unnamed() == b.unnamed())
    return boolean(op != Operator::Less);

  Interval range = apply(op, type, a.range(), b.range());
  // What cannot but overflow wraps, as it does on the machine; otherwise assume that nothing does.
  const Interval fitting = intersect(range, type.range());
  range = fitting.isEmpty() ? convert(range, type) : fitting;
  ExprNode node = nodeOf(ExprKind::Binary, type, range);
  node.op = op;
  node.place = place;
  return make(node, {a, b});
}

Expr ExprPool::negation(Expr condition) {
  if (condition.isConstant())
    return boolean(condition.isFalse());
  if (const Expr bare = condition.unnamed(); bare.is(ExprKind::Not))
    return bare.operand(0);
  return make(nodeOf(ExprKind::Not, kBool, Interval::boolean()), {condition});
}

Expr ExprPool::cast(ScalarType type, Expr value, SourceRange place) {
  if (value.type() == type)
    return value;
  ExprNode node = nodeOf(ExprKind::Cast, type);
  node.place = place;
  if (type.isFloat()) {
    if (const auto known = value.real())
      node.real = roundTo(type, *known);
    else if (value.isConstant())
      node.real = roundTo(type, static_cast<double>(value.value()));
  } else if (type.isBool()) {
    // In C, a test is an int.
    if (const Expr test = value.core(); test.type().isBool())
      return test;
    return negation(binary(Operator::Equal, kBool, value, constant(0, value.type()), place));
  } else {
    node.range = convert(value.range(), type);
  }
  return make(node, {value});
}

std::optional<Expr> ExprPool::selectAsExtreme(Expr condition, Expr whenTrue, Expr whenFalse) {
  condition = condition.unnamed();
  if (condition.is(ExprKind::Not))
    return selectAsExtreme(condition.operand(0), whenFalse, whenTrue);
  if (!condition.is(Operator::Less) && !condition.is(Operator::LessEqual))
    return std::nullopt;
  const Expr smaller = condition.operand(0);
  const Expr larger = condition.operand(1);
  if (sameValue(smaller, whenTrue) && sameValue(larger, whenFalse))
    return binary(Operator::Min, whenTrue.type(), whenTrue, whenFalse);
  if (sameValue(larger, whenTrue) && sameValue(smaller, whenFalse))
    return binary(Operator::Max, whenTrue.type(), whenTrue, whenFalse);
  return std::nullopt;
}

Expr ExprPool::select(Expr condition, Expr whenTrue, Expr whenFalse) {
  if (condition.isConstant())
    return condition.isTrue() ? whenTrue : whenFalse;
  if (sameValue(whenTrue, whenFalse) || (whenTrue.real() && whenTrue.real() == whenFalse.real()))
    return whenTrue;
  const ScalarType type = whenTrue.type() == whenFalse.type() ? whenTrue.type() : kExact;
  if (type.isBool() && (whenTrue.isConstant() || whenFalse.isConstant())) {
    if (whenTrue.isConstant())
      return whenTrue.isTrue() ? condition || whenFalse : !condition && whenFalse;
    return whenFalse.isTrue() ? !condition || whenTrue : condition && whenTrue;
  }
  if (whenTrue.is(ExprKind::Address) && whenFalse.is(ExprKind::Address) &&
      whenTrue.index() == whenFalse.index() &&
      whenTrue.operands().drop_front() == whenFalse.operands().drop_front())
    return moved(whenTrue, select(condition, whenTrue.operand(0), whenFalse.operand(0)));
  if (type.isInteger() && type == whenTrue.type()) {
    if (const auto extreme = selectAsExtreme(condition, whenTrue, whenFalse))
      return *extreme;
  }
  return make(nodeOf(ExprKind::Select, type, hull(whenTrue.range(), whenFalse.range())),
              {condition, whenTrue, whenFalse});
}

Expr ExprPool::named(llvm::StringRef name, SourceRange place, Expr value, bool isParameter) {
  ExprNode node = nodeOf(ExprKind::Named, value.type(), value.range());
  node.index = isParameter ? 1 : 0;
  node.name = name;
  node.place = place;
  node.real = value.real();
  return make(node, {value});
}

Expr ExprPool::extent(ExprKind blockOrGrid, unsigned axis, Expr value) {
  // A kernel runs only if its launch is within the limits.
  const Interval valid = intersect(value.range(), {1, kMaxBlockExtent[axis]});
  ExprNode node =
      nodeOf(blockOrGrid, value.type(),
             blockOrGrid == ExprKind::BlockDim && valid.lo < valid.hi ? valid : value.range());
  node.index = axis;
  return make(node, {value});
}

Expr ExprPool::rounded(ExprKind ceilOrFloor, Expr value) {
  ExprNode node = nodeOf(ceilOrFloor, value.type());
  if (const auto known = value.real())
    node.real = ceilOrFloor == ExprKind::Ceil ? std::ceil(*known) : std::floor(*known);
  return make(node, {value});
}

Expr ExprPool::address(uint32_t object, Expr offset, llvm::ArrayRef<Expr> subobject) {
  ExprNode node = nodeOf(ExprKind::Address, kPointer);
  node.index = object;
  return subobject.empty() ? make(node, {offset}) : make(node, {offset, subobject[0]});
}

Expr ExprPool::function(uint32_t index) {
  ExprNode node = nodeOf(ExprKind::Function, kPointer);
  node.index = index;
  return make(node, {});
}

Expr ExprPool::everyEarlier(Expr count, Expr counter, Expr condition) {
  if (condition.isTrue() || count.isConstant(0))
    return boolean(true);
  return make(nodeOf(ExprKind::EveryEarlier, kBool, Interval::boolean()),
              {count, counter, condition});
}

Expr ExprPool::allOf(llvm::ArrayRef<Expr> conditions) {
  Expr all = boolean(true);
  for (const Expr condition : conditions)
    all = all && condition;
  return all;
}

Expr ExprPool::anyOf(llvm::ArrayRef<Expr> conditions) {
  Expr any = boolean(false);
  for (const Expr condition : conditions)
    any = any || condition;
  return any;
}

Expr ExprPool::rebuild(Expr original, llvm::ArrayRef<Expr> operands) {
  if (original.operands() == operands)
    return original;
  switch (original.kind()) {
  case ExprKind::Constant:
  case ExprKind::Function:
    return original;
  case ExprKind::Symbol:
    return symbol(original.symbol(), original.type(), operands, original.place());
  case ExprKind::Binary:
    return binary(original.op(), original.type(), operands[0], operands[1], original.place());
  case ExprKind::Not:
    return negation(operands[0]);
  case ExprKind::Cast:
    return cast(original.type(), operands[0], original.place());
  case ExprKind::Select:
    return select(operands[0], operands[1], operands[2]);
  case ExprKind::Named:
    return named(original.name(), original.place(), operands[0], original.index() != 0);
  case ExprKind::BlockDim:
  case ExprKind::GridDim:
    return extent(original.kind(), original.index(), operands[0]);
  case ExprKind::Ceil:
  case ExprKind::Floor:
    return rounded(original.kind(), operands[0]);
  case ExprKind::Address:
    return moved(original, operands[0]);
  case ExprKind::EveryEarlier:
    return everyEarlier(operands[0], operands[1], operands[2]);
  }
  return original;
}

} // namespace indexlint
