#pragma once

#include "checks/model/program/Program.h"
#include "checks/model/symbolic/Symbol.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <string>
#include <utility>

namespace indexlint::lower {

/// A piece of source as a note shows it.
struct Spelled {
  SourceRange range;
  std::string text;
};

/// Appends nodes to a function. A node may be the operand of several others, and is then evaluated
/// once for each; `keep` is for values that must be evaluated once only.
class NodeBuilder {
public:
  explicit NodeBuilder(Function &function) : function(function) {}

  Node &operator[](NodeId id) { return function.nodes[id]; }
  ScalarType typeOf(NodeId id) const { return function.nodes[id].type; }

  NodeId make(Op op, ScalarType type, llvm::ArrayRef<NodeId> operands = {}, int64_t value = 0,
              Spelled source = {}) {
    function.nodes.push_back({op,
                              0,
                              type,
                              value,
                              source.range,
                              std::move(source.text),
                              {operands.begin(), operands.end()}});
    return static_cast<NodeId>(function.nodes.size() - 1);
  }
  template <typename Detail> NodeId detailed(Detail detail, NodeId id) {
    function.nodes[id].detail = static_cast<uint8_t>(detail);
    return id;
  }

  NodeId count() const { return static_cast<NodeId>(function.nodes.size()); }

  NodeId nothing() { return make(Op::Sequence, kVoid); }
  NodeId sequence(llvm::ArrayRef<NodeId> steps) {
    return make(Op::Sequence, steps.empty() ? kVoid : typeOf(steps.back()), steps);
  }
  NodeId constant(int64_t value, ScalarType type = kInt64) {
    return type.isFloat() ? real(static_cast<double>(value), type)
                          : make(Op::Constant, type, {}, value);
  }
  NodeId real(double value, ScalarType type) {
    return make(Op::Constant, type, {}, std::bit_cast<int64_t>(value));
  }
  NodeId unknown(ScalarType type, Opacity opacity = Opacity::Unmodelled,
                 llvm::ArrayRef<NodeId> operands = {}, std::string name = {}) {
    return detailed(opacity, make(Op::Unknown, type, operands, 0, {{}, std::move(name)}));
  }
  NodeId binary(Operator op, ScalarType type, NodeId a, NodeId b, SourceRange range = {}) {
    return detailed(op, make(Op::Binary, type, {a, b}, 0, {range, {}}));
  }
  /// An operation in the type of its first operand.
  NodeId binary(Operator op, NodeId a, NodeId b) {
    return binary(op, isComparison(op) ? kBool : typeOf(a), a, cast(typeOf(a), b));
  }
  NodeId negation(NodeId condition) { return make(Op::Not, kBool, {condition}); }
  NodeId cast(ScalarType type, NodeId value, SourceRange range = {}) {
    return typeOf(value) == type ? value : make(Op::Cast, type, {value}, 0, {range, {}});
  }
  NodeId builtin(Builtin which, unsigned axis) {
    return detailed(which, make(Op::Builtin, kUInt32, {}, axis));
  }
  /// The number of a thread in its block, or of a block in its grid.
  NodeId flattened(Builtin position, Builtin extent) {
    NodeId rank = cast(kUInt64, builtin(position, 2));
    for (const unsigned axis : {1U, 0U})
      rank = binary(Operator::Add, binary(Operator::Multiply, rank, builtin(extent, axis)),
                    builtin(position, axis));
    return rank;
  }
  NodeId when(NodeId condition, NodeId step) {
    return make(Op::If, kVoid, {cast(kBool, condition), step, nothing()});
  }
  /// The address of a new `dim3`.
  NodeId extents(const std::array<NodeId, 3> &sides, Spelled source) {
    const uint32_t held = addLocal({"", {}, sides.size() * kUInt32.bytes()});
    llvm::SmallVector<NodeId> steps{declare(held)};
    for (const auto [axis, side] : llvm::enumerate(sides))
      steps.push_back(store(field(local(held), axis * kUInt32.bytes()), cast(kUInt32, side)));
    steps.push_back(local(held));
    return make(Op::Sequence, kPointer, steps, 0, std::move(source));
  }
  NodeId barrier(Scope scope, SourceRange range, BarrierKind meeting = BarrierKind::Whole) {
    return detailed(scope,
                    make(Op::Barrier, kVoid, {}, static_cast<int64_t>(meeting), {range, {}}));
  }
  NodeId withStrength(Strength strength, NodeId id) {
    function.nodes[id].strength = strength;
    return id;
  }
  NodeId fence(Strength strength, SourceRange range) {
    return withStrength(strength, make(Op::Fence, kVoid, {}, 0, {range, {}}));
  }
  /// `scope` holds all that a wait may be for.
  NodeId gate(GateOp op, llvm::ArrayRef<NodeId> operands, SourceRange range,
              Scope scope = Scope::Block) {
    return withStrength({scope}, detailed(op, make(Op::Gate, op == GateOp::Arrive ? kUInt64 : kVoid,
                                                   operands, 0, {range, {}})));
  }
  NodeId atomic(AtomicOp op, Strength strength, ScalarType type, llvm::ArrayRef<NodeId> operands,
                Spelled source) {
    return withStrength(
        strength, detailed((op == AtomicOp::Exchange ? kOverwrites : 0U) | static_cast<unsigned>(op)
                                                                               << kAtomicFlagBits,
                           make(Op::Atomic, type, operands, type.bytes(), std::move(source))));
  }
  NodeId asynchronousCopy(NodeId to, NodeId from, NodeId bytes, SourceRange range) {
    return detailed(true, make(Op::CopyBytes, kVoid, {to, from, bytes}, 0, {range, {}}));
  }
  /// Between a pointer and its address within shared memory.
  NodeId windowCast(ScalarType type, NodeId value) {
    return typeOf(value).isPointer() == type.isPointer() ? cast(type, value)
                                                         : detailed(true, cast(type, value));
  }
  NodeId assume(NodeId condition) {
    return make(Op::If, kVoid, {cast(kBool, condition), nothing(), make(Op::Abort, kVoid)});
  }

  NodeId offset(NodeId pointer, NodeId index, int64_t scale) {
    return make(Op::Offset, kPointer, {pointer, index}, scale);
  }
  NodeId field(NodeId pointer, uint64_t bytes) {
    return bytes == 0 ? pointer : offset(pointer, constant(static_cast<int64_t>(bytes)), 1);
  }
  NodeId load(ScalarType type, NodeId address, Spelled source = {}) {
    return make(Op::Load, type, {address}, 0, std::move(source));
  }
  NodeId store(NodeId address, NodeId value, Spelled source = {}) {
    return make(Op::Store, typeOf(value), {address, value}, 0, std::move(source));
  }
  NodeId fill(NodeId address, std::optional<uint64_t> bytes, Filling filling) {
    const NodeId count = bytes ? constant(static_cast<int64_t>(*bytes)) : unknown(kInt64);
    return detailed(filling, make(Op::Fill, kVoid, {address, count}));
  }
  /// What a memset leaves. `unit` is the width of the value that it repeats.
  NodeId setBytes(std::array<NodeId, 2> area, NodeId value, int64_t unit,
                  const Spelled &source = {}) {
    llvm::SmallVector<NodeId> operands(area.begin(), area.end());
    const NodeId zeros = detailed(Filling::Zero, make(Op::Fill, kVoid, operands, 0, source));
    if (unit == 1)
      operands.push_back(value);
    return make(Op::If, kVoid,
                {cast(kBool, value),
                 detailed(Filling::Opaque, make(Op::Fill, kVoid, operands, 0, source)), zeros});
  }
  NodeId allocate(MemorySpace space, NodeId bytes, Spelled source) {
    return detailed(space, make(Op::Allocate, kPointer, {bytes}, 0, std::move(source)));
  }

  NodeId allocateUnset(NodeId bytes, Spelled source, int64_t flags = 0) {
    return detailed(MemorySpace::Global,
                    make(Op::Allocate, kPointer, {bytes}, kStartsUnset | flags, std::move(source)));
  }
  NodeId transfer(NodeId address, NodeId bytes, bool isWrite, Spelled source) {
    return detailed(isWrite,
                    make(Op::Transfer, kVoid, {cast(kPointer, address), cast(kUInt64, bytes)}, 0,
                         std::move(source)));
  }

  uint32_t addLocal(Variable variable) {
    function.locals.push_back(std::move(variable));
    return static_cast<uint32_t>(function.locals.size() - 1);
  }
  NodeId declare(uint32_t local) { return make(Op::Declare, kPointer, {}, local); }
  NodeId local(uint32_t local) { return make(Op::Local, kPointer, {}, local); }

  /// Adds to `steps` what evaluates `value`, and returns a node that only repeats the result.
  NodeId keep(NodeId value, llvm::SmallVectorImpl<NodeId> &steps) {
    const Op op = function.nodes[value].op;
    if (op == Op::Local || op == Op::Global || op == Op::Constant || op == Op::Bound)
      return value;
    const uint32_t slot = function.registerCount++;
    steps.push_back(make(Op::Bind, typeOf(value), {value}, slot));
    return make(Op::Bound, typeOf(value), {}, slot);
  }
  /// The steps, and then `result`.
  NodeId after(llvm::SmallVectorImpl<NodeId> &steps, NodeId result) {
    if (steps.empty())
      return result;
    steps.push_back(result);
    return sequence(steps);
  }

private:
  Function &function;
};

using Steps = llvm::SmallVector<NodeId, 8>;

} // namespace indexlint::lower
