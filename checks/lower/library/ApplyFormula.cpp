#include "checks/lower/library/ApplyFormula.h"

#include "checks/lower/library/ElementKernel.h"
#include "checks/lower/library/Terms.h"

namespace indexlint::lower {
namespace {

using Kind = RowFormula::Kind;

/// Lowers a formula's statements.
class Statements : Terms {
public:
  explicit Statements(LibraryCall &call)
      : Terms(call.lowering, call.site.callee), call(call), arguments(call.count()) {}

  llvm::Expected<NodeId> apply(const RowFormula &formula) {
    const NodeId whole = statement(formula, /*isLast=*/true);
    if (mistake)
      return llvm::createStringError(*mistake);
    if (!hasReturned && call.site.destination && !call.site.isConstruction())
      call.steps.push_back(call.yieldUnknown());
    for (const std::string &reason : unfollowed)
      unit.noteForeignLaunch(call.here().range, reason);
    return call.finish(whole);
  }

private:
  Term argument(size_t position) override {
    if (position >= call.count())
      return refuse("a call has no argument $" + llvm::Twine(position));
    std::optional<Term> &known = arguments[position];
    if (known)
      return *known;
    const clang::Expr &given = call[position];
    clang::QualType type = given.getType();
    if (type->isVoidPointerType() && !call.pointee(position)->isFunctionType())
      type = unit.context().getPointerType(call.pointee(position));
    if (type->isFunctionType())
      type = unit.context().getPointerType(type);
    const bool isLvalue =
        (given.isGLValue() && !given.getType()->isFunctionType()) || unit.isAggregate(type);
    known = Term{isLvalue ? call.address(position) : call.argument(position), type, isLvalue,
                 call.target(position)};
    return *known;
  }

  std::optional<Term> object() override {
    if (!call.hasObject())
      return std::nullopt;
    return Term{call.object(),
                unit.context().getPointerType(call.objectType()),
                false,
                {{}, call.site.object != nullptr ? lowering.spell(*call.site.object).text : ""}};
  }

  Spelled here() override { return call.here(); }

  NodeId statement(const RowFormula &formula, bool isLast) {
    const std::vector<RowFormula> &parts = formula.operands;
    Steps steps;
    switch (formula.kind) {
    case Kind::Sequence:
      for (const RowFormula &part : parts)
        steps.push_back(statement(part, isLast && &part == &parts.back()));
      if (!hasReturned)
        steps.push_back(nodes.nothing());
      return nodes.sequence(steps);
    case Kind::If: {
      const NodeId condition = valueOf(term(parts[0]));
      return nodes.when(condition, statement(parts[1], false));
    }
    case Kind::Return:
      hasReturned = true;
      return isLast ? result(term(parts[0]))
                    : refuse("'return' must come last, outside any 'if'").node;
    case Kind::Assignment:
      return assign(term(parts[0]), term(parts[1]));
    default:
      return verb(formula);
    }
  }

  NodeId result(const Term &given) {
    const clang::Expr &whole = *call.site.expression;
    if (!given.isLvalue)
      return call.yield(given.node);
    // Thrust returns a reference as a struct that holds the address.
    if (whole.isGLValue() ||
        (call.site.destination && classNameOf(whole.getType()).ends_with("reference")))
      return call.yield(given.node);
    if (call.site.destination && unit.isAggregate(given.type))
      return call.lowering.copy(*call.site.destination, given.node, given.type, given.source);
    return call.yield(valueOf(given));
  }

  NodeId assign(const Term &target, const Term &given) {
    const ScalarType type = unit.scalarType(target.type);
    if (!target.isLvalue || type.isVoid())
      return refuse("only a number or a pointer in memory can be assigned to").node;
    const NodeId value = valueOf(given);
    if (Node &made = nodes[value]; made.op == Op::Allocate)
      made.text = target.source.text;
    return nodes.store(target.node, nodes.cast(type, value), target.source);
  }

  /// A run of elements, for which its two ends stand.
  NodeId touchRun(const Term &first, NodeId count, bool isWrite) {
    const Term element = dereferenced(first);
    Steps steps;
    count = nodes.keep(count, steps);
    const NodeId begin = nodes.keep(element.node, steps);
    const auto stride = static_cast<int64_t>(unit.sizeOf(element.type).value_or(1));
    const NodeId last =
        nodes.offset(begin, nodes.binary(Operator::Subtract, count, nodes.constant(1)), stride);
    steps.push_back(nodes.when(nodes.binary(Operator::Less, nodes.constant(0), count),
                               touch(call.lowering, begin, element.type, isWrite, element.source)));
    steps.push_back(nodes.when(nodes.binary(Operator::Less, nodes.constant(1), count),
                               touch(call.lowering, last, element.type, isWrite, element.source)));
    if (isWrite)
      steps.push_back(nodes.detailed(
          Filling::Opaque,
          nodes.make(Op::Fill, kVoid,
                     {begin, nodes.binary(Operator::Multiply, count, nodes.constant(stride))})));
    return nodes.sequence(steps);
  }

  NodeId touchInKernel(const Term &first, NodeId count, bool isWrite) {
    const Term element = dereferenced(first);
    if (mistake)
      return element.node;
    const auto stride = static_cast<int64_t>(unit.sizeOf(element.type).value_or(1));
    const auto body = [&](FunctionLowering &inner, NodeId index, llvm::ArrayRef<NodeId> given) {
      return std::optional(touch(inner, inner.nodes.offset(given[0], index, stride), element.type,
                                 isWrite, element.source));
    };
    return launchPerElement(call, count,
                            {{element.node, unit.context().VoidPtrTy, element.source.text}}, body)
        .value_or(nodes.nothing());
  }

  NodeId transfer(NodeId address, NodeId bytes, llvm::StringRef verb, const std::string &name) {
    const bool isWrite = verb != "sends";
    Steps steps;
    address = nodes.keep(address, steps);
    bytes = nodes.keep(bytes, steps);
    steps.push_back(nodes.transfer(address, bytes, isWrite, {call.here().range, name}));
    nodes[steps.back()].value = verb == "receivesWithin" ? 1 : 0;
    if (isWrite)
      steps.push_back(
          nodes.detailed(Filling::Opaque, nodes.make(Op::Fill, kVoid, {address, bytes})));
    return nodes.sequence(steps);
  }

  NodeId verb(const RowFormula &formula) {
    const llvm::StringRef name = formula.text;
    const auto operand = [&](size_t position) { return term(formula.operands[position]); };
    const auto pointer = [&](size_t position) {
      return nodes.cast(kPointer, valueOf(operand(position)));
    };
    if (name == "free" || name == "pin")
      return nodes.make(name == "free" ? Op::Free : Op::Pin, kVoid, {pointer(0)});
    if (name == "copy")
      return nodes.make(Op::CopyBytes, kVoid,
                        {pointer(0), pointer(1), nodes.cast(kUInt64, valueOf(operand(2)))}, 0,
                        {call.here().range, operand(0).source.text});
    if (name == "sends" || name.starts_with("receives"))
      return transfer(pointer(0), numberOf(operand(1)), name, operand(0).source.text);
    if (name == "reads" || name == "writes")
      return touchRun(operand(0), numberOf(operand(1)), name == "writes");
    if (name == "kernelReads" || name == "kernelWrites")
      return touchInKernel(operand(0), numberOf(operand(1)), name == "kernelWrites");
    if (name == "require")
      return nodes.assume(valueOf(operand(0)));
    if (name == "abort")
      return nodes.make(Op::Abort, kVoid);
    if (name == "synchronise")
      return nodes.barrier(Scope::Block, call.here().range);
    if (name == "launches") {
      unfollowed.push_back("'" + call.site.name + "' makes it");
      return nodes.make(Op::Unseen, kVoid);
    }
    if (name == "calls") {
      if (const clang::TagDecl *functor = operand(0).type->getAsTagDecl();
          functor == nullptr || !unit.isLibrary(*functor))
        unfollowed.emplace_back("the function that it is given is not followed");
    } else {
      return valueOf(term(formula));
    }
    return nodes.nothing();
  }

  LibraryCall &call;
  std::vector<std::optional<Term>> arguments;
  bool hasReturned = false;
  std::vector<std::string> unfollowed;
};

} // namespace

llvm::Expected<NodeId> applyFormula(LibraryCall &call, const RowFormula &formula) {
  return Statements(call).apply(formula);
}

} // namespace indexlint::lower
