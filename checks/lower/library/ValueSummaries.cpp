#include "checks/lower/library/Summaries.h"

#include "llvm/ADT/StringSwitch.h"

namespace indexlint::lower {
namespace {

using llvm::is_contained;
using llvm::StringRef;

std::optional<Operator> operatorNamed(StringRef name) {
  return llvm::StringSwitch<std::optional<Operator>>(name)
      .Cases({"min", "umin", "llmin", "ullmin", "fmin", "fminf"}, Operator::Min)
      .Cases({"max", "umax", "llmax", "ullmax", "fmax", "fmaxf"}, Operator::Max)
      .Cases({"__mul24", "__umul24"}, Operator::Multiply)
      .Case("ceil_div", Operator::CeilDivide)
      .Default(std::nullopt);
}

class ValueSummary {
public:
  ValueSummary(FunctionLowering &lowering, const CallSite &call)
      : lowering(lowering), unit(lowering.unit), nodes(lowering.nodes), call(call), name(call.name),
        type(unit.scalarType(call.expression->getType())) {}

  std::optional<NodeId> summarise() {
    std::optional<NodeId> result;
    if (call.object == nullptr && !call.isConstruction())
      result = standardUtility();
    if (!result && call.object == nullptr && !call.destination && takesNumbers())
      result = maths();
    if (!result && call.destination && call.library.empty())
      result = vectorValue();
    // The overloads of maths functions in std only pass their arguments on.
    if (!result && (!unit.isFollowed(*call.callee) || (type.isFloat() && takesNumbers())))
      result = pureFunction();
    return result ? std::optional(nodes.after(steps, *result)) : std::nullopt;
  }

private:
  bool takesNumbers() const {
    return !type.isVoid() && !type.isPointer() &&
           llvm::all_of(call.arguments, [](const clang::Expr *argument) {
             return argument->getType()->isArithmeticType();
           });
  }

  NodeId number(size_t position) {
    return nodes.keep(nodes.cast(type, lowering.value(call[position])), steps);
  }

  std::optional<NodeId> standardUtility() {
    if (call.library != "std" || call.arguments.empty())
      return std::nullopt;
    if (call.arguments.size() == 1 &&
        is_contained({"move", "forward", "addressof", "__addressof", "as_const"}, name))
      return lowering.lower(call[0]);
    if (name == "exchange" && call.arguments.size() == 2 && !type.isVoid()) {
      const NodeId target = nodes.keep(lowering.lower(call[0]), steps);
      const NodeId replacement = nodes.keep(nodes.cast(type, lowering.value(call[1])), steps);
      const NodeId old = nodes.keep(nodes.load(type, target, lowering.spell(call[0])), steps);
      steps.push_back(nodes.store(target, replacement, lowering.spell(call[0])));
      return old;
    }
    if (name != "swap" || call.arguments.size() != 2 || !unit.sizeOf(call[0].getType()))
      return std::nullopt;
    const clang::QualType swapped = call[0].getType();
    const NodeId first = nodes.keep(lowering.lower(call[0]), steps);
    const NodeId second = nodes.keep(lowering.lower(call[1]), steps);
    const NodeId held = lowering.temporary(swapped, steps);
    steps.push_back(lowering.copy(held, first, swapped, lowering.spell(call[0])));
    steps.push_back(lowering.copy(first, second, swapped, lowering.spell(call[0])));
    return lowering.copy(second, held, swapped, lowering.spell(call[1]));
  }

  /// `std::min` and its kin return a reference, so the result needs somewhere to live.
  NodeId asResult(NodeId value) {
    if (!call.expression->isGLValue())
      return value;
    const NodeId held = lowering.temporary(call.expression->getType(), steps);
    steps.push_back(nodes.store(held, value));
    return held;
  }

  std::optional<NodeId> maths() {
    const size_t count = call.arguments.size();
    if (const auto op = operatorNamed(name); op && count == 2) {
      const NodeId first = number(0);
      return asResult(nodes.binary(*op, first, number(1)));
    }
    if (name == "clamp" && count == 3) {
      const NodeId value = number(0);
      const NodeId raised = nodes.binary(Operator::Max, value, number(1));
      return asResult(nodes.binary(Operator::Min, raised, number(2)));
    }
    if (name == "__umulhi" && count == 2) {
      const NodeId first = nodes.cast(kUInt64, number(0));
      const NodeId product = nodes.binary(Operator::Multiply, first, number(1));
      return nodes.cast(type, nodes.binary(Operator::ShiftRight, product, nodes.constant(32)));
    }
    if (count != 1)
      return std::nullopt;
    if (is_contained({"abs", "labs", "llabs"}, name) && type.isSigned()) {
      const NodeId value = number(0);
      return nodes.binary(Operator::Max, value,
                          nodes.binary(Operator::Subtract, nodes.constant(0, type), value));
    }
    if (is_contained({"__clz", "__builtin_clz"}, name)) {
      const NodeId word = nodes.cast(kInt64, nodes.cast(kUInt32, lowering.value(call[0])));
      const NodeId bits =
          nodes.binary(Operator::CeilLog, nodes.binary(Operator::Add, word, nodes.constant(1)),
                       nodes.constant(2));
      return nodes.binary(Operator::Subtract, nodes.constant(kUInt32.bits, type), bits);
    }
    if (is_contained({"ceil", "ceilf", "ceill"}, name))
      return nodes.make(Op::Ceil, type, {number(0)});
    if (is_contained({"floor", "floorf", "floorl"}, name))
      return nodes.make(Op::Floor, type, {number(0)});
    return std::nullopt;
  }

  /// `dim3(...)`, `make_int2(...)` and the like, which store their arguments in order.
  std::optional<NodeId> vectorValue() {
    if (!call.destination || (call.className != "dim3" && !name.starts_with("make_")))
      return std::nullopt;
    const clang::QualType result = call.expression->getType();
    const std::vector<Layout::Leaf> leaves = unit.layoutOf(result).leaves;
    if (call.className == "dim3" && call.object != nullptr)
      return lowering.copy(*call.destination, lowering.objectAddress(call), result);
    if (call.className == "dim3" && call.arguments.size() == 1)
      return lowering.copy(*call.destination, lowering.lower(call[0]), result);
    if (leaves.size() != call.arguments.size() ||
        llvm::any_of(call.arguments, [&](const clang::Expr *argument) {
          return unit.isAggregate(argument->getType());
        }))
      return std::nullopt;
    for (const auto [leaf, argument] : llvm::zip(leaves, call.arguments))
      steps.push_back(nodes.store(nodes.field(*call.destination, leaf.offset),
                                  nodes.cast(leaf.type, lowering.value(*argument))));
    return nodes.nothing();
  }

  /// A number, or a small struct of numbers such as `half2`.
  bool isPlain(clang::QualType candidate) {
    constexpr uint64_t kWidestVector = 32;
    const std::optional<uint64_t> bytes = unit.sizeOf(candidate);
    if (!bytes || *bytes > kWidestVector)
      return false;
    const Layout &layout = unit.layoutOf(candidate);
    return layout.isComplete && !layout.leaves.empty() &&
           llvm::none_of(layout.leaves,
                         [](const Layout::Leaf &leaf) { return leaf.type.isPointer(); });
  }

  void readAll(NodeId address, const clang::Expr &source, Steps &values) {
    const NodeId held = lowering.temporary(source.getType(), steps);
    steps.push_back(lowering.copy(held, address, source.getType(), lowering.spell(source)));
    for (const Layout::Leaf &leaf : unit.layoutOf(source.getType()).leaves)
      values.push_back(nodes.load(leaf.type, nodes.field(held, leaf.offset)));
  }

  NodeId computeInto(NodeId address, clang::QualType result, const Steps &values) {
    const NodeId held = lowering.temporary(result, steps);
    for (const Layout::Leaf &leaf : unit.layoutOf(result).leaves)
      steps.push_back(
          nodes.store(nodes.field(held, leaf.offset),
                      nodes.unknown(leaf.type, Opacity::Computed, values, call.name + leaf.name)));
    const clang::Expr *target = call.object;
    if (target == nullptr)
      target = call.destination ? call.expression : &call[0];
    return lowering.copy(address, held, result, lowering.spell(*target));
  }

  /// Its value is unknown, but it touches only its operands, so their reads and writes are seen.
  std::optional<NodeId> pureFunction() {
    llvm::SmallVector<const clang::Expr *> operands(call.arguments);
    if (call.object != nullptr)
      operands.insert(operands.begin(), call.object);
    const clang::OverloadedOperatorKind spelled = call.callee->getOverloadedOperator();
    const bool assigns = clang::CXXOperatorCallExpr::isAssignmentOp(spelled);
    const auto isOnlyRead = [](const clang::Expr *operand) {
      return !operand->isLValue() || operand->getType().isConstQualified();
    };
    if (operands.empty() || (!call.library.empty() && call.library != "std") ||
        name.starts_with("cu") || call.callee->isNoReturn() ||
        !isPlain(call.expression->getType()) || (call.expression->isGLValue() && !assigns) ||
        !llvm::all_of(operands,
                      [&](const clang::Expr *each) { return isPlain(each->getType()); }) ||
        !llvm::all_of(llvm::drop_begin(operands, assigns ? 1 : 0), isOnlyRead))
      return std::nullopt;

    Steps values;
    Steps lowered;
    for (const auto [position, operand] : llvm::enumerate(operands)) {
      lowered.push_back(nodes.keep(lowering.lower(*operand), steps));
      if (!nodes.typeOf(lowered.back()).isPointer())
        values.push_back(lowered.back());
      else if (position != 0 || spelled != clang::OO_Equal)
        readAll(lowered.back(), *operand, values);
    }
    if (assigns)
      return nodes.sequence({computeInto(lowered[0], operands[0]->getType(), values), lowered[0]});
    if (call.destination)
      return computeInto(*call.destination, call.expression->getType(), values);
    return nodes.unknown(type, Opacity::Computed, values, call.name);
  }

  FunctionLowering &lowering;
  UnitLowering &unit;
  NodeBuilder &nodes;
  const CallSite &call;
  StringRef name;
  ScalarType type;
  Steps steps;
};

} // namespace

std::optional<NodeId> summariseValueCall(FunctionLowering &lowering, const CallSite &call) {
  return ValueSummary(lowering, call).summarise();
}

} // namespace indexlint::lower
