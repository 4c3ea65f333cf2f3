#include "checks/lower/FunctionLowering.h"

#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::lower {
namespace {

/// Longer tables are data, not sizes; their contents are left opaque.
constexpr size_t kLongestFollowedList = 64;

const clang::Expr &withoutWrappers(const clang::Expr &expression) {
  const clang::Expr &bare = *expression.IgnoreParens();
  const clang::Expr *inner = nullptr;
  if (const auto *full = llvm::dyn_cast<clang::FullExpr>(&bare))
    inner = full->getSubExpr();
  else if (const auto *bound = llvm::dyn_cast<clang::CXXBindTemporaryExpr>(&bare))
    inner = bound->getSubExpr();
  else if (const auto *argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(&bare))
    inner = argument->getExpr();
  else if (const auto *initial = llvm::dyn_cast<clang::CXXDefaultInitExpr>(&bare))
    inner = initial->getExpr();
  else if (const auto *literal = llvm::dyn_cast<clang::CompoundLiteralExpr>(&bare))
    inner = literal->getInitializer();
  else if (const auto *list = llvm::dyn_cast<clang::InitListExpr>(&bare))
    inner = list->isSemanticForm() && list->isTransparent() ? list->getInit(0) : nullptr;
  else if (const auto *cast = llvm::dyn_cast<clang::CastExpr>(&bare);
           cast != nullptr &&
           llvm::is_contained({clang::CK_NoOp, clang::CK_ConstructorConversion,
                               clang::CK_UserDefinedConversion, clang::CK_LValueToRValue},
                              cast->getCastKind()))
    inner = cast->getSubExpr();
  return inner != nullptr ? withoutWrappers(*inner) : bare;
}

} // namespace

NodeId FunctionLowering::temporary(clang::QualType type, Steps &steps) {
  const uint32_t local = nodes.addLocal({"", {}, unit.sizeOf(type)});
  steps.push_back(nodes.declare(local));
  return nodes.local(local);
}

NodeId FunctionLowering::materialise(const clang::Expr &expression, bool outlivesExpression) {
  Steps steps;
  const NodeId object = temporary(expression.getType(), steps);
  steps.push_back(initialise(object, expression.getType(), expression));
  if (!outlivesExpression)
    scheduleDestruction(object, expression, steps);
  else if (const auto step = destruction(object, expression.getType(), spell(expression).range))
    cleanUps.push_back(*step);
  return nodes.after(steps, object);
}

NodeId FunctionLowering::copy(NodeId to, NodeId from, clang::QualType type, Spelled source) {
  return nodes.make(Op::Copy, kVoid, {to, from}, unit.layoutIndex(type), std::move(source));
}

std::optional<std::pair<NodeId, clang::QualType>>
FunctionLowering::member(NodeId object, clang::QualType type, llvm::StringRef name) {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  if (record == nullptr)
    return std::nullopt;
  for (const clang::FieldDecl *field : record->fields()) {
    if (field->getName() == name && !field->isBitField())
      return std::pair(nodes.field(object, unit.offsetOf(*field)), field->getType());
    if (field->isAnonymousStructOrUnion())
      if (const auto inner =
              member(nodes.field(object, unit.offsetOf(*field)), field->getType(), name))
        return inner;
  }
  if (const auto *derived = llvm::dyn_cast<clang::CXXRecordDecl>(record);
      derived != nullptr && derived->hasDefinition())
    for (const clang::CXXBaseSpecifier &base : derived->bases())
      if (!base.isVirtual())
        if (const auto inherited = member(
                nodes.field(object, unit.offsetOf(*base.getType()->getAsCXXRecordDecl(), *derived)),
                base.getType(), name))
          return inherited;
  return std::nullopt;
}

NodeId FunctionLowering::initialise(NodeId destination, clang::QualType type,
                                    const clang::Expr &initial, const Spelled &name) {
  if (type->isReferenceType())
    return nodes.store(destination, lower(initial));
  if (!unit.isAggregate(type))
    return nodes.store(destination, value(initial), name);
  Steps steps;
  destination = nodes.keep(destination, steps);
  steps.push_back(initialiseAggregate(destination, withoutWrappers(initial)));
  if (classNameOf(type) == "dim3" && !name.text.empty())
    steps.push_back(nodes.make(Op::NameFields, kVoid, {destination}, 0, name));
  return nodes.sequence(steps);
}

NodeId FunctionLowering::initialiseBitField(NodeId object, const clang::FieldDecl &field,
                                            const clang::Expr &initial, SourceRange range) {
  return storeInBitField(nodes.field(object, unit.offsetOf(field)), value(initial),
                         {range, field.getNameAsString()});
}

// The constructor that `using Base::Base` makes passes on all that it is given.
NodeId FunctionLowering::inheritedConstruction(NodeId object,
                                               const clang::CXXInheritedCtorInitExpr &inherited) {
  Steps operands{
      nodes.make(Op::Function, kPointer, {}, unit.functionIndex(*inherited.getConstructor())),
      object};
  for (uint32_t local = 1; local < function.parameters.size(); ++local)
    operands.push_back(nodes.load(function.parameters[local].type, nodes.local(local)));
  return nodes.make(Op::Call, kVoid, operands, 0, spell(inherited));
}

namespace {

bool leavesZeros(const clang::Expr *filler) {
  const auto *list = llvm::dyn_cast_or_null<clang::InitListExpr>(filler);
  return filler == nullptr || llvm::isa<clang::ImplicitValueInitExpr>(filler) ||
         (list != nullptr && leavesZeros(list->getArrayFiller()) &&
          llvm::all_of(list->inits(), leavesZeros));
}

} // namespace

NodeId FunctionLowering::initialiseList(NodeId destination, clang::QualType type,
                                        llvm::ArrayRef<clang::Expr *> items,
                                        const clang::Expr *filler) {
  const clang::ArrayType *array = unit.context().getAsArrayType(type);
  const clang::RecordDecl *record = type->getAsRecordDecl();
  const bool isZeroed = leavesZeros(filler);
  const bool isFollowed = items.size() <= kLongestFollowedList || record != nullptr;
  Steps steps{nodes.fill(destination, unit.sizeOf(type),
                         isZeroed && isFollowed ? Filling::Zero : Filling::Opaque)};
  if (array != nullptr && isFollowed) {
    const uint64_t stride = unit.sizeOf(array->getElementType()).value_or(0);
    for (const auto [at, item] : llvm::enumerate(items))
      steps.push_back(
          initialise(nodes.field(destination, at * stride), array->getElementType(), *item));
    return nodes.sequence(steps);
  }
  if (record == nullptr || record->isUnion() || record->isInvalidDecl()) {
    steps = {nodes.fill(destination, unit.sizeOf(type), Filling::Opaque)};
    if (record != nullptr && record->isUnion() && items.size() == 1 && items[0]->isPRValue() &&
        unit.sizeOf(items[0]->getType()) == unit.sizeOf(type))
      return nodes.after(steps, initialise(destination, items[0]->getType(), *items[0]));
    for (const clang::Expr *item : items)
      if (!item->isConstantInitializer(unit.context(), /*ForRef=*/false))
        steps.push_back(nodes.make(Op::Keep, kVoid, {destination, lower(*item)}));
    return nodes.sequence(steps);
  }

  const auto initialiseNext = [&](uint64_t offset, clang::QualType part) {
    if (items.empty())
      return;
    const clang::Expr &item = *items.consume_front();
    const llvm::SaveAndRestore scope(
        objectUnderConstruction,
        llvm::isa<clang::CXXDefaultInitExpr>(item) ? destination : objectUnderConstruction);
    steps.push_back(initialise(nodes.field(destination, offset), part, item));
  };
  if (const auto *derived = llvm::dyn_cast<clang::CXXRecordDecl>(record)) {
    for (const clang::CXXBaseSpecifier &base : derived->bases())
      initialiseNext(unit.offsetOf(*base.getType()->getAsCXXRecordDecl(), *derived),
                     base.getType());
  }
  for (const clang::FieldDecl *field : record->fields()) {
    if (!field->isBitField())
      initialiseNext(unit.offsetOf(*field), field->getType());
    else if (!field->isUnnamedBitField() && !items.empty())
      steps.push_back(initialiseBitField(destination, *field, *items.consume_front(), {}));
  }
  return nodes.sequence(steps);
}

NodeId FunctionLowering::initialiseClosure(NodeId destination, const clang::LambdaExpr &lambda) {
  Steps steps;
  for (const auto [field, initial] :
       llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits())) {
    if (initial != nullptr)
      steps.push_back(
          initialise(nodes.field(destination, unit.offsetOf(*field)), field->getType(), *initial));
  }
  // A lambda that only library code calls may still hold a launch.
  if (!lambda.isGenericLambda())
    unit.functionIndex(*lambda.getCallOperator());
  return nodes.sequence(steps);
}

NodeId FunctionLowering::construct(NodeId destination,
                                   const clang::CXXConstructExpr &construction) {
  const clang::CXXConstructorDecl &constructor = *construction.getConstructor();
  const clang::QualType type = construction.getType();
  if (constructor.isCopyOrMoveConstructor() && constructor.isTrivial())
    return copy(destination, lower(*construction.getArg(0)), type, spell(*construction.getArg(0)));
  Steps steps;
  if (construction.requiresZeroInitialization())
    steps.push_back(nodes.fill(destination, unit.sizeOf(type), Filling::Zero));
  if (constructor.isTrivial())
    return nodes.sequence(steps);
  if (type->isArrayType())
    return nodes.fill(destination, unit.sizeOf(type), Filling::Opaque);
  CallSite site;
  site.expression = &construction;
  site.callee = &constructor;
  site.arguments = {construction.getArgs(), construction.getNumArgs()};
  site.destination = destination;
  steps.push_back(call(site));
  if (const clang::CXXRecordDecl &record = *constructor.getParent();
      record.isPolymorphic() && !record.isInvalidDecl() && !unit.isLibrary(record) &&
      construction.getConstructionKind() == clang::CXXConstructionKind::Complete)
    steps.push_back(setVirtualTable(destination, record, spell(construction).range));
  return nodes.sequence(steps);
}

NodeId FunctionLowering::initialiseAggregate(NodeId destination, const clang::Expr &initial) {
  const clang::QualType type = initial.getType();
  if (const auto *construction = llvm::dyn_cast<clang::CXXConstructExpr>(&initial))
    return construct(destination, *construction);
  if (const auto *inherited = llvm::dyn_cast<clang::CXXInheritedCtorInitExpr>(&initial))
    return inheritedConstruction(destination, *inherited);
  if (const auto *list = llvm::dyn_cast<clang::InitListExpr>(&initial))
    return initialiseList(destination, type, list->inits(), list->getArrayFiller());
  if (const auto *list = llvm::dyn_cast<clang::CXXParenListInitExpr>(&initial))
    return initialiseList(destination, type, list->getInitExprs(), list->getArrayFiller());
  if (const auto *lambda = llvm::dyn_cast<clang::LambdaExpr>(&initial))
    return initialiseClosure(destination, *lambda);
  if (llvm::isa<clang::ImplicitValueInitExpr>(initial))
    return nodes.fill(destination, unit.sizeOf(type), Filling::Zero);
  if (const auto *elementwise = llvm::dyn_cast<clang::ArrayInitLoopExpr>(&initial))
    return copy(destination, lower(*elementwise->getCommonExpr()), type);
  if (const auto *list = llvm::dyn_cast<clang::CXXStdInitializerListExpr>(&initial)) {
    const auto *array = unit.context().getAsConstantArrayType(list->getSubExpr()->getType());
    return nodes.sequence({nodes.store(destination, lower(*list->getSubExpr())),
                           nodes.store(nodes.field(destination, kPointer.bytes()),
                                       nodes.constant(array->getSExtSize(), kUInt64))});
  }
  if (initial.isGLValue() ||
      llvm::isa<clang::BinaryOperator, clang::MemberExpr, clang::OpaqueValueExpr>(initial))
    return copy(destination, lower(initial), type, spell(initial));
  if (const auto *called = llvm::dyn_cast<clang::CallExpr>(&initial))
    return call(*called, destination);
  if (const auto *choice = llvm::dyn_cast<clang::AbstractConditionalOperator>(&initial)) {
    return conditional(*choice, [&](const clang::Expr &arm) {
      return nodes.sequence(
          {arm.getType()->isVoidType() ? lower(arm) : initialise(destination, type, arm),
           nodes.nothing()});
    });
  }
  if (const auto *block = llvm::dyn_cast<clang::StmtExpr>(&initial))
    return copy(destination, nodes.cast(kPointer, statement(block->getSubStmt())), type);
  const auto *bits = llvm::dyn_cast<clang::BuiltinBitCastExpr>(&initial);
  return nodes.sequence({bits != nullptr ? bitsOf(*bits) : unknownEffects(initial),
                         nodes.fill(destination, unit.sizeOf(type), Filling::Opaque)});
}

NodeId FunctionLowering::allocation(const clang::CXXNewExpr &allocation) {
  const std::optional<uint64_t> element = unit.sizeOf(allocation.getAllocatedType());
  const bool isInPlace = allocation.getOperatorNew() != nullptr &&
                         allocation.getOperatorNew()->isReservedGlobalPlacementOperator();
  if (!element || (allocation.getNumPlacementArgs() != 0 && !isInPlace))
    return unknownNode(allocation);
  NodeId bytes = nodes.constant(static_cast<int64_t>(*element), kUInt64);
  if (const auto count = allocation.getArraySize())
    bytes = nodes.binary(Operator::Multiply, bytes, value(**count));
  Steps steps;
  const NodeId object =
      nodes.keep(isInPlace ? value(*allocation.getPlacementArg(0))
                           : nodes.allocate(unit.spaceOfNew(allocation.getAllocatedType()), bytes,
                                            {unit.rangeOf(allocation.getSourceRange()), {}}),
                 steps);
  const clang::Expr *initial = allocation.getInitializer();
  if (initial == nullptr)
    return nodes.after(steps, object);
  const clang::QualType type = allocation.getAllocatedType();
  const auto *construction = llvm::dyn_cast<clang::CXXConstructExpr>(&withoutWrappers(*initial));
  const bool doesNothing = construction != nullptr && construction->getNumArgs() == 0 &&
                           construction->getConstructor()->isTrivial() &&
                           !construction->requiresZeroInitialization();
  const Spelled place = isInPlace ? spell(*allocation.getPlacementArg(0)) : Spelled();
  if (allocation.isArray()) {
    steps.push_back(unknownEffects(*initial));
    if (isInPlace && !doesNothing)
      steps.push_back(nodes.detailed(
          Filling::Opaque, nodes.make(Op::Fill, kVoid, {object, nodes.unknown(kInt64)}, 0, place)));
  } else if (isInPlace && unit.isAggregate(type) && !doesNothing &&
             (construction == nullptr || construction->getConstructor()->isTrivial())) {
    // Through a temporary, so that it is one write with a place.
    const NodeId held = temporary(type, steps);
    llvm::append_values(steps, initialise(held, type, *initial), copy(object, held, type, place));
  } else {
    steps.push_back(initialise(object, type, *initial, place));
  }
  return nodes.after(steps, object);
}

} // namespace indexlint::lower
