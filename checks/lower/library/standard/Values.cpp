#include "checks/lower/library/Row.h"

namespace indexlint::lower {
namespace {

bool takesNumbers(const LibraryCall &call) {
  const ScalarType result = call.unit.scalarType(call.site.expression->getType());
  return call.site.object == nullptr && !result.isVoid() && !result.isPointer() &&
         llvm::all_of(call.site.arguments,
                      [](auto *argument) { return argument->getType()->isArithmeticType(); });
}

/// The argument, in the type of the result.
NodeId number(LibraryCall &call, size_t position) {
  return call.argument(position, call.unit.scalarType(call.site.expression->getType()));
}

Meaning itself(LibraryCall &call) {
  return call.count() == 1 ? Meaning(call.address(0)) : std::nullopt;
}

Meaning exchangeValue(LibraryCall &call) {
  if (call.type.isVoid())
    return std::nullopt;
  const NodeId target = call.address(0);
  const NodeId replacement = call.argument(1, call.type);
  const NodeId old = call.keep(call.nodes.load(call.type, target, call.lowering.spell(call[0])));
  return call.nodes.sequence(
      {call.nodes.store(target, replacement, call.lowering.spell(call[0])), old});
}

Meaning swapValues(LibraryCall &call) {
  FunctionLowering &lowering = call.lowering;
  const clang::QualType swapped = call[0].getType();
  if (!call.unit.sizeOf(swapped))
    return std::nullopt;
  const NodeId first = call.address(0);
  const NodeId second = call.address(1);
  const NodeId held = lowering.temporary(swapped, call.steps);
  return call.nodes.sequence({lowering.copy(held, first, swapped, lowering.spell(call[0])),
                              lowering.copy(first, second, swapped, lowering.spell(call[0])),
                              lowering.copy(second, held, swapped, lowering.spell(call[1]))});
}

template <Operator Which> Meaning arithmetic(LibraryCall &call) {
  if (!takesNumbers(call) || call.count() != 2)
    return std::nullopt;
  const NodeId first = number(call, 0);
  return call.yield(call.nodes.binary(Which, first, number(call, 1)));
}

Meaning clamp(LibraryCall &call) {
  if (!takesNumbers(call))
    return std::nullopt;
  const NodeId value = number(call, 0);
  const NodeId raised = call.nodes.binary(Operator::Max, value, number(call, 1));
  return call.yield(call.nodes.binary(Operator::Min, raised, number(call, 2)));
}

Meaning highWord(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId first = call.argument(0, kUInt64);
  const NodeId product = nodes.binary(Operator::Multiply, first, call.argument(1));
  return call.yield(nodes.binary(Operator::ShiftRight, product, nodes.constant(32)));
}

Meaning magnitude(LibraryCall &call) {
  if (!takesNumbers(call) || !call.type.isSigned())
    return std::nullopt;
  const NodeId value = number(call, 0);
  return call.nodes.binary(
      Operator::Max, value,
      call.nodes.binary(Operator::Subtract, call.nodes.constant(0, call.type), value));
}

Meaning leadingZeros(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId word = nodes.cast(kInt64, call.argument(0, kUInt32));
  const NodeId bits = nodes.binary(
      Operator::CeilLog, nodes.binary(Operator::Add, word, nodes.constant(1)), nodes.constant(2));
  return nodes.binary(Operator::Subtract, nodes.constant(kUInt32.bits, call.type), bits);
}

/// With a small constant, as where a vector's width is picked, it is a choice among that one's
/// divisors.
Meaning commonDivisor(LibraryCall &call) {
  constexpr int64_t kLargest = 1024;
  NodeBuilder &nodes = call.nodes;
  for (const size_t side : {0, 1}) {
    clang::Expr::EvalResult given;
    if (!call[side].EvaluateAsInt(given, call.unit.context()))
      continue;
    const int64_t fixed = given.Val.getInt().tryExtValue().value_or(0);
    if (fixed < 1 || fixed > kLargest)
      continue;
    const NodeId other = call.keep(number(call, 1 - side));
    NodeId result = nodes.constant(1, call.type);
    for (int64_t divisor = 2; divisor <= fixed; ++divisor)
      if (fixed % divisor == 0)
        result = nodes.make(
            Op::If, call.type,
            {nodes.cast(kBool, nodes.binary(Operator::Remainder, other, nodes.constant(divisor))),
             result, nodes.constant(divisor, call.type)});
    return result;
  }
  return call.yieldUnknown(Opacity::Computed, {number(call, 0), number(call, 1)});
}

template <Op Which> Meaning rounded(LibraryCall &call) {
  return takesNumbers(call) ? Meaning(call.nodes.make(Which, call.type, {number(call, 0)}))
                            : std::nullopt;
}

/// `dim3(...)`, `make_int2(...)` and the like, which store their arguments in order.
Meaning vectorValue(LibraryCall &call) {
  if (!call.site.destination)
    return std::nullopt;
  const NodeId destination = *call.site.destination;
  const clang::QualType result = call.site.expression->getType();
  const std::vector<Layout::Leaf> leaves = call.unit.layoutOf(result).leaves;
  if (call.site.className == "dim3" && (call.site.object != nullptr || call.count() == 1))
    return call.lowering.copy(
        destination, call.site.object != nullptr ? call.object() : call.address(0), result);
  if (leaves.size() != call.count() || llvm::any_of(call.site.arguments, [&](auto *argument) {
        return call.unit.isAggregate(argument->getType());
      }))
    return std::nullopt;
  for (const auto [position, leaf] : llvm::enumerate(leaves)) {
    const NodeId value = call.nodes.cast(leaf.type, call.lowering.value(call.take(position)));
    call.steps.push_back(call.nodes.store(call.nodes.field(destination, leaf.offset), value));
  }
  return call.nodes.nothing();
}

/// A number, or a small struct of numbers such as `half2`.
bool isPlain(UnitLowering &unit, clang::QualType candidate) {
  constexpr uint64_t kWidestVector = 32;
  const std::optional<uint64_t> bytes = unit.sizeOf(candidate);
  if (!bytes || *bytes > kWidestVector)
    return false;
  const Layout &layout = unit.layoutOf(candidate);
  return layout.isComplete && !layout.leaves.empty() &&
         llvm::none_of(layout.leaves,
                       [](const Layout::Leaf &leaf) { return leaf.type.isPointer(); });
}

void readAll(LibraryCall &call, NodeId address, const clang::Expr &source, Steps &values) {
  const NodeId held = call.lowering.temporary(source.getType(), call.steps);
  call.steps.push_back(
      call.lowering.copy(held, address, source.getType(), call.lowering.spell(source)));
  for (const Layout::Leaf &leaf : call.unit.layoutOf(source.getType()).leaves)
    values.push_back(call.nodes.load(leaf.type, call.nodes.field(held, leaf.offset)));
}

NodeId computeInto(LibraryCall &call, NodeId address, const clang::Expr &target,
                   const Steps &values) {
  const NodeId held = call.lowering.temporary(target.getType(), call.steps);
  for (const Layout::Leaf &leaf : call.unit.layoutOf(target.getType()).leaves)
    call.steps.push_back(call.nodes.store(
        call.nodes.field(held, leaf.offset),
        call.nodes.unknown(leaf.type, Opacity::Computed, values, call.site.name + leaf.name)));
  return call.lowering.copy(address, held, target.getType(), call.lowering.spell(target));
}

/// Its value is unknown, but it touches only its operands, so their reads and writes are seen.
Meaning pureFunction(LibraryCall &call) {
  const CallSite &site = call.site;
  // The overloads of maths functions in std only pass their arguments on.
  if (call.unit.isFollowed(*site.callee) &&
      !(call.unit.scalarType(site.expression->getType()).isFloat() && takesNumbers(call)))
    return std::nullopt;
  llvm::SmallVector<const clang::Expr *> operands(site.arguments);
  if (site.object != nullptr)
    operands.insert(operands.begin(), site.object);
  const clang::OverloadedOperatorKind spelled = site.callee->getOverloadedOperator();
  const bool assigns = clang::CXXOperatorCallExpr::isAssignmentOp(spelled);
  const auto isOnlyRead = [](const clang::Expr *operand) {
    return !operand->isLValue() || operand->getType().isConstQualified();
  };
  const auto isSmallFloat = [](const clang::Expr *operand) {
    return llvm::is_contained({"Half", "BFloat16"}, classNameOf(operand->getType()));
  };
  const bool isKnownPure = site.library.empty() || site.library == "std" ||
                           isSmallFloat(site.expression) || llvm::any_of(operands, isSmallFloat);
  if (operands.empty() || !isKnownPure || call.name.starts_with("cu") ||
      site.callee->isNoReturn() || !isPlain(call.unit, site.expression->getType()) ||
      (site.expression->isGLValue() && !assigns) ||
      !llvm::all_of(operands, [&](auto *each) { return isPlain(call.unit, each->getType()); }) ||
      !llvm::all_of(llvm::drop_begin(operands, assigns ? 1 : 0), isOnlyRead))
    return std::nullopt;
  Steps values;
  Steps lowered;
  const size_t skipped = site.object != nullptr ? 1 : 0;
  for (const auto [position, operand] : llvm::enumerate(operands)) {
    lowered.push_back(position < skipped ? call.object() : call.address(position - skipped));
    if (!call.nodes.typeOf(lowered.back()).isPointer())
      values.push_back(lowered.back());
    else if (position != 0 || spelled != clang::OO_Equal)
      readAll(call, lowered.back(), *operand, values);
  }
  if (assigns)
    return call.nodes.sequence({computeInto(call, lowered[0], *operands[0], values), lowered[0]});
  if (site.destination)
    return computeInto(call, *site.destination, *site.expression, values);
  return call.yieldUnknown(Opacity::Computed, values);
}

/// `typeid(T) == typeid(float)` picks a template's branch.
Meaning compareTypes(LibraryCall &call) {
  const auto typeOf = [&](const clang::Expr *side) {
    const auto *query = llvm::dyn_cast_or_null<clang::CXXTypeidExpr>(
        side != nullptr ? side->IgnoreParenImpCasts() : nullptr);
    if (query == nullptr || query->isPotentiallyEvaluated())
      return clang::QualType();
    return query->isTypeOperand() ? query->getTypeOperand(call.unit.context())
                                  : query->getExprOperand()->getType();
  };
  const clang::QualType left = typeOf(call.site.object);
  const clang::QualType right = typeOf(&call[0]);
  if (left.isNull() || right.isNull())
    return std::nullopt;
  return call.nodes.constant(
      clang::ASTContext::hasSameUnqualifiedType(left, right) == call.name.ends_with("==") ? 1 : 0,
      kBool);
}

} // namespace

Rows valueRows() {
  static constexpr Row kRows[] = {
      {"std::type_info", "operator==, operator!=", 1, compareTypes},
      {"std, cuda", "move, forward, addressof, __addressof, as_const", 1, itself},
      {"std", "exchange", 2, exchangeValue},
      {"std", "swap", 2, swapValues},
      {"...", "min, umin, llmin, ullmin, fmin, fminf", 2, arithmetic<Operator::Min>},
      {"...", "max, umax, llmax, ullmax, fmax, fmaxf", 2, arithmetic<Operator::Max>},
      {"", "__mul24, __umul24", 2, arithmetic<Operator::Multiply>},
      {"...", "ceil_div, ATenCeilDiv, THCCeilDiv, DivideAndRoundUp", 2,
       arithmetic<Operator::CeilDivide>},
      {"at, cuda", "round_up", "return ($0 + $1 - 1) / $1 * $1"},
      {"std, cuda", "gcd, __gcd", 2, commonDivisor},
      {"...", "clamp", 3, clamp},
      {"", "__umulhi", 2, highWord},
      {"...", "abs, labs, llabs", 1, magnitude},
      {"", "__clz, __builtin_clz", 1, leadingZeros},
      {"...", "ceil, ceilf, ceill", 1, rounded<Op::Ceil>},
      {"...", "floor, floorf, floorl", 1, rounded<Op::Floor>},
      {"dim3", "...", 0, vectorValue},
      {"", "make_...", 0, vectorValue},
      {"...", "...", 0, pureFunction},
  };
  return kRows;
}

} // namespace indexlint::lower
