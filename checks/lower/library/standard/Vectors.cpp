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
  return ownsDeviceMemory(vectorType(call))
             ? nodes.store(capacityField(call, call.object()), nodes.unknown(kUInt64))
             : nodes.nothing();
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

/// The position and the elements' type, for a pointer or a vector's iterator.
std::optional<std::pair<NodeId, clang::QualType>> positionAt(LibraryCall &call, size_t argument) {
  const clang::QualType type = call[argument].getType();
  if (type->isPointerType())
    return std::pair(call.argument(argument), type->getPointeeType());
  if (classNameOf(type) != "__normal_iterator")
    return std::nullopt;
  return std::pair(call.pointerIn(call.address(argument)), typeArgumentOf(type)->getPointeeType());
}

Meaning moveIterator(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<uint64_t> stride =
      call.unit.sizeOf(typeArgumentOf(call.objectType())->getPointeeType());
  const bool isStep = call.name == "operator++" || call.name == "operator--";
  if (!stride)
    return std::nullopt;
  const NodeId iterator = call.object();
  const NodeId before = call.keep(call.pointerIn(iterator));
  const NodeId after =
      nodes.offset(before, isStep ? nodes.constant(1) : call.argument(0),
                   static_cast<int64_t>(*stride) * (call.name.contains('-') ? -1 : 1));
  if (!isStep && !call.name.ends_with("="))
    return call.yield(after);
  call.steps.push_back(nodes.store(iterator, after));
  return call.site.destination ? call.yield(before) : iterator;
}

Meaning compareIterators(LibraryCall &call) {
  const auto first = positionAt(call, 0);
  const auto second = positionAt(call, 1);
  if (!first || !second)
    return std::nullopt;
  const NodeId isSame = call.nodes.binary(Operator::Equal, first->first, second->first);
  return call.name == "operator==" ? isSame : call.nodes.negation(isSame);
}

Meaning accumulate(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  FunctionLowering &lowering = call.lowering;
  const auto first = positionAt(call, 0);
  const auto last = positionAt(call, 1);
  if (!first || !last || !call.type.isInteger() || !call.unit.sizeOf(first->second))
    return std::nullopt;
  const clang::QualType result = call.site.expression->getType();
  const NodeId end = call.keep(last->first);
  const NodeId total = lowering.temporary(result, call.steps);
  const NodeId cursor = lowering.temporary(call.unit.context().VoidPtrTy, call.steps);
  const NodeId initial = call.argument(2);
  llvm::append_values(call.steps, nodes.store(cursor, first->first), nodes.store(total, initial));
  const NodeId sofar = nodes.load(call.type, total);
  const NodeId element = call.pointerIn(cursor);
  NodeId next = 0;
  if (call.count() > 3) {
    const clang::SourceLocation place = call.site.expression->getExprLoc();
    const clang::Expr *called =
        call[3].getType()->isRecordType()
            ? call.unit.synthesis.call(
                  *lowering.standIn(call.address(3), call[3].getType(), clang::VK_LValue, place),
                  {lowering.standIn(total, result, clang::VK_LValue, place),
                   lowering.standIn(element, first->second, clang::VK_LValue, place)},
                  result, place)
            : nullptr;
    if (called == nullptr)
      return std::nullopt;
    next = lowering.value(*called);
  } else if (first->second->isIntegerType()) {
    next = nodes.binary(Operator::Add, sofar,
                        nodes.load(call.unit.scalarType(first->second), element));
  } else {
    return std::nullopt;
  }
  const NodeId step =
      nodes.offset(element, nodes.constant(1),
                   static_cast<int64_t>(call.unit.sizeOf(first->second).value_or(1)));
  return nodes.sequence({nodes.make(Op::Loop, kVoid,
                                    {nodes.negation(nodes.binary(Operator::Equal, element, end)),
                                     nodes.store(total, next), nodes.store(cursor, step)},
                                    0, call.here()),
                         sofar});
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
      {kIterator, "operator++, operator--", 0, moveIterator},
      {kIterator, "operator+, operator-, operator+=, operator-=", 1, moveIterator},
      {"__gnu_cxx", "operator==, operator!=", 2, compareIterators},
      {"std", "accumulate, reduce", 3, accumulate},
  };
  return kRows;
}

} // namespace indexlint::lower
