#include "checks/lower/library/Row.h"

namespace indexlint::lower {
namespace {

/// An `optional` holds its value first, and then whether it has one.
NodeId flagOf(LibraryCall &call, NodeId holder, clang::QualType type) {
  return call.nodes.field(holder, call.unit.sizeOf(typeArgumentOf(type)).value_or(0));
}

NodeId isEngaged(LibraryCall &call) {
  return call.nodes.load(kBool, flagOf(call, call.object(), call.objectType()),
                         {{}, call.lowering.spell(*call.site.expression).text});
}

Meaning setOptional(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const clang::QualType held = typeArgumentOf(call.objectType());
  const clang::SourceLocation place = call.site.expression->getExprLoc();
  const NodeId holder = call.object();
  const NodeId flag = flagOf(call, holder, call.objectType());
  const llvm::StringRef given = call.count() > 0 ? classNameOf(call[0].getType()) : "";
  if (given == "nullopt_t" || (call.count() == 0 && call.name != "emplace"))
    return nodes.sequence({nodes.store(flag, nodes.constant(0, kBool)), holder});
  NodeId isSet = nodes.constant(1, kBool);
  llvm::SmallVector<const clang::Expr *> arguments = call.takeFrom(given == "in_place_t" ? 1 : 0);
  if (given == "optional") {
    const NodeId source = call.address(0);
    isSet = call.keep(nodes.load(kBool, flagOf(call, source, call[0].getType())));
    arguments = {call.lowering.standIn(source, typeArgumentOf(call[0].getType()).withConst(),
                                       clang::VK_LValue, place)};
  }
  const Meaning built = call.lowering.emplace(holder, held.getUnqualifiedType(), arguments, place);
  return built ? Meaning(
                     nodes.sequence({nodes.when(isSet, *built), nodes.store(flag, isSet), holder}))
               : std::nullopt;
}

Meaning hasValue(LibraryCall &call) { return isEngaged(call); }

Meaning checkedValue(LibraryCall &call) {
  return call.nodes.sequence(
      {call.nodes.when(call.nodes.negation(isEngaged(call)), call.nodes.make(Op::Throw, kVoid)),
       call.object()});
}

Meaning valueOr(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const clang::QualType held = call.site.expression->getType();
  const clang::SourceLocation place = call.site.expression->getExprLoc();
  const NodeId result =
      call.site.destination ? *call.site.destination : call.lowering.temporary(held, call.steps);
  const Meaning own = call.lowering.emplace(
      result, held,
      {call.lowering.standIn(call.object(), held.withConst(), clang::VK_LValue, place)}, place);
  const Meaning other = call.lowering.emplace(result, held, call.takeFrom(0), place);
  if (!own || !other)
    return std::nullopt;
  const NodeId chosen = nodes.make(Op::If, kVoid, {isEngaged(call), *own, *other});
  return call.site.destination ? chosen : nodes.sequence({chosen, nodes.load(call.type, result)});
}

// A `std::function` is taken to hold a function that calls its target, and then a copy of that
// target. Copies share it, so only a target that a call does not change is followed.
Meaning invoker(LibraryCall &call, const clang::FunctionProtoType &signature,
                clang::QualType target) {
  const clang::SourceLocation place = call.site.expression->getExprLoc();
  return call.lowering.makeFunction(
      madeFunction("operator()", call.here().range), [&](FunctionLowering &inner) -> Meaning {
        const clang::Expr *function =
            inner.standIn(inner.parameter("", call.unit.context().VoidPtrTy), target.withConst(),
                          clang::VK_LValue, place);
        llvm::SmallVector<const clang::Expr *> arguments;
        for (const clang::QualType type : signature.param_types()) {
          clang::ExprValueKind kind =
              type->isLValueReferenceType() ? clang::VK_LValue : clang::VK_XValue;
          if (!type->isReferenceType() && !call.unit.isAggregate(type))
            kind = clang::VK_PRValue;
          arguments.push_back(
              inner.standIn(inner.parameter("", type), type.getNonReferenceType(), kind, place));
        }
        const clang::QualType result = signature.getReturnType();
        const clang::Expr *called = call.unit.synthesis.call(*function, arguments, result, place);
        if (called == nullptr)
          return std::nullopt;
        if (call.unit.isAggregate(result))
          return inner.initialise(inner.parameter("", call.unit.context().VoidPtrTy), result,
                                  *called);
        return result->isVoidType() ? inner.lower(*called)
                                    : inner.nodes.make(Op::Return, kVoid, {inner.lower(*called)});
      });
}

Meaning setFunction(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  clang::ASTContext &context = call.unit.context();
  const auto *signature = typeArgumentOf(call.objectType())->getAs<clang::FunctionProtoType>();
  const NodeId holder = call.object();
  if (call.count() == 0 || call[0].getType()->isNullPtrType())
    return nodes.sequence({nodes.fill(holder, 2 * kPointer.bytes(), Filling::Zero), holder});
  clang::QualType target = call[0].getType().getUnqualifiedType();
  if (clang::ASTContext::hasSameUnqualifiedType(target, call.objectType())) {
    const NodeId source = call.address(0);
    return nodes.sequence(
        {nodes.store(holder, call.pointerIn(source)),
         nodes.store(call.countField(holder), call.pointerIn(call.countField(source))), holder});
  }
  if (target->isFunctionType())
    target = context.getPointerType(target);
  const std::optional<uint64_t> bytes = call.unit.sizeOf(target);
  const Meaning function =
      bytes && signature != nullptr ? invoker(call, *signature, target) : std::nullopt;
  if (!function)
    return std::nullopt;
  const NodeId copy = call.keep(nodes.allocate(
      MemorySpace::Host, nodes.constant(static_cast<int64_t>(*bytes), kUInt64), call.here()));
  const Meaning built =
      call.lowering.emplace(copy, target, call.takeFrom(0), call.site.expression->getExprLoc());
  return built ? Meaning(nodes.sequence({*built, nodes.store(holder, *function),
                                         nodes.store(call.countField(holder), copy), holder}))
               : std::nullopt;
}

Meaning callFunction(LibraryCall &call) {
  Steps operands{call.pointerIn(call.object()), call.pointerIn(call.countField(call.object()))};
  for (size_t position = 0; position < call.count(); ++position)
    operands.push_back(call.address(position));
  if (call.site.destination)
    operands.push_back(*call.site.destination);
  return call.nodes.make(Op::Call, call.type, operands, 0,
                         call.lowering.spell(*call.site.expression));
}

} // namespace

Rows ownerRows() {
  static constexpr Row kRows[] = {
      {"std::optional", "new, operator=, emplace, reset", 0, setOptional},
      {"std::optional", "has_value, operator bool", 0, hasValue},
      {"std::optional", "operator*, operator->", "return this"},
      {"std::optional", "value", 0, checkedValue},
      {"std::optional", "value_or", 1, valueOr},
      {"std::function", "operator bool", "return pointer(this) != 0"},
      {"std::function", "new, operator=", 0, setFunction},
      {"std::function", "operator()", 0, callFunction},
  };
  return kRows;
}

} // namespace indexlint::lower
