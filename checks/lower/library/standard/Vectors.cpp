#include "checks/lower/library/standard/Vectors.h"

#include "checks/lower/library/Row.h"

namespace indexlint::lower {
namespace {

// A container is taken to hold a pointer to its elements, and after that their number. An iterator
// holds just the pointer.
constexpr llvm::StringRef kVectors =
    "std::vector, thrust::device_vector, thrust::host_vector, thrust::vector_base";
constexpr llvm::StringRef kIterator = "__gnu_cxx::__normal_iterator";

/// Nothing for `vector<bool>`, which packs its elements.
std::optional<int64_t> strideOf(LibraryCall &call, clang::QualType element) {
  const std::optional<uint64_t> bytes = call.unit.sizeOf(element);
  if (!bytes || (element->isBooleanType() && call.site.library == "std"))
    return std::nullopt;
  return static_cast<int64_t>(*bytes);
}

NodeId bytesOf(LibraryCall &call, NodeId count, int64_t stride) {
  return call.nodes.binary(Operator::Multiply, count, call.nodes.constant(stride));
}

/// The vector's own class, where the method is its base's.
clang::QualType vectorType(const LibraryCall &call) {
  const clang::QualType type =
      call.site.object != nullptr ? LibraryCall::writtenType(*call.site.object) : call.objectType();
  return type->isPointerType() ? type->getPointeeType() : type;
}

/// Any allocator but the usual one may hand out pinned or managed memory.
MemorySpace spaceOf(clang::QualType vector) {
  const clang::QualType allocator = typeArgumentOf(vector, 1);
  if (allocator.isNull())
    return MemorySpace::Global;
  const clang::TagDecl *named = allocator->getAsTagDecl();
  const bool isUsual = named != nullptr
                           ? named->isInStdNamespace() && named->getName() == "allocator"
                           : classNameOf(vector) == "host_vector";
  return isUsual ? MemorySpace::Host : MemorySpace::Global;
}

/// The third word of a vector on the device.
NodeId capacityField(LibraryCall &call, NodeId vector) {
  return call.nodes.field(vector, uint64_t{2} * kPointer.bytes());
}

/// Frees the storage that a new size leaves behind. By how much it grows is Thrust's own affair.
void leaveStorage(LibraryCall &call, NodeId vector, NodeId count, bool isMove) {
  NodeBuilder &nodes = call.nodes;
  const NodeId capacity = capacityField(call, vector);
  const NodeId moves =
      nodes.sequence({nodes.make(Op::Free, kVoid, {call.pointerIn(vector)}, 0, call.here()),
                      nodes.store(capacity, nodes.unknown(kUInt64))});
  if (call.site.isConstruction())
    call.steps.push_back(nodes.store(capacity, isMove ? nodes.unknown(kUInt64) : count));
  else
    call.steps.push_back(
        isMove ? moves
               : nodes.when(nodes.binary(Operator::Less, nodes.load(kUInt64, capacity), count),
                            moves));
}

Meaning changeCapacity(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (ownsDeviceMemory(vectorType(call)))
    return nodes.store(capacityField(call, call.object()), nodes.unknown(kUInt64));
  return call.name == "reserve" ? nodes.make(Op::Grow, kVoid, {call.pointerIn(call.object())})
                                : nodes.nothing();
}

/// Has the model keep the old elements after a `resize`, and make the others.
void makeElements(LibraryCall &call, NodeId storage, NodeId count, clang::QualType element) {
  clang::ASTContext &context = call.unit.context();
  const clang::SourceLocation place = call.site.expression->getExprLoc();
  const auto standIn = [&](NodeId node, clang::QualType type) {
    return call.lowering.standIn(node, type, clang::VK_PRValue, place);
  };
  const bool keepsOld = call.name == "resize";
  llvm::SmallVector<const clang::Expr *> arguments{
      standIn(storage, context.getPointerType(element)), standIn(count, context.getSizeType()),
      standIn(keepsOld ? call.pointerIn(call.object()) : call.nodes.constant(0, kPointer),
              context.getPointerType(element)),
      standIn(keepsOld ? call.countIn(call.object()) : call.nodes.constant(0, kUInt64),
              context.getSizeType())};
  if (call.isGiven(1)) {
    if (!clang::ASTContext::hasSameUnqualifiedType(call[1].getType(), element) ||
        !call[1].isGLValue())
      return;
    arguments.push_back(
        call.lowering.standIn(call.address(1), element.withConst(), clang::VK_LValue, place));
  }
  if (const clang::Expr *filled =
          call.unit.synthesis.modelCall("vector", "refill", arguments, place))
    call.steps.push_back(call.lowering.lower(*filled));
}

/// A constructor, an assignment or a change of size.
Meaning refill(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const clang::QualType element = typeArgumentOf(call.objectType());
  const std::optional<int64_t> stride = strideOf(call, element);
  if (!stride || !call.hasObject())
    return std::nullopt;
  const NodeId vector = call.object();
  const llvm::StringRef given = call.isGiven(0) ? classNameOf(call[0].getType()) : "";
  const bool isCopy = llvm::is_contained(
      {"vector", "device_vector", "host_vector", "vector_base", "initializer_list"}, given);
  if (call.isGiven(0) && !isCopy && !call[0].getType()->isIntegerType())
    return std::nullopt;
  const Meaning source = isCopy ? Meaning(call.address(0)) : std::nullopt;
  NodeId count = nodes.constant(0, kUInt64);
  if (call.isGiven(0))
    count = call.keep(source ? call.countIn(*source) : call.argument(0, kUInt64));
  const bool isMove =
      source && call[0].isXValue() &&
      clang::ASTContext::hasSameUnqualifiedType(call[0].getType(), call.objectType());
  const MemorySpace space = spaceOf(vectorType(call));
  if (ownsDeviceMemory(vectorType(call)))
    leaveStorage(call, vector, count, isMove);
  const NodeId storage =
      call.keep(isMove ? call.pointerIn(*source)
                       : nodes.allocate(space, bytesOf(call, count, *stride), call.here()));
  if (isMove) {
    llvm::append_values(
        call.steps,
        nodes.store(*source, nodes.allocate(space, nodes.constant(0, kUInt64), call.here())),
        nodes.store(call.countField(*source), nodes.constant(0, kUInt64)));
  } else if (source &&
             (given == "initializer_list" ||
              element.isTriviallyCopyableType(call.unit.context())) &&
             clang::ASTContext::hasSameUnqualifiedType(typeArgumentOf(call[0].getType()),
                                                       element)) {
    call.steps.push_back(nodes.make(
        Op::CopyBytes, kVoid, {storage, call.pointerIn(*source), bytesOf(call, count, *stride)}));
  } else if (call.name == "resize") {
    // The old elements live on where they are not followed.
    call.steps.push_back(nodes.make(Op::Keep, kVoid, {storage, call.pointerIn(vector)}));
  }
  if (!source && call.isGiven(0))
    makeElements(call, storage, count, element);
  // Copies that are not followed would leave a count of owners too low.
  if (!isMove && classNameOf(element) == "shared_ptr" && (source || call.isGiven(1)))
    call.steps.push_back(nodes.detailed(
        UnseenCode::Construct,
        nodes.make(Op::Unseen, kVoid, {source ? call.pointerIn(*source) : call.address(1)})));
  llvm::append_values(call.steps, nodes.store(call.countField(vector), count),
                      nodes.store(vector, storage));
  return vector;
}

Meaning append(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const clang::QualType element = typeArgumentOf(call.objectType());
  const std::optional<int64_t> stride = strideOf(call, element);
  if (!stride)
    return std::nullopt;
  const NodeId vector = call.object();
  const NodeId count = call.keep(call.countIn(vector));
  const NodeId slot = call.keep(nodes.offset(call.pointerIn(vector), count, *stride));
  const Meaning built =
      call.lowering.emplace(slot, element, call.takeFrom(0), call.site.expression->getExprLoc());
  if (!built)
    return std::nullopt;
  return nodes.sequence(
      {nodes.make(Op::Grow, kVoid, {call.pointerIn(vector)}), *built,
       nodes.store(call.countField(vector), nodes.binary(Operator::Add, count, nodes.constant(1))),
       slot});
}

/// Keeps the rows below from a `vector<bool>`.
Meaning packedBits(LibraryCall &call) {
  const clang::QualType element = typeArgumentOf(call.objectType());
  if (element.isNull() || !element->isBooleanType())
    return std::nullopt;
  for (size_t position = 0; position < call.count(); ++position)
    call.address(position);
  return call.yieldUnknown();
}

} // namespace

bool ownsDeviceMemory(clang::QualType type) {
  const clang::QualType allocator =
      classNameOf(type) == "device_vector" ? typeArgumentOf(type, 1) : clang::QualType();
  return !allocator.isNull() &&
         (allocator->isVoidType() || classNameOf(allocator) == "device_allocator");
}

Rows vectorRows() {
  static constexpr Row kRows[] = {
      {kVectors, "new, resize, assign, operator=", 0, refill},
      {"std::vector", "...", 0, packedBits},
      {kVectors, "size", "return count(this)"},
      {kVectors, "empty", "return count(this) == 0"},
      {kVectors, "data, begin, cbegin", "return pointer(this) + 0"},
      {kVectors, "end, cend", "return pointer(this) + count(this)"},
      {kVectors, "front", "return pointer(this)[0]"},
      {kVectors, "back", "return pointer(this)[count(this) - 1]"},
      {kVectors, "operator[], at", "return pointer(this)[$0]"},
      {kVectors, "reserve, shrink_to_fit", 0, changeCapacity},
      {kVectors, "clear", "count(this) = 0"},
      {kVectors, "pop_back", "count(this) = count(this) - 1"},
      {"std::vector", "push_back, emplace_back", 0, append},
      {kIterator, "operator*, operator->", "return pointer(this) + 0"},
  };
  return kRows;
}

} // namespace indexlint::lower
