#include "checks/frontend/recover/AbsentNames.h"
#include "checks/lower/FunctionLowering.h"
#include "checks/lower/library/Table.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

constexpr unsigned kLongestText = 96;

using clang::Stmt;

constexpr ScalarType kByte{ScalarType::Kind::Unsigned, 8};

std::optional<Operator> operatorFor(clang::BinaryOperatorKind kind) {
  switch (kind) {
  case clang::BO_Add:
    return Operator::Add;
  case clang::BO_Sub:
    return Operator::Subtract;
  case clang::BO_Mul:
    return Operator::Multiply;
  case clang::BO_Div:
    return Operator::Divide;
  case clang::BO_Rem:
    return Operator::Remainder;
  case clang::BO_Shl:
    return Operator::ShiftLeft;
  case clang::BO_Shr:
    return Operator::ShiftRight;
  case clang::BO_And:
    return Operator::BitAnd;
  case clang::BO_Or:
    return Operator::BitOr;
  case clang::BO_Xor:
    return Operator::BitXor;
  case clang::BO_LT:
  case clang::BO_GT:
    return Operator::Less;
  case clang::BO_LE:
  case clang::BO_GE:
    return Operator::LessEqual;
  case clang::BO_EQ:
  case clang::BO_NE:
    return Operator::Equal;
  default:
    return std::nullopt;
  }
}

/// A `const` member of a host's class whose initialiser no constructor overrides is a constant.
std::optional<int64_t> fixedValueOf(const clang::FieldDecl &field) {
  const auto *owner = llvm::dyn_cast<clang::CXXRecordDecl>(field.getParent());
  const clang::Expr *initial = field.getInClassInitializer();
  if (owner == nullptr || initial == nullptr || initial->isValueDependent() ||
      owner->isAggregate() || !field.getType().isConstQualified() ||
      !field.getType()->isIntegerType() || field.isBitField())
    return std::nullopt;
  const auto mayOverride = [&](const clang::Decl *member) {
    const auto *constructor =
        llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(member->getAsFunction());
    if (constructor == nullptr || !constructor->isUserProvided())
      return false;
    const auto *defined =
        llvm::cast_or_null<clang::CXXConstructorDecl>(constructor->getDefinition());
    return defined == nullptr || llvm::any_of(defined->inits(), [&](auto *given) {
             return given->isWritten() && given->getMember() == &field;
           });
  };
  const auto runsOnDevice = [](auto *method) {
    return !method->isImplicit() && method->template hasAttr<clang::CUDADeviceAttr>();
  };
  clang::Expr::EvalResult value;
  if (llvm::any_of(owner->decls(), mayOverride) || llvm::any_of(owner->methods(), runsOnDevice) ||
      !initial->EvaluateAsInt(value, field.getASTContext()))
    return std::nullopt;
  return value.Val.getInt().tryExtValue();
}

} // namespace

std::optional<NodeId> FunctionLowering::folded(const clang::Expr &expression) {
  const ScalarType type = unit.scalarType(expression.getType());
  clang::Expr::EvalResult result;
  if (type.isVoid() || type.isPointer() || expression.isValueDependent() ||
      !expression.EvaluateAsRValue(result, unit.context()) || result.HasSideEffects)
    return std::nullopt;
  if (result.Val.isInt() && type.isInteger())
    return nodes.constant(static_cast<int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue()),
                          type);
  if (!result.Val.isFloat())
    return std::nullopt;
  llvm::APFloat real = result.Val.getFloat();
  bool losesBits = false;
  real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &losesBits);
  return nodes.real(real.convertToDouble(), type);
}

// An initialiser serves both sides, so it is each use of its variable that is marked.
NodeId FunctionLowering::seenFromHost(const clang::Expr &constant, NodeId value) {
  return !isInitialiser && unit.architectureTests.govern(constant)
             ? nodes.make(Op::OnDevice, nodes.typeOf(value), {value})
             : value;
}

NodeId FunctionLowering::value(const clang::Expr &expression) {
  return expression.isGLValue() && !unit.isAggregate(expression.getType()) &&
                 !expression.getType()->isFunctionType()
             ? read(expression)
             : lower(expression);
}

NodeId FunctionLowering::read(const clang::Expr &lvalue) {
  const clang::Expr &bare = *lvalue.IgnoreParens();
  const ScalarType type = unit.scalarType(lvalue.getType());
  if (type.isVoid())
    return nodes.sequence({lower(bare), nodes.nothing()});
  if (bare.refersToBitField())
    return nodes.unknown(type, Opacity::Unmodelled, {nodes.load(kByte, lower(bare), spell(bare))});
  if (const auto *choice = llvm::dyn_cast<clang::AbstractConditionalOperator>(&bare))
    return conditional(*choice, [&](const clang::Expr &arm) { return value(arm); });
  const auto load = [&](NodeId address, Spelled source) {
    return nodes.make(Op::Load, type, {address}, unit.targetBytesOf(lvalue.getType()),
                      std::move(source));
  };
  if (const auto *named = llvm::dyn_cast<clang::DeclRefExpr>(&bare)) {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(named->getDecl());
    if (variable != nullptr && !variable->getType()->isReferenceType() &&
        !captures.contains(variable)) {
      if (const auto local = locals.find(variable); local != locals.end())
        return load(nodes.local(local->second), {});
      if (const auto constant = unit.isLibrary(*variable) ? folded(bare) : std::nullopt)
        return *constant;
      const NodeId address = nodes.make(Op::Global, kPointer, {}, unit.globalIndex(*variable));
      return seenFromHost(
          bare, nodes.detailed(lvalue.getType().isVolatileQualified(), load(address, spell(bare))));
    }
  }
  return nodes.detailed(lvalue.getType().isVolatileQualified(), load(lower(bare), spell(bare)));
}

NodeId FunctionLowering::self() {
  if (objectUnderConstruction)
    return *objectUnderConstruction;
  if (!thisPointer)
    return nodes.unknown(kPointer);
  if (capturedThis == nullptr)
    return *thisPointer;
  const NodeId capture = nodes.field(*thisPointer, unit.offsetOf(*capturedThis));
  return capturedThis->getType()->isPointerType() ? nodes.load(kPointer, capture) : capture;
}

NodeId FunctionLowering::fieldAddress(NodeId object, const clang::FieldDecl &field) {
  function.usesPackedMembers |= UnitLowering::isPacked(field);
  const NodeId address = nodes.field(object, unit.offsetOf(field));
  return field.getType()->isReferenceType() ? nodes.load(kPointer, address) : address;
}

NodeId FunctionLowering::globalAddress(const clang::VarDecl &variable) {
  const uint32_t global = unit.globalIndex(variable);
  unit.noteModified(global);
  const auto isWritten = [](const clang::Attr *note) {
    return note != nullptr && !note->isImplicit();
  };
  const bool isOnDeviceAlone = (isWritten(variable.getAttr<clang::CUDADeviceAttr>()) ||
                                isWritten(variable.getAttr<clang::CUDAConstantAttr>())) &&
                               !isManaged(variable);
  return nodes.detailed(runsOnlyOnHost && isOnDeviceAlone,
                        nodes.make(Op::Global, kPointer, {}, global));
}

// Its value is not followed, so it is enough to write one byte that no plain member shares.
NodeId FunctionLowering::storeInBitField(NodeId address, NodeId value, const Spelled &target) {
  return nodes.store(address, nodes.unknown(kByte, Opacity::Computed, {value}, "bits"), target);
}

NodeId FunctionLowering::reference(const clang::DeclRefExpr &reference) {
  const clang::ValueDecl *declared = reference.getDecl();
  if (frontend::isAbsentValue(*declared))
    return absentName(reference);
  if (const auto capture = captures.find(declared); capture != captures.end() && thisPointer)
    return fieldAddress(*thisPointer, *capture->second);
  if (const auto *callee = llvm::dyn_cast<clang::FunctionDecl>(declared))
    return nodes.make(Op::Function, kPointer, {}, unit.functionIndex(*callee));
  if (const auto *binding = llvm::dyn_cast<clang::BindingDecl>(declared);
      binding != nullptr && binding->getBinding() != nullptr)
    return lower(*binding->getBinding());
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared);
  if (variable == nullptr) {
    const NodeId constant = unmodelled(reference);
    return unit.isLibrary(*declared)
               ? constant
               : nodes.make(Op::Named, nodes.typeOf(constant), {constant}, 0, spell(reference));
  }
  const bool isReference = variable->getType()->isReferenceType();
  if (const auto local = locals.find(variable); local != locals.end()) {
    const bool isByAddress =
        llvm::isa<clang::ParmVarDecl>(variable) && unit.isAggregate(variable->getType());
    const NodeId slot = nodes.local(local->second);
    return isReference || isByAddress ? nodes.load(kPointer, slot) : slot;
  }
  // An enclosing function's constant, which a lambda uses without capturing, is a global too.
  const NodeId address = globalAddress(*variable);
  return isReference ? nodes.load(kPointer, address) : address;
}

NodeId FunctionLowering::memberAccess(const clang::MemberExpr &access) {
  const clang::ValueDecl *declared = access.getMemberDecl();
  if (frontend::isAbsentValue(*declared))
    return absentMember(access);
  if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared))
    return globalAddress(*variable);
  const auto *field = llvm::dyn_cast<clang::FieldDecl>(declared);
  if (field == nullptr)
    return unmodelled(access);
  if (const auto fixed = access.isLValue() && llvm::isa<clang::CXXThisExpr>(
                                                  access.getBase()->IgnoreParenImpCasts())
                             ? fixedValueOf(*field)
                             : std::nullopt) {
    Steps steps;
    const NodeId held = temporary(field->getType(), steps);
    steps.push_back(nodes.store(held, nodes.constant(*fixed, unit.scalarType(field->getType())),
                                {unit.rangeOf(field->getLocation()), field->getNameAsString()}));
    return nodes.after(steps, held);
  }
  NodeId object = lower(*access.getBase());
  if (unit.table.hasFacts())
    object = withFacts(object, unit.context().getCanonicalTagType(field->getParent()),
                       access.isImplicitAccess()
                           ? ""
                           : spell(*access.getBase()).text + (access.isArrow() ? "->" : "."));
  const NodeId address = fieldAddress(object, *field);
  // In C, and for a member of a temporary, the access itself yields the value.
  if (access.isPRValue() && field->isBitField())
    return nodes.sequence({address, nodes.unknown(typeOf(access))});
  return access.isPRValue() && !unit.isAggregate(access.getType())
             ? nodes.load(typeOf(access), address, spell(access))
             : address;
}

NodeId FunctionLowering::baseOffset(const clang::CastExpr &cast) {
  const bool isDownwards = cast.getCastKind() == clang::CK_BaseToDerived;
  const clang::QualType type = isDownwards ? cast.getType() : cast.getSubExpr()->getType();
  const clang::CXXRecordDecl *derived =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  int64_t offset = 0;
  for (const clang::CXXBaseSpecifier *step : cast.path()) {
    const clang::CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
    if (step->isVirtual() || derived == nullptr || base == nullptr)
      return nodes.sequence({lower(*cast.getSubExpr()), nodes.unknown(kPointer)});
    offset += static_cast<int64_t>(unit.offsetOf(*base, *derived));
    derived = base;
  }
  const NodeId object = lower(*cast.getSubExpr());
  return offset == 0 ? object : nodes.offset(object, nodes.constant(offset), isDownwards ? -1 : 1);
}

NodeId FunctionLowering::decayed(const clang::Expr &array) {
  const auto *access = llvm::dyn_cast<clang::MemberExpr>(array.IgnoreParenImpCasts());
  const auto *field =
      access != nullptr ? llvm::dyn_cast<clang::FieldDecl>(access->getMemberDecl()) : nullptr;
  const std::optional<uint64_t> bytes = unit.sizeOf(array.getType());
  if (field == nullptr || !bytes || field->getParent()->isUnion() || unit.isLibrary(*field) ||
      array.isFlexibleArrayMemberLike(
          unit.context(), clang::LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete))
    return lower(array);
  return nodes.detailed(SubobjectKind::Member,
                        nodes.make(Op::Subobject, kPointer,
                                   {lower(array), nodes.constant(static_cast<int64_t>(*bytes))}, 0,
                                   {unit.rangeOf(field->getLocation()), field->getNameAsString()}));
}

NodeId FunctionLowering::conversion(const clang::CastExpr &cast) {
  const clang::Expr &source = *cast.getSubExpr();
  switch (cast.getCastKind()) {
  case clang::CK_LValueToRValue:
    return value(source);
  case clang::CK_NoOp:
  case clang::CK_LValueBitCast:
  case clang::CK_FunctionToPointerDecay:
  case clang::CK_BuiltinFnToFnPtr:
  case clang::CK_AddressSpaceConversion:
  case clang::CK_UserDefinedConversion:
  case clang::CK_ConstructorConversion:
  case clang::CK_Dynamic:
    return lower(source);
  case clang::CK_ArrayToPointerDecay:
    return decayed(source);
  case clang::CK_ToVoid:
    return nodes.sequence({lower(source), nodes.nothing()});
  case clang::CK_LValueToRValueBitCast:
    return nodes.sequence({bitsOf(cast), unmodelled(cast)});
  case clang::CK_NullToMemberPointer:
  case clang::CK_BaseToDerivedMemberPointer:
  case clang::CK_DerivedToBaseMemberPointer:
    return nodes.sequence({lower(source), unmodelled(cast)});
  case clang::CK_NullToPointer:
    return nodes.constant(0, kPointer);
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_BaseToDerived:
    return baseOffset(cast);
  default:
    if (unit.scalarType(cast.getType()).isVoid() || unit.scalarType(source.getType()).isVoid() ||
        source.isGLValue())
      return nodes.sequence({lower(source), unmodelled(cast)});
    pointerCast = &cast;
    // A member array that is cast to another type may well be meant to reach its neighbours.
    if (const auto *decay = llvm::dyn_cast<clang::CastExpr>(source.IgnoreParens());
        decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay &&
        cast.getType()->isPointerType())
      return lower(*decay->getSubExpr());
    return nodes.cast(typeOf(cast), lower(source), unit.rangeOf(cast.getSourceRange()));
  }
}

NodeId FunctionLowering::advance(NodeId pointer, NodeId index, clang::QualType element,
                                 int64_t direction) {
  const std::optional<uint64_t> stride = element->isVoidType() ? 1 : unit.sizeOf(element);
  if (!stride)
    return nodes.offset(pointer, nodes.unknown(kInt64, Opacity::Unmodelled, {index}), 1);
  return nodes.detailed(unit.hasGuessedSize(element),
                        nodes.offset(pointer, index, direction * static_cast<int64_t>(*stride)));
}

NodeId FunctionLowering::increment(const clang::UnaryOperator &operation) {
  const clang::Expr &target = *operation.getSubExpr();
  const ScalarType type = unit.scalarType(target.getType());
  if (type.isVoid())
    return unknownNode(operation);
  Steps steps;
  const NodeId address = nodes.keep(lower(target), steps);
  if (target.refersToBitField()) {
    steps.push_back(
        storeInBitField(address, nodes.load(kByte, address, spell(target)), spell(target)));
    return nodes.after(steps, operation.isGLValue() ? address : nodes.unknown(type));
  }
  const NodeId before = nodes.keep(nodes.load(type, address, spell(target)), steps);
  const int64_t direction = operation.isIncrementOp() ? 1 : -1;
  const ScalarType wide = type.isInteger() && type.bits < kInt32.bits ? kInt32 : type;
  const NodeId after =
      type.isPointer()
          ? advance(before, nodes.constant(1), target.getType()->getPointeeType(), direction)
          : nodes.cast(type, nodes.binary(direction > 0 ? Operator::Add : Operator::Subtract, wide,
                                          nodes.cast(wide, before), nodes.constant(1, wide)));
  const NodeId stored = nodes.detailed(target.getType().isVolatileQualified(),
                                       nodes.store(address, after, spell(target)));
  if (operation.isPrefix() && operation.isPRValue())
    return nodes.after(steps, stored);
  steps.push_back(stored);
  return nodes.after(steps, operation.isPostfix() ? before : address);
}

NodeId FunctionLowering::unary(const clang::UnaryOperator &operation) {
  const clang::Expr &operand = *operation.getSubExpr();
  const ScalarType type = typeOf(operation);
  if (operation.isIncrementDecrementOp())
    return increment(operation);
  switch (operation.getOpcode()) {
  case clang::UO_AddrOf:
    if (const auto *field =
            llvm::dyn_cast_or_null<clang::FieldDecl>(operand.getReferencedDeclOfCallee());
        field != nullptr && operation.getType()->isMemberDataPointerType())
      return nodes.constant(static_cast<int64_t>(unit.offsetOf(*field)) + 1);
    return operation.getType()->isMemberPointerType() ? unmodelled(operation) : lower(operand);
  case clang::UO_Deref:
  case clang::UO_Plus:
  case clang::UO_Extension:
    return lower(operand);
  case clang::UO_LNot:
    return nodes.cast(type, nodes.negation(nodes.cast(kBool, lower(operand))));
  case clang::UO_Minus:
  case clang::UO_Not: {
    if (type.isPointer())
      return unknownNode(operation);
    const int64_t minuend = operation.getOpcode() == clang::UO_Not ? -1 : 0;
    return nodes.binary(Operator::Subtract, nodes.constant(minuend, type), lower(operand));
  }
  default:
    return unknownNode(operation);
  }
}

NodeId FunctionLowering::arithmetic(const clang::BinaryOperator &operation, NodeId left,
                                    NodeId right) {
  const clang::BinaryOperatorKind kind =
      operation.isCompoundAssignmentOp()
          ? clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
          : operation.getOpcode();
  const std::optional<Operator> op = operatorFor(kind);
  const clang::QualType leftType = operation.getLHS()->getType();
  const clang::QualType rightType = operation.getRHS()->getType();
  const SourceRange range = unit.rangeOf(operation.getSourceRange());
  if (!op || unit.isAggregate(leftType) || unit.isAggregate(rightType))
    return nodes.sequence({left, right, unmodelled(operation)});
  if (isComparison(*op)) {
    if (kind == clang::BO_GT || kind == clang::BO_GE)
      std::swap(left, right);
    const NodeId test = nodes.binary(*op, kBool, left, right, range);
    return nodes.cast(typeOf(operation), kind == clang::BO_NE ? nodes.negation(test) : test);
  }
  if (leftType->isPointerType() && rightType->isPointerType()) {
    const uint64_t stride = unit.sizeOf(leftType->getPointeeType()).value_or(1);
    return nodes.binary(Operator::Divide, nodes.binary(Operator::Subtract, kInt64, left, right),
                        nodes.constant(static_cast<int64_t>(stride)));
  }
  if (leftType->isPointerType())
    return advance(left, right, leftType->getPointeeType(), kind == clang::BO_Sub ? -1 : 1);
  if (rightType->isPointerType())
    return advance(right, left, rightType->getPointeeType());
  return nodes.binary(*op, nodes.typeOf(left), left, right, range);
}

NodeId FunctionLowering::assignment(const clang::BinaryOperator &operation) {
  const clang::Expr &target = *operation.getLHS();
  const ScalarType type = unit.scalarType(target.getType());
  Steps steps;
  NodeId result = nodes.keep(value(*operation.getRHS()), steps);
  const NodeId address = nodes.keep(lower(target), steps);
  if (type.isVoid()) {
    steps.push_back(copy(address, result, target.getType(), spell(target)));
    if (operation.isCompoundAssignmentOp())
      steps.push_back(nodes.fill(address, unit.sizeOf(target.getType()), Filling::Opaque));
    return nodes.after(steps, address);
  }
  if (target.refersToBitField()) {
    if (operation.isCompoundAssignmentOp())
      result = nodes.unknown(type, Opacity::Unmodelled,
                             {result, nodes.load(kByte, address, spell(target))});
    steps.push_back(storeInBitField(address, result, spell(target)));
    return nodes.after(steps, operation.isGLValue() ? address : nodes.unknown(type));
  }
  if (const auto *compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation)) {
    const NodeId before = nodes.cast(unit.scalarType(compound->getComputationLHSType()),
                                     nodes.load(type, address, spell(target)));
    result = nodes.cast(type, arithmetic(operation, before, result));
  }
  const NodeId stored = nodes.detailed(target.getType().isVolatileQualified(),
                                       nodes.store(address, result, spell(target)));
  if (operation.isPRValue())
    return nodes.after(steps, stored);
  steps.push_back(stored);
  return nodes.after(steps, address);
}

NodeId FunctionLowering::binary(const clang::BinaryOperator &operation) {
  if (operation.isAssignmentOp())
    return assignment(operation);
  if (operation.isPtrMemOp() && operation.isGLValue() &&
      operation.getRHS()->getType()->isMemberDataPointerType()) {
    const NodeId object = lower(*operation.getLHS());
    return nodes.offset(
        object, nodes.binary(Operator::Subtract, value(*operation.getRHS()), nodes.constant(1)), 1);
  }
  if (operation.isPtrMemOp())
    return nodes.sequence(
        {nodes.make(Op::Keep, kVoid, {nodes.unknown(kPointer), lower(*operation.getLHS())}),
         lower(*operation.getRHS()), nodes.unknown(kPointer)});
  const NodeId left = lower(*operation.getLHS());
  const NodeId right = lower(*operation.getRHS());
  if (operation.isCommaOp())
    return nodes.sequence({left, right});
  if (!operation.isLogicalOp())
    return arithmetic(operation, left, right);
  const Operator op = operation.getOpcode() == clang::BO_LAnd ? Operator::And : Operator::Or;
  return nodes.cast(typeOf(operation),
                    nodes.binary(op, kBool, nodes.cast(kBool, left), nodes.cast(kBool, right)));
}

NodeId FunctionLowering::conditional(const clang::AbstractConditionalOperator &choice,
                                     llvm::function_ref<NodeId(const clang::Expr &)> arm) {
  Steps steps;
  if (const auto *elvis = llvm::dyn_cast<clang::BinaryConditionalOperator>(&choice))
    boundValues[elvis->getOpaqueValue()] = nodes.keep(lower(*elvis->getCommon()), steps);
  const NodeId test = nodes.cast(kBool, value(*choice.getCond()));
  const NodeId whenTrue = arm(*choice.getTrueExpr());
  const NodeId whenFalse = arm(*choice.getFalseExpr());
  // An arm that throws has no type.
  const ScalarType type = nodes.typeOf(nodes.typeOf(whenTrue).isVoid() ? whenFalse : whenTrue);
  return nodes.after(steps, nodes.make(Op::If, type, {test, whenTrue, whenFalse}));
}

NodeId FunctionLowering::lower(const clang::Expr &expression) {
  const clang::Expr &bare = *expression.IgnoreParens();
  if (const auto *wrapper = llvm::dyn_cast<clang::FullExpr>(&bare))
    return lower(*wrapper->getSubExpr());
  if (const auto *bound = llvm::dyn_cast<clang::OpaqueValueExpr>(&bare)) {
    if (const auto known = boundValues.find(bound); known != boundValues.end())
      return known->second;
    return bound->getSourceExpr() != nullptr ? lower(*bound->getSourceExpr()) : unmodelled(bare);
  }
  if (bare.isPRValue() && unit.isAggregate(bare.getType()) &&
      !llvm::isa<clang::BinaryOperator, clang::MemberExpr>(bare))
    return materialise(bare);
  if (const auto *cast = llvm::dyn_cast<clang::CastExpr>(&bare))
    return conversion(*cast);
  if (const auto *operation = llvm::dyn_cast<clang::BinaryOperator>(&bare))
    return binary(*operation);
  if (const auto *called = llvm::dyn_cast<clang::CallExpr>(&bare))
    return call(*called, std::nullopt);
  if (const auto *choice = llvm::dyn_cast<clang::AbstractConditionalOperator>(&bare))
    return conditional(*choice, [&](const clang::Expr &arm) { return lower(arm); });

  switch (bare.getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return reference(llvm::cast<clang::DeclRefExpr>(bare));
  case Stmt::MemberExprClass:
    return memberAccess(llvm::cast<clang::MemberExpr>(bare));
  case Stmt::UnaryOperatorClass:
    return unary(llvm::cast<clang::UnaryOperator>(bare));
  case Stmt::ArraySubscriptExprClass: {
    const auto &subscript = llvm::cast<clang::ArraySubscriptExpr>(bare);
    const NodeId base = lower(*subscript.getBase());
    return advance(base, lower(*subscript.getIdx()), subscript.getType());
  }
  case Stmt::UnaryExprOrTypeTraitExprClass:
    return unit.hasGuessedSize(
               llvm::cast<clang::UnaryExprOrTypeTraitExpr>(bare).getTypeOfArgument())
               ? nodes.unknown(typeOf(bare))
               : unknownNode(bare);
  case Stmt::CXXThisExprClass:
    return self();
  case Stmt::MaterializeTemporaryExprClass: {
    const auto &temporary = llvm::cast<clang::MaterializeTemporaryExpr>(bare);
    return materialise(*temporary.getSubExpr(), temporary.getExtendingDecl() != nullptr);
  }
  case Stmt::CompoundLiteralExprClass: {
    const clang::Expr &initial = *llvm::cast<clang::CompoundLiteralExpr>(bare).getInitializer();
    return bare.isGLValue() ? materialise(initial) : lower(initial);
  }
  case Stmt::CXXDefaultArgExprClass:
    return lower(*llvm::cast<clang::CXXDefaultArgExpr>(bare).getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return lower(*llvm::cast<clang::CXXDefaultInitExpr>(bare).getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return lower(*llvm::cast<clang::CXXRewrittenBinaryOperator>(bare).getSemanticForm());
  case Stmt::PseudoObjectExprClass: {
    const clang::Expr *result = llvm::cast<clang::PseudoObjectExpr>(bare).getResultExpr();
    return result != nullptr ? lower(*result) : unmodelled(bare);
  }
  case Stmt::SubstNonTypeTemplateParmExprClass: {
    const auto &argument = llvm::cast<clang::SubstNonTypeTemplateParmExpr>(bare);
    const NodeId given = lower(*argument.getReplacement());
    return nodes.make(Op::Named, nodes.typeOf(given), {given}, 0, spell(bare));
  }
  case Stmt::InitListExprClass: {
    const auto &list = llvm::cast<clang::InitListExpr>(bare);
    return list.getNumInits() == 0 ? nodes.constant(0, typeOf(bare)) : lower(*list.getInit(0));
  }
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
    return typeOf(bare).isVoid() ? nodes.nothing() : nodes.constant(0, typeOf(bare));
  case Stmt::StmtExprClass:
    return statement(llvm::cast<clang::StmtExpr>(bare).getSubStmt());
  case Stmt::CXXNewExprClass:
    return allocation(llvm::cast<clang::CXXNewExpr>(bare));
  case Stmt::CXXThrowExprClass:
    return nodes.sequence({unknownEffects(bare), nodes.make(Op::Throw, kVoid)});
  case Stmt::CXXDeleteExprClass:
    return deletion(llvm::cast<clang::CXXDeleteExpr>(bare));
  case Stmt::StringLiteralClass:
    // A longer one is a message, which decides nothing.
    if (const auto &literal = llvm::cast<clang::StringLiteral>(bare);
        literal.isOrdinary() && literal.getLength() <= kLongestText)
      return nodes.make(Op::Text, kPointer, {}, 1, {{}, literal.getString().str()});
    [[fallthrough]];
  case Stmt::PredefinedExprClass:
    return nodes.make(Op::Text, kPointer);
  default:
    return unknownNode(bare);
  }
}

} // namespace indexlint::lower
