#include "checks/lower/FunctionLowering.h"

#include "checks/frontend/parse/Models.h"

#include "clang/AST/Attr.h"

namespace indexlint::lower {
namespace {

std::optional<uint32_t> attributeValue(const clang::Expr *argument,
                                       const clang::ASTContext &context) {
  if (argument == nullptr || argument->isValueDependent())
    return std::nullopt;
  const auto value = argument->getIntegerConstantExpr(context);
  if (!value || !value->isStrictlyPositive())
    return std::nullopt;
  return static_cast<uint32_t>(value->getLimitedValue(UINT32_MAX));
}

bool isWritablePointer(clang::QualType type) {
  return type->isPointerType() && !type->getPointeeType().isConstQualified();
}

bool holdsWritablePointer(clang::QualType type) {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  return isWritablePointer(type) ||
         (record != nullptr && llvm::any_of(record->fields(), [](const clang::FieldDecl *field) {
            return holdsWritablePointer(field->getType());
          }));
}

bool handsOutMemory(const clang::FunctionDecl &function) {
  return holdsWritablePointer(function.getReturnType()) ||
         llvm::any_of(function.parameters(), [](const clang::ParmVarDecl *parameter) {
           const clang::QualType target = parameter->getType()->getPointeeType();
           return !target.isNull() && !target.isConstQualified() && holdsWritablePointer(target);
         });
}

} // namespace

uint32_t FunctionLowering::addParameter(Variable variable, clang::QualType type) {
  Parameter parameter;
  parameter.type = unit.scalarType(type);
  parameter.isDim3 = classNameOf(type.getNonReferenceType()) == "dim3";
  if (parameter.type.isVoid()) {
    parameter.type = kPointer;
    parameter.layout = unit.layoutIndex(type);
  } else if (parameter.type.isPointer() && !type->isNullPtrType()) {
    const clang::QualType target = type->getPointeeType();
    parameter.isWritable = !target.isConstQualified();
    parameter.mayBeKept = parameter.isWritable && type->isPointerType() && variable.name != "this";
    if (type->isReferenceType() || target->isRecordType() || target->isPointerType())
      parameter.targetBytes = unit.sizeOf(target);
  }
  variable.bytes = parameter.type.bytes();
  function.parameters.push_back(parameter);
  return nodes.addLocal(std::move(variable));
}

void FunctionLowering::declareParameters(const clang::FunctionDecl &declaration) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
  if (method != nullptr && method->isImplicitObjectMemberFunction()) {
    const uint32_t local = addParameter({"this", function.range, {}}, method->getThisType());
    thisPointer = nodes.load(kPointer, nodes.local(local));
    if (method->getParent()->isLambda())
      method->getParent()->getCaptureFields(captures, capturedThis);
  }
  for (const clang::ParmVarDecl *parameter : declaration.parameters()) {
    const clang::QualType type = parameter->getType();
    locals[parameter] = addParameter(unit.describe(*parameter), type);
    if (type->isLValueReferenceType() && !type->getPointeeType()->isRecordType() &&
        !unit.isLibrary(declaration))
      function.parameters.back().mayBeKept = function.parameters.back().isWritable;
  }
  if (unit.isAggregate(declaration.getReturnType())) {
    const uint32_t local = addParameter({}, unit.context().VoidPtrTy);
    returnSlot = nodes.load(kPointer, nodes.local(local));
  }
}

void FunctionLowering::readLaunchAttributes(const clang::FunctionDecl &declaration) {
  const clang::ASTContext &context = unit.context();
  if (const auto *bounds = declaration.getAttr<clang::CUDALaunchBoundsAttr>())
    function.maxThreads = attributeValue(bounds->getMaxThreads(), context);
  // The prelude turns these into annotations, since Clang refuses one and limits the other.
  for (const auto *note : declaration.specific_attrs<clang::AnnotateAttr>()) {
    std::array<uint32_t, 3> sides{1, 1, 1};
    for (auto [side, given] : llvm::zip(sides, note->args()))
      side = attributeValue(given, context).value_or(1);
    if (note->getAnnotation() == "block_size")
      function.block = sides;
    else if (note->getAnnotation().starts_with("cluster_") && note->args_size() != 0)
      function.cluster = sides;
  }
}

void FunctionLowering::listPreparers(const clang::CXXMethodDecl &method) {
  const uint32_t own = unit.functionIndex(method);
  function.firstMethod = unit.firstMethods.try_emplace(method.getParent(), own).first->second;
  if (function.firstMethod != own)
    return;
  const auto mayPrepare = [&](const clang::CXXMethodDecl *other) {
    const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(other);
    return other->isUserProvided() && other->isImplicitObjectMemberFunction() &&
           !other->isConst() && !other->isOverloadedOperator() && !other->isPureVirtual() &&
           !llvm::isa<clang::CXXDestructorDecl>(other) &&
           (constructor == nullptr || !constructor->isCopyOrMoveConstructor()) &&
           (other->hasBody() || !other->isTemplateInstantiation());
  };
  for (const clang::CXXMethodDecl *other : method.getParent()->methods())
    if (mayPrepare(other))
      function.preparers.push_back(unit.functionIndex(*other));
}

NodeId FunctionLowering::memberInitialiser(const clang::CXXConstructorDecl &constructor,
                                           const clang::CXXCtorInitializer &initialiser) {
  const clang::Expr &initial = *initialiser.getInit();
  if (isSpoiled(initial))
    return spoiled(initial, kVoid);
  if (initialiser.isDelegatingInitializer())
    return initialise(self(), initial.getType(), initial);
  const SourceRange range = unit.rangeOf(initialiser.getSourceRange());
  if (const clang::FieldDecl *field = initialiser.getAnyMember()) {
    NodeId object = self();
    if (const clang::IndirectFieldDecl *anonymous = initialiser.getIndirectMember())
      for (const clang::NamedDecl *outer : anonymous->chain().drop_back())
        object = nodes.field(object, unit.offsetOf(*llvm::cast<clang::FieldDecl>(outer)));
    return field->isBitField()
               ? initialiseBitField(object, *field, initial, range)
               : initialise(nodes.field(object, unit.offsetOf(*field)), field->getType(), initial,
                            {range, unit.isLibrary(*field) ? "" : field->getNameAsString()});
  }
  if (initialiser.isBaseInitializer() && !initialiser.isBaseVirtual() &&
      !constructor.getParent()->isInvalidDecl()) {
    const uint64_t offset =
        unit.offsetOf(*initialiser.getBaseClass()->getAsCXXRecordDecl(), *constructor.getParent());
    return initialise(nodes.field(self(), offset), initial.getType(), initial);
  }
  // Where a virtual base lies depends on the whole object.
  return unknownEffects(initial);
}

void FunctionLowering::lowerFunction(const clang::FunctionDecl &declaration, bool wantsBody) {
  declareParameters(declaration);
  readLaunchAttributes(declaration);
  if (unit.isLibrary(declaration) && lowerModel(declaration))
    return;
  if (!wantsBody || !unit.isFollowed(declaration)) {
    function.definition = unit.isLibrary(declaration) ? Definition::Library : Definition::Elsewhere;
    return;
  }
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
      thisPointer && !function.isConstructor && !unit.isLibrary(*method) &&
      !method->hasAttr<clang::CUDADeviceAttr>() && !llvm::isa<clang::CXXDestructorDecl>(method))
    listPreparers(*method);
  function.handsOutMemory = handsOutMemory(declaration);
  runsOnlyOnHost = !declaration.hasAttr<clang::CUDADeviceAttr>() && !function.isKernel;
  Steps steps;
  assumeOfParameters(declaration, steps);
  if (const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declaration)) {
    for (const clang::CXXCtorInitializer *initialiser : constructor->inits())
      steps.push_back(memberInitialiser(*constructor, *initialiser));
  }
  function.body = nodes.after(steps, statement(declaration.getBody()));
  if (const auto *destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(&declaration))
    if (const auto parts = destructionOfParts(self(), *destructor->getParent(), function.range))
      function.body = nodes.make(Op::Finally, kVoid, {function.body, *parts});
  // Clang drops a statement that it cannot make sense of, and that may have been the guard.
  const bool lostCode =
      llvm::any_of(unit.errorsIn(declaration.getBody()->getSourceRange()),
                   [&](size_t error) { return !explainedErrors.contains(error); });
  function.definition = lostCode || hasUnsupportedFlow ? Definition::Broken : Definition::Here;
  if (frontend::isModel(declaration) && !declaration.hasAttr<clang::AlwaysInlineAttr>()) {
    function.hasModel = function.definition == Definition::Here;
    function.definition = Definition::Library;
  }
}

void FunctionLowering::lowerInitialiser(const clang::VarDecl &variable) {
  const NodeId target =
      nodes.load(kPointer, nodes.local(addParameter({}, unit.context().VoidPtrTy)));
  const clang::Expr &initial = *variable.getInit();
  const Variable described = unit.describe(variable);
  function.definition = Definition::Here;
  isInitialiser = true;
  function.body =
      variable.isInvalidDecl() || isSpoiled(initial)
          ? nodes.fill(target, described.bytes, Filling::Opaque)
          : initialise(target, variable.getType(), initial, {described.range, described.name});
}

ScalarType FunctionLowering::typeOf(const clang::Expr &expression) const {
  return expression.isGLValue() || unit.isAggregate(expression.getType())
             ? kPointer
             : unit.scalarType(expression.getType());
}

Spelled FunctionLowering::spell(const clang::Expr &expression) {
  return {unit.rangeOf(expression.getSourceRange()), unit.spellingOf(expression.getSourceRange())};
}

} // namespace indexlint::lower
