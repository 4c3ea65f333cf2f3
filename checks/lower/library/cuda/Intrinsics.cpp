#include "checks/lower/library/Row.h"
#include "checks/lower/library/cuda/Lanes.h"
#include "checks/model/program/Target.h"

#include "llvm/ADT/StringSwitch.h"

namespace indexlint::lower {
namespace {

Steps scalarArguments(LibraryCall &call) {
  Steps values;
  for (size_t position = 0; position < call.count(); ++position)
    if (const NodeId value = call.argument(position); !call.nodes.typeOf(value).isPointer())
      values.push_back(value);
  return values;
}

template <Builtin Which> Meaning coordinate(LibraryCall &call) {
  if (call.site.destination)
    return yieldTriple(call, [&](unsigned axis) { return call.nodes.builtin(Which, axis); });
  return call.nodes.builtin(Which, call.name.back() - 'x');
}

bool namesWholeWarp(LibraryCall &call) {
  clang::Expr::EvalResult mask;
  return call.count() == 0 ||
         (call[0].EvaluateAsInt(mask, call.unit.context()) && mask.Val.getInt().isAllOnes());
}

Meaning synchroniseBlock(LibraryCall &call) {
  const Steps operands = scalarArguments(call);
  call.steps.push_back(call.nodes.barrier(Scope::Block, call.here().range));
  return call.yieldUnknown(Opacity::Exchanged, operands);
}

NodeId argumentOr(LibraryCall &call, size_t position, int64_t otherwise, ScalarType type) {
  return position < call.count() && call[position].getType()->isIntegralOrEnumerationType()
             ? call.argument(position, type)
             : call.nodes.constant(otherwise, type);
}

WarpOp warpOpOf(llvm::StringRef name) {
  if (!name.contains_insensitive("shfl"))
    return WarpOp::Meet;
  if (name.contains_insensitive("_xor"))
    return WarpOp::Butterfly;
  if (name.contains_insensitive("_up"))
    return WarpOp::Up;
  return name.contains_insensitive("_down") ? WarpOp::Down : WarpOp::Index;
}

Vote voteOf(llvm::StringRef name) {
  return llvm::StringSwitch<Vote>(name)
      .Cases({"__ballot_sync", "WARP_BALLOT"}, Vote::Ballot)
      .Case("__any_sync", Vote::Any)
      .Case("__all_sync", Vote::All)
      .Default(Vote::Other);
}

/// The value is the argument at `first`, and a shuffle's lane and width follow it.
NodeId meetLanes(LibraryCall &call, NodeId mask, size_t first) {
  NodeBuilder &nodes = call.nodes;
  const WarpOp op = warpOpOf(call.name);
  const bool hasValue =
      first < call.count() && !call.unit.scalarType(call[first].getType()).isVoid();
  const NodeId met =
      nodes.detailed(op, nodes.make(Op::Warp, call.type,
                                    {mask, hasValue ? call.argument(first) : nodes.constant(0),
                                     argumentOr(call, first + 1, 0, kUInt32),
                                     argumentOr(call, first + 2, kWarpSize, kUInt32)},
                                    static_cast<int64_t>(voteOf(call.name)), call.here()));
  return call.site.destination
             ? nodes.sequence({met, call.yieldUnknown(opacityOf(op), scalarArguments(call))})
             : met;
}

Meaning synchroniseWarp(LibraryCall &call) {
  call.steps.push_back(
      call.nodes.barrier(Scope::Warp, call.here().range,
                         namesWholeWarp(call) ? BarrierKind::Whole : BarrierKind::Partial));
  return meetLanes(call, argumentOr(call, 0, -1, kUInt32), 1);
}

Meaning maskedExchange(LibraryCall &call) {
  const NodeId met = meetLanes(call, call.argument(0, kUInt32), 1);
  if (call.name == "__match_all_sync" && call.count() > 2)
    call.steps.push_back(call.nodes.fill(call.argument(2), kInt32.bytes(), Filling::Opaque));
  call.steps.push_back(
      call.nodes.barrier(Scope::Warp, call.here().range,
                         namesWholeWarp(call) ? BarrierKind::Exchange : BarrierKind::Partial));
  return met;
}

/// PyTorch's wrappers take the mask last.
Meaning wrappedExchange(LibraryCall &call) {
  const NodeId met =
      meetLanes(call, argumentOr(call, call.name == "WARP_BALLOT" ? 1 : 3, -1, kUInt32), 0);
  call.steps.push_back(call.nodes.barrier(Scope::Warp, call.here().range, BarrierKind::Exchange));
  return met;
}

/// From before there were masks.
Meaning unmaskedExchange(LibraryCall &call) { return exchange(call, false); }

Meaning convertShared(LibraryCall &call) {
  return call.nodes.windowCast(call.type, call.argument(0));
}

Meaning hintedStore(LibraryCall &call) {
  const clang::QualType element = call[0].getType()->getPointeeType();
  if (!call.unit.sizeOf(element))
    return std::nullopt;
  const NodeId address = call.argument(0);
  const NodeId stored = call.argument(1);
  return call.unit.isAggregate(element)
             ? call.lowering.copy(address, stored, element, call.target(0))
             : call.nodes.store(address, stored, call.target(0));
}

/// The coordinates become one number, in which each has more room than any surface gives it.
Meaning writeSurface(LibraryCall &call) {
  constexpr int64_t kRoom = int64_t{1} << 20;
  NodeBuilder &nodes = call.nodes;
  NodeId place = nodes.constant(0);
  for (size_t position = call.count(); position-- > 2;)
    if (!call[position].IgnoreImpCasts()->getType()->isEnumeralType())
      place = nodes.binary(Operator::Add,
                           nodes.binary(Operator::Multiply, place, nodes.constant(kRoom)),
                           call.argument(position, kInt64));
  Steps operands{place};
  if (const NodeId value = call.argument(0); call.unit.isAggregate(call[0].getType()))
    for (const Layout::Leaf &leaf : call.unit.layoutOf(call[0].getType()).leaves)
      operands.push_back(nodes.load(leaf.type, nodes.field(value, leaf.offset)));
  else
    operands.push_back(value);
  return nodes.detailed(UnseenCode::Surface,
                        nodes.make(Op::Unseen, kVoid, operands, 0,
                                   {call.here().range, call.lowering.spell(call[1]).text}));
}

/// The generator's state is the last argument of some functions, and the first of the others.
Meaning advanceGenerator(LibraryCall &call) {
  for (const size_t position : {size_t{0}, call.count() - 1}) {
    const clang::QualType state = call[position].getType()->getPointeeType();
    if (state.isNull() || !classNameOf(state).starts_with("curandState") ||
        classNameOf(state).contains("Mtgp"))
      continue;
    const NodeId address = call.argument(position);
    if (call.name != "curand_init")
      call.steps.push_back(touch(call.lowering, address, state, false, call.target(position)));
    call.steps.push_back(touch(call.lowering, address, state, true, call.target(position)));
    return call.yieldUnknown();
  }
  return std::nullopt;
}

} // namespace

NodeId exchange(LibraryCall &call, bool isWholeWarp) {
  const Steps operands = scalarArguments(call);
  call.steps.push_back(call.nodes.barrier(
      Scope::Warp, call.here().range, isWholeWarp ? BarrierKind::Exchange : BarrierKind::Partial));
  return call.yieldUnknown(opacityOf(warpOpOf(call.name)), operands);
}

NodeId yieldTriple(LibraryCall &call, llvm::function_ref<NodeId(unsigned)> along) {
  for (unsigned axis = 0; call.site.destination && axis < kAxes; ++axis)
    call.steps.push_back(call.nodes.store(
        call.nodes.field(*call.site.destination, uint64_t{axis} * kUInt32.bytes()), along(axis)));
  return call.nodes.nothing();
}

Rows intrinsicRows() {
  static constexpr Row kRows[] = {
      {"__cuda_builtin_threadIdx_t", "...", 0, coordinate<Builtin::ThreadIdx>},
      {"__cuda_builtin_blockIdx_t", "...", 0, coordinate<Builtin::BlockIdx>},
      {"__cuda_builtin_blockDim_t", "...", 0, coordinate<Builtin::BlockDim>},
      {"__cuda_builtin_gridDim_t", "...", 0, coordinate<Builtin::GridDim>},
      {"", "__syncthreads...", 0, synchroniseBlock},
      {"", "__syncwarp, WARP_SYNC", 0, synchroniseWarp},
      {"", "__shfl..._sync, __reduce_..., __match_..., __ballot_sync, __any_sync, __all_sync", 1,
       maskedExchange},
      {"", "__shfl...", 1, unmaskedExchange},
      {"", "WARP_SHFL..., WARP_BALLOT", 1, wrappedExchange},

      {"", "__trap, __assert_fail, __assertfail", "abort()"},
      {"", "__builtin_assume, __assume", "require($0)"},
      {"", "__cvta_generic_to_shared, __cvta_shared_to_generic, __nvvm_get_smem_pointer", 1,
       convertShared},
      {"",
       "__builtin_expect, __builtin_assume_aligned, __cvta_generic_to_..., __cvta_..._to_generic",
       "return $0"},
      {"", "__nanosleep, clock, clock64, __activemask, ACTIVE_MASK", ""},
      {"", "__ldg, __ldca, __ldcg, __ldcs, __ldlu, __ldcv, doLdg", "return *$0"},
      {"", "__stwb, __stcg, __stcs, __stwt", 2, hintedStore},
      {"", "surf...write", 3, writeSurface},
      {"", "curand..., skipahead...", 1, advanceGenerator},
  };
  return kRows;
}

} // namespace indexlint::lower
