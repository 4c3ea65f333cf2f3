// The operators of headers/dialect/__indexlint_absent.h.

#include "checks/frontend/recover/AbsentNames.h"
#include "checks/lower/library/Row.h"
#include "checks/lower/library/Terms.h"

#include "llvm/ADT/StringSwitch.h"

namespace indexlint::lower {
namespace {

using frontend::isAbsentType;

/// `symbol` is one of C++'s six.
NodeId compared(NodeBuilder &nodes, llvm::StringRef symbol, NodeId left, NodeId right,
                SourceRange range) {
  if (symbol.starts_with(">"))
    std::swap(left, right);
  const Operator op = symbol == "==" || symbol == "!=" ? Operator::Equal
                      : symbol.ends_with("=")          ? Operator::LessEqual
                                                       : Operator::Less;
  const NodeId test = nodes.binary(op, kBool, left, right, range);
  return symbol == "!=" ? nodes.negation(test) : test;
}

llvm::StringRef symbolOf(const LibraryCall &call) {
  return call.name.drop_front(llvm::StringRef("operator").size());
}

/// A number of that type for an argument of any.
NodeId numberOf(LibraryCall &call, size_t position, ScalarType type = kInt64) {
  const clang::Expr &given = call[position];
  const NodeId value = call.argument(position);
  if (isAbsentType(given.getType()))
    return call.keep(call.nodes.cast(type, call.lowering.absentNumber(value, given)));
  const ScalarType own = call.nodes.typeOf(value);
  if (own.isPointer() || own.isVoid())
    return call.keep(call.nodes.unknown(type));
  return own.isFloat() && !type.isFloat()
             ? call.keep(call.nodes.unknown(type, Opacity::Computed, {value}, "bits"))
             : call.nodes.cast(type, value);
}

NodeId ownNumber(LibraryCall &call) {
  return call.keep(call.lowering.absentNumber(call.object(), *call.site.object));
}

/// Through a temporary, so that in a buffer it is one write with a place.
NodeId assign(LibraryCall &call, NodeId target, clang::QualType type, NodeId number, NodeId pointer,
              const Spelled &place) {
  NodeBuilder &nodes = call.nodes;
  const NodeId held = call.lowering.temporary(type, call.steps);
  return nodes.sequence(
      {nodes.store(held, pointer),
       nodes.store(nodes.field(held, kAbsentNumberOffset), number, {{}, place.text}),
       call.lowering.copy(target, held, type, place)});
}

NodeId assignNumber(LibraryCall &call, NodeId target, clang::QualType type, NodeId number,
                    const Spelled &place = {}) {
  return assign(call, target, type, number, call.nodes.constant(0, kPointer), place);
}

NodeId assignArgument(LibraryCall &call, NodeId target, const Spelled &place) {
  const clang::QualType given = call[0].getType();
  if (isAbsentType(given)) {
    const NodeId held = call.lowering.temporary(given, call.steps);
    return call.nodes.sequence(
        {call.lowering.copy(held, call.address(0), given, call.lowering.spell(call[0])),
         call.lowering.copy(target, held, given, place)});
  }
  if (given->isPointerType() || given->isArrayType())
    return assign(call, target, call.objectType(), call.nodes.unknown(kInt64), call.argument(0),
                  place);
  return assignNumber(call, target, call.objectType(), numberOf(call, 0), place);
}

/// Absent code names the variable, and may fill it in.
void mention(LibraryCall &call, const clang::Expr &variable, int64_t bytes) {
  NodeBuilder &nodes = call.nodes;
  call.steps.push_back(nodes.detailed(
      UnseenCode::Mention,
      nodes.make(Op::Unseen, kVoid, {call.lowering.lower(variable), nodes.constant(bytes)})));
}

/// What an absent function may do with its arguments. Gives those that its result depends on.
Steps handOver(LibraryCall &call, bool mayBeMacro) {
  NodeBuilder &nodes = call.nodes;
  Steps operands;
  Steps pointers;
  for (size_t position = 0; position < call.count(); ++position) {
    const clang::Expr &given = call[position];
    const clang::QualType type = given.getType();
    const bool isPointer = type->isPointerType() || type->isArrayType();
    const bool isVariable = given.isLValue() && !type.isConstQualified() && !type->isArrayType() &&
                            !type->isFunctionType() && !given.HasSideEffects(call.unit.context());
    operands.push_back(isAbsentType(type) ? numberOf(call, position) : call.argument(position));
    if (isPointer && !type->getPointeeOrArrayElementType()->isCharType() &&
        !(type->isPointerType() && type->getPointeeType().isConstQualified()))
      pointers.push_back(operands.back());
    if (const std::optional<uint64_t> bytes = call.unit.sizeOf(type); isVariable && bytes)
      mention(call, given, static_cast<int64_t>(*bytes));
    // A macro may evaluate the rest only if this holds.
    if (mayBeMacro && type->isBooleanType())
      break;
  }
  if (!pointers.empty())
    call.steps.push_back(nodes.detailed(
        UnseenCode::Absent, nodes.make(Op::Unseen, kVoid, pointers,
                                       static_cast<int64_t>(Cooperation::None), call.here())));
  return operands;
}

Meaning construct(LibraryCall &call) {
  if (call.count() == 1)
    return assignArgument(call, call.object(), {});
  if (call.count() == 0)
    return call.nodes.fill(call.object(), call.unit.sizeOf(call.objectType()), Filling::Opaque);
  const Steps operands = handOver(call, false);
  return call.lowering.copy(
      call.object(),
      call.lowering.absentValue(AbsentKind::Member, "new", operands, *call.site.expression),
      call.objectType());
}

Meaning assignment(LibraryCall &call) {
  const NodeId target = call.object();
  return call.nodes.sequence(
      {assignArgument(call, target, call.lowering.spell(*call.site.object)), target});
}

Meaning convert(LibraryCall &call) {
  if (!llvm::isa<clang::CXXConversionDecl>(call.site.callee))
    return std::nullopt;
  NodeBuilder &nodes = call.nodes;
  const clang::QualType wanted = call.site.expression->getType();
  const NodeId number = ownNumber(call);
  if (call.type.isPointer()) {
    const NodeId held = call.keep(nodes.load(kPointer, call.object()));
    const NodeId isNumber = nodes.binary(Operator::Equal, held, nodes.constant(0, kPointer));
    return nodes.make(
        Op::If, kPointer,
        {nodes.make(Op::IsCertain, kBool, {isNumber}), nodes.unknown(kPointer), held});
  }
  if (!call.site.destination)
    return nodes.cast(call.type, number);
  if (classNameOf(wanted) != "dim3")
    return nodes.fill(*call.site.destination, call.unit.sizeOf(wanted), Filling::External);
  // What arithmetic yields has one axis, but any other value may be a `dim3` itself.
  const bool isNumber = numberArgumentOf(call.objectType(), 0) == 1;
  const auto further = [&] { return isNumber ? nodes.constant(1) : nodes.unknown(kUInt32); };
  return call.lowering.copy(*call.site.destination,
                            nodes.extents({number, further(), further()}, {}), wanted);
}

/// The condition that a call such as `CHECK_LT(a, b)` or `ABORT_IF(c)` reads as a check of.
std::optional<NodeId> checkedBy(LibraryCall &call, llvm::StringRef name) {
  if (call.count() == 0 ||
      llvm::none_of(std::array{"check", "assert", "ensure", "enforce", "require", "verify", "_if"},
                    [&](const char *word) { return name.contains_insensitive(word); }))
    return std::nullopt;
  if (call[0].getType()->isBooleanType() && !name.contains_insensitive("log") &&
      !name.contains_insensitive("warn")) {
    const NodeId test = call.argument(0);
    return name.ends_with_insensitive("_if") ? call.nodes.negation(test) : test;
  }
  const llvm::StringRef symbol = llvm::StringSwitch<llvm::StringRef>(name.rsplit('_').second)
                                     .CaseLower("eq", "==")
                                     .CaseLower("ne", "!=")
                                     .CaseLower("lt", "<")
                                     .CaseLower("le", "<=")
                                     .CaseLower("gt", ">")
                                     .CaseLower("ge", ">=")
                                     .Default("");
  const auto isNumber = [&](size_t position) {
    const clang::QualType type = call[position].getType();
    return type->isIntegerType() || isAbsentType(type);
  };
  if (symbol.empty() || call.count() < 2 || !isNumber(0) || !isNumber(1))
    return std::nullopt;
  const NodeId left = numberOf(call, 0);
  return compared(call.nodes, symbol, left, numberOf(call, 1), call.here().range);
}

Meaning invoke(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  FunctionLowering &lowering = call.lowering;
  const clang::Expr &callee = *call.site.object->IgnoreParenImpCasts();
  const auto *named = llvm::dyn_cast<clang::DeclRefExpr>(&callee);
  const llvm::StringRef name = named != nullptr ? named->getDecl()->getName() : "";
  if (const std::optional<NodeId> condition = checkedBy(call, name))
    return nodes.sequence(
        {nodes.detailed(UnseenCode::Belief, nodes.make(Op::Unseen, kVoid, {*condition})),
         lowering.absentValue(AbsentKind::Member, name, {}, *call.site.expression)});
  const bool mayBeMacro = frontend::looksLikeMacro(name);
  const bool isStatement = lowering.isDiscarded(*call.site.expression);
  const NodeId function = ownNumber(call);
  Steps operands = handOver(call, mayBeMacro);
  // It may be a guard or a check that does not say so.
  Steps tested;
  llvm::copy_if(operands, std::back_inserter(tested), [&](NodeId operand) {
    return nodes[operand].op != Op::Constant &&
           (nodes.typeOf(operand).isBool() ||
            (mayBeMacro && !lowering.isHostOnly() && nodes.typeOf(operand).isInteger()));
  });
  if (isStatement && named != nullptr && !tested.empty())
    call.steps.push_back(nodes.assume(nodes.unknown(kBool, Opacity::Unmodelled, tested)));
  operands.push_back(function);
  const NodeId result =
      call.keep(lowering.absentValue(AbsentKind::Call, "()", operands, *call.site.expression));
  // A method that is called for its effect alone leaves another object.
  if (const auto *method = llvm::dyn_cast<clang::MemberExpr>(&callee);
      method != nullptr && isStatement && lowering.isHostOnly() &&
      isAbsentType(method->getBase()->getType()) && method->getBase()->isLValue() &&
      !method->getBase()->HasSideEffects(call.unit.context()))
    call.steps.push_back(
        lowering.copy(lowering.lower(*method->getBase()), result, method->getBase()->getType()));
  return result;
}

Meaning element(LibraryCall &call) {
  Steps operands{ownNumber(call)};
  if (call.count() != 0)
    operands.push_back(numberOf(call, 0));
  return call.lowering.absentValue(AbsentKind::Element, call.name, operands, *call.site.expression);
}

Meaning itself(LibraryCall &call) { return call.object(); }

Meaning step(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId before = ownNumber(call);
  const NodeId after = nodes.binary(symbolOf(call) == "++" ? Operator::Add : Operator::Subtract,
                                    before, nodes.constant(1));
  call.steps.push_back(assignNumber(call, call.object(), call.objectType(), after,
                                    call.lowering.spell(*call.site.object)));
  return call.site.destination
             ? assignNumber(call, *call.site.destination, call.objectType(), before)
             : call.object();
}

Meaning negate(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId number = ownNumber(call);
  const NodeId result = symbolOf(call) == "+"
                            ? number
                            : nodes.binary(Operator::Subtract,
                                           nodes.constant(symbolOf(call) == "~" ? -1 : 0), number);
  return assignNumber(call, *call.site.destination, call.objectType(), result);
}

Meaning compare(LibraryCall &call) {
  const ScalarType type = llvm::any_of(call.site.arguments,
                                       [](auto *side) { return side->getType()->isFloatingType(); })
                              ? kDouble
                              : kInt64;
  const NodeId left = numberOf(call, 0, type);
  return compared(call.nodes, symbolOf(call), left, numberOf(call, 1, type), call.here().range);
}

NodeId computed(LibraryCall &call, Operator op, NodeId left, clang::QualType result) {
  NodeBuilder &nodes = call.nodes;
  if (!result->isPointerType())
    return nodes.binary(op, nodes.typeOf(left), left, numberOf(call, 1, nodes.typeOf(left)),
                        call.here().range);
  const auto stride = static_cast<int64_t>(call.unit.sizeOf(result->getPointeeType()).value_or(1));
  return nodes.detailed(
      call.unit.hasGuessedSize(result->getPointeeType()),
      nodes.offset(left, numberOf(call, 1), op == Operator::Subtract ? -stride : stride));
}

Meaning arithmetic(LibraryCall &call) {
  const std::optional<Operator> op = operatorNamed(symbolOf(call));
  if (!op || call.site.object != nullptr)
    return std::nullopt;
  const clang::QualType result = call.site.expression->getType();
  const NodeId left = result->isPointerType()
                          ? call.argument(0)
                          : numberOf(call, 0, call.type.isVoid() ? kInt64 : call.type);
  const NodeId value = call.keep(computed(call, *op, left, result));
  // It may be a stream that reads into a variable.
  if (const clang::Expr &right = call[1];
      op == Operator::ShiftRight && right.IgnoreImplicit()->isLValue() &&
      call.lowering.isHostOnly() && right.getType()->isScalarType() &&
      !right.IgnoreImplicit()->getType().isConstQualified() &&
      !right.HasSideEffects(call.unit.context()))
    mention(call, right, call.unit.scalarType(right.getType()).bytes());
  return call.site.destination ? assignNumber(call, *call.site.destination, result, value) : value;
}

Meaning update(LibraryCall &call) {
  const std::optional<Operator> op = operatorNamed(symbolOf(call).drop_back());
  if (!op || !call.name.ends_with("="))
    return std::nullopt;
  NodeBuilder &nodes = call.nodes;
  const clang::QualType type = call[0].getType();
  const ScalarType scalar = call.unit.scalarType(type);
  const Spelled place = call.lowering.spell(call[0]);
  const NodeId target = call.address(0);
  if (isAbsentType(type)) {
    const NodeId before = call.keep(call.lowering.absentNumber(target, call[0]));
    call.steps.push_back(
        assignNumber(call, target, type, call.keep(computed(call, *op, before, type)), place));
  } else if (scalar.isVoid()) {
    call.steps.push_back(nodes.fill(target, call.unit.sizeOf(type), Filling::Opaque));
  } else {
    const NodeId before = call.keep(nodes.load(scalar, target, place));
    call.steps.push_back(nodes.store(target, computed(call, *op, before, type), place));
  }
  return target;
}

Meaning extent(LibraryCall &call) {
  return call.lowering.copy(*call.site.destination, call.address(0), call[0].getType());
}

Meaning ignore(LibraryCall &call) { return call.nodes.nothing(); }

} // namespace

Rows absentRows() {
  static constexpr Row kRows[] = {
      {"__indexlint::Absent", "new", 0, construct},
      {"__indexlint::Absent", "operator=", 1, assignment},
      {"__indexlint::Absent", "operator()", 0, invoke},
      {"__indexlint::Absent", "operator[], begin, end", 0, element},
      {"__indexlint::Absent", "operator->, operator*", 0, itself},
      {"__indexlint::Absent", "operator++, operator--", 0, step},
      {"__indexlint::Absent", "operator-, operator+, operator~", 0, negate},
      {"__indexlint::Absent", "operator ...", 0, convert},
      {"__indexlint::AbsentBase", "new", 0, ignore},
      {"__indexlint", "operator==, operator!=, operator<, operator<=, operator>, operator>=", 2,
       compare},
      {"__indexlint", "operator...", 2, arithmetic},
      {"__indexlint", "operator...", 2, update},
      {"__indexlint", "extent", 1, extent},
  };
  return kRows;
}

} // namespace indexlint::lower
