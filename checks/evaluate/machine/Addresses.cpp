#include "checks/evaluate/machine/Memory.h"

namespace indexlint::evaluate {
namespace {

/// What cudaMalloc guarantees.
constexpr Int kAllocationAlignment = 256;
constexpr Int kTypicalAddress = powerOfTwo(40);
constexpr unsigned kDeepestAddress = 24;

} // namespace

Expr Memory::numberOf(const Store &store, Expr pointer, ScalarType type) {
  markEscaped(store, pointer);
  if (!pointer.is(ExprKind::Address) || !type.isInteger() || type.bits < kInt32.bits)
    return values.opaque(type, Opacity::Unmodelled, {pointer});
  Object &object = objects[pointer.index()];
  if (!object.number) {
    // The same for all threads and rounds, unless the object itself is not.
    Symbol base{.name = {},
                .range = {},
                .isPerThread = object.isIndirect,
                .loopDepth = object.initial->regions[0].loopDepth};
    // A witness takes it to be aligned, so that it passes the tests of that.
    if (!object.isIndirect)
      base.kind = SymbolKind::Device;
    object.number = pool.symbol(base, kUInt64, pool.constant(kTypicalAddress, kUInt64));
    numberedObjects[*object.number] = pointer.index();
  }
  return pool.cast(type, pool.binary(Operator::Add, kUInt64, *object.number,
                                     pool.cast(kUInt64, pointer.operand(0))));
}

std::optional<std::pair<ObjectId, Expr>> Memory::splitAddress(Expr number, unsigned depth) {
  if (!number.has(Traits::of(SymbolKind::Opaque) | Traits::of(SymbolKind::Device)) ||
      !number.type().isInteger() || number.type().bits < kInt32.bits || depth > kDeepestAddress)
    return std::nullopt;
  if (const auto known = numberedObjects.find(number); known != numberedObjects.end())
    return std::pair(known->second, pool.constant(0));
  if (number.is(ExprKind::Named) || number.is(ExprKind::Cast))
    return splitAddress(number.operand(0), depth + 1);
  if (!number.is(Operator::Add) && !number.is(Operator::Subtract) && !number.is(Operator::BitAnd))
    return std::nullopt;
  const auto left = splitAddress(number.operand(0), depth + 1);
  const auto right = splitAddress(number.operand(1), depth + 1);
  if (left.has_value() == right.has_value() || (right && number.is(Operator::Subtract)))
    return std::nullopt;
  const auto [object, offset] = left ? *left : *right;
  Expr other = number.operand(left ? 1 : 0);
  // An unsigned number that is added may stand for a step backwards.
  if (other.is(ExprKind::Cast) && other.operand(0).type() == kExact)
    other = other.operand(0);
  else
    other = pool.cast({ScalarType::Kind::Signed, number.type().bits}, other);
  if (!number.is(Operator::BitAnd))
    return std::pair(object, number.is(Operator::Add) ? offset + other : offset - other);
  if (!objects[object].freedFlag || !other.isConstant() || !isPowerOfTwo(-other.value()) ||
      -other.value() > kAllocationAlignment)
    return std::nullopt;
  const Expr unit = pool.constant(-other.value());
  return std::pair(object, pool.binary(Operator::FloorDivide, kExact, offset, unit) * unit);
}

Expr Memory::lowBitsOf(Expr number, Int modulus) {
  const auto parts =
      isPowerOfTwo(modulus) && modulus <= kAllocationAlignment && !numberedObjects.empty()
          ? splitAddress(number)
          : std::nullopt;
  return parts && objects[parts->first].freedFlag && !objects[parts->first].isIndirect
             ? pool.cast(number.type(), parts->second)
             : number;
}

Expr Memory::pointerFrom(Expr number) {
  if (number.type().isInteger() && number.isFalse())
    return pool.null();
  const auto parts = splitAddress(number);
  return parts ? pool.address(parts->first, parts->second) : unknownPointer(Filling::Opaque);
}

} // namespace indexlint::evaluate
