#include "checks/lower/library/standard/SmartPointers.h"

#include "checks/lower/library/Row.h"

namespace indexlint::lower {
namespace {

// A smart pointer is taken to begin with its pointer. A shared one then points to a control block:
// the number of owners, the function that the last one calls, and what it passes to that.
constexpr uint64_t kDeleterField = 8;
constexpr uint64_t kObjectField = 16;
constexpr int64_t kControlBytes = 24;

constexpr llvm::StringRef kPointers =
    "std::unique_ptr, std::shared_ptr, std::__shared_ptr, std::__shared_ptr_access";

bool isSmartPointer(clang::QualType type) {
  return llvm::is_contained({"unique_ptr", "shared_ptr", "__shared_ptr"}, classNameOf(type));
}

/// Whether a pointer to the one is a pointer to the other as it stands.
bool beginsWith(const UnitLowering &unit, const clang::CXXRecordDecl *derived,
                const clang::CXXRecordDecl *base) {
  if (derived == nullptr || base == nullptr ||
      derived->getCanonicalDecl() == base->getCanonicalDecl())
    return true;
  return derived->hasDefinition() &&
         llvm::any_of(derived->bases(), [&](const clang::CXXBaseSpecifier &each) {
           const clang::CXXRecordDecl *direct = each.getType()->getAsCXXRecordDecl();
           return !each.isVirtual() && unit.offsetOf(*direct, *derived) == 0 &&
                  beginsWith(unit, direct, base);
         });
}

bool isShared(clang::QualType type) { return classNameOf(type).ends_with("shared_ptr"); }

/// Yields the new number.
NodeId addOwners(NodeBuilder &nodes, NodeId control, int64_t more) {
  return nodes.store(
      control, nodes.binary(Operator::Add, nodes.load(kInt64, control), nodes.constant(more)));
}

/// A deleter's own state is not followed, so one that has any may free the object or keep it. A
/// null type stands for `delete`.
NodeId runDeleter(FunctionLowering &lowering, NodeId object, clang::QualType type,
                  clang::QualType deleter, SourceRange range) {
  NodeBuilder &nodes = lowering.nodes;
  if (deleter.isNull() || classNameOf(deleter) == "default_delete")
    return lowering.deleteObject(object, type, range);
  Steps steps;
  object = nodes.keep(object, steps);
  const clang::CXXRecordDecl *record = deleter->getAsCXXRecordDecl();
  if (record != nullptr && record->hasDefinition() && record->isEmpty()) {
    clang::ASTContext &context = lowering.unit.context();
    const clang::SourceLocation place = record->getLocation();
    const clang::Expr *called = lowering.unit.synthesis.call(
        *lowering.standIn(lowering.temporary(deleter, steps), deleter, clang::VK_LValue, place),
        {lowering.standIn(object, context.getPointerType(context.getBaseElementType(type)),
                          clang::VK_PRValue, place)},
        {}, place);
    if (called != nullptr)
      return nodes.after(steps, nodes.when(object, lowering.lower(*called)));
  }
  return nodes.after(steps, nodes.when(nodes.unknown(kBool),
                                       nodes.make(Op::Free, kVoid, {object}, 0, {range, {}})));
}

/// For an object's first owner. Null if it can get others in ways that are not followed.
NodeId makeControl(LibraryCall &call, NodeId object, clang::QualType type,
                   clang::QualType deleter) {
  NodeBuilder &nodes = call.nodes;
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record != nullptr && record->hasDefinition() && !record->forallBases([](const auto *base) {
        return base->getName() != "enable_shared_from_this";
      }))
    return nodes.constant(0, kPointer);
  const SourceRange range = call.here().range;
  const Meaning function = call.lowering.makeFunction(
      madeFunction("deleter", range), [&](FunctionLowering &inner) -> Meaning {
        return runDeleter(inner, inner.parameter("", call.unit.context().VoidPtrTy), type, deleter,
                          range);
      });
  const NodeId control = call.keep(
      nodes.allocate(MemorySpace::Host, nodes.constant(kControlBytes, kUInt64), call.here()));
  llvm::append_values(
      call.steps, nodes.store(control, nodes.constant(1)),
      nodes.store(nodes.field(control, kDeleterField), function.value_or(nodes.unknown(kPointer))),
      nodes.store(nodes.field(control, kObjectField), object));
  return control;
}

/// A constructor, an assignment or a reset.
Meaning point(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (!call.hasObject())
    return std::nullopt;
  const clang::QualType own = call.objectType();
  const NodeId null = nodes.constant(0, kPointer);
  NodeId pointer = null;
  NodeId control = null;
  if (call.isGiven(0) && !call[0].getType()->isNullPtrType()) {
    const clang::QualType from = call[0].getType();
    const bool isOwner = isSmartPointer(from);
    const clang::QualType given = isOwner ? typeArgumentOf(from) : from->getPointeeType();
    if (given.isNull() || (isOwner && call.count() > 1) ||
        !beginsWith(call.unit, given->getAsCXXRecordDecl(),
                    typeArgumentOf(own)->getAsCXXRecordDecl()))
      return std::nullopt;
    const NodeId source = call.argument(0);
    pointer = isOwner ? call.keep(call.pointerIn(source)) : source;
    if (isShared(from)) {
      control = call.keep(call.pointerIn(call.countField(source)));
      call.steps.push_back(call[0].isXValue() ? nodes.store(call.countField(source), null)
                                              : nodes.when(control, addOwners(nodes, control, 1)));
    } else if (isShared(own)) {
      const clang::QualType deleter = call.count() > 1 ? call[1].getType() : clang::QualType();
      control = makeControl(call, pointer, given, isOwner ? typeArgumentOf(from, 1) : deleter);
    }
    if (isOwner && call[0].isXValue())
      call.steps.push_back(nodes.store(source, null));
  }
  const NodeId owner = call.object();
  if (const Meaning old = call.site.isConstruction()
                              ? std::nullopt
                              : letGo(call.lowering, owner, own, call.here().range))
    call.steps.push_back(*old);
  if (isShared(own))
    call.steps.push_back(nodes.store(call.countField(owner), control));
  return nodes.sequence({nodes.store(owner, pointer), owner});
}

Meaning target(LibraryCall &call) { return call.pointerIn(call.object()); }

Meaning release(LibraryCall &call) {
  const NodeId pointer = call.keep(call.pointerIn(call.object()));
  return call.nodes.sequence(
      {call.nodes.store(call.object(), call.nodes.constant(0, kPointer)), pointer});
}

Meaning element(LibraryCall &call) {
  const std::optional<uint64_t> stride = call.unit.sizeOf(call.site.expression->getType());
  const NodeId first = call.pointerIn(call.object());
  return stride ? Meaning(call.nodes.offset(first, call.argument(0), static_cast<int64_t>(*stride)))
                : std::nullopt;
}

Meaning compareWithNull(LibraryCall &call) {
  if (!isSmartPointer(call[0].getType()) || !call[1].getType()->isNullPtrType())
    return std::nullopt;
  const NodeId isSet = call.nodes.cast(kBool, call.pointerIn(call.address(0)));
  return call.name == "operator!=" ? isSet : call.nodes.negation(isSet);
}

Meaning makeOwned(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const clang::QualType made = typeArgumentOf(call.site.expression->getType());
  const std::optional<uint64_t> size =
      made.isNull()
          ? std::nullopt
          : call.unit.sizeOf(made->isIncompleteArrayType()
                                 ? call.unit.context().getAsArrayType(made)->getElementType()
                                 : made);
  if (!size || !call.site.destination)
    return std::nullopt;
  const NodeId bytes = nodes.constant(static_cast<int64_t>(*size), kUInt64);
  if (made->isIncompleteArrayType())
    return call.count() == 1
               ? Meaning(call.yield(nodes.allocate(
                     call.unit.spaceOfNew(made),
                     nodes.binary(Operator::Multiply, bytes, call.argument(0)), call.here())))
               : std::nullopt;
  const NodeId object = call.keep(nodes.allocate(call.unit.spaceOfNew(made), bytes, call.here()));
  const Meaning built = call.lowering.emplace(object, made.getUnqualifiedType(), call.takeFrom(0),
                                              call.site.expression->getExprLoc());
  if (!built)
    return std::nullopt;
  call.steps.push_back(*built);
  if (isShared(call.site.expression->getType())) {
    const NodeId control = makeControl(call, object, made, {});
    call.steps.push_back(nodes.store(call.countField(*call.site.destination), control));
  }
  return call.yield(object);
}

} // namespace

std::optional<NodeId> letGo(FunctionLowering &lowering, NodeId owner, clang::QualType type,
                            SourceRange range) {
  NodeBuilder &nodes = lowering.nodes;
  if (!isSmartPointer(type))
    return std::nullopt;
  if (!isShared(type))
    return runDeleter(lowering, nodes.load(kPointer, owner), typeArgumentOf(type),
                      typeArgumentOf(type, 1), range);
  const NodeId control = nodes.load(kPointer, nodes.field(owner, kPointer.bytes()));
  const NodeId isLast =
      nodes.binary(Operator::Equal, addOwners(nodes, control, -1), nodes.constant(0));
  // A count that is not known comes from out of sight, where the other owners are too.
  return nodes.when(
      control, nodes.when(nodes.make(Op::IsCertain, kBool, {isLast}),
                          nodes.make(Op::Call, kVoid,
                                     {nodes.load(kPointer, nodes.field(control, kDeleterField)),
                                      nodes.load(kPointer, nodes.field(control, kObjectField))},
                                     0, {range, {}})));
}

Rows smartPointerRows() {
  static constexpr Row kRows[] = {
      {kPointers, "new, reset, operator=", 0, point},
      {kPointers, "get, operator->, operator*", 0, target},
      {kPointers, "operator[]", 1, element},
      {kPointers, "release", 0, release},
      {"std::unique_ptr, std::__shared_ptr", "operator bool", "return pointer(this) != 0"},
      {"std", "operator==, operator!=", 2, compareWithNull},
      {"std", "make_unique, make_shared, make_unique_for_overwrite", 0, makeOwned},
  };
  return kRows;
}

} // namespace indexlint::lower
