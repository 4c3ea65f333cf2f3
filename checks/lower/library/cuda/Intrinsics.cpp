#include "checks/lower/library/Row.h"
#include "checks/lower/library/cuda/Lanes.h"
#include "checks/model/program/DeviceLimits.h"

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

template <Scope Reach> Meaning synchronise(LibraryCall &call) {
  const Steps operands = scalarArguments(call);
  const bool isWhole = Reach == Scope::Block || namesWholeWarp(call);
  call.steps.push_back(
      call.nodes.barrier(Reach, call.here().range, isWhole ? Meeting::Whole : Meeting::Partial));
  return call.yieldUnknown(Opacity::Exchanged, operands);
}

Meaning maskedExchange(LibraryCall &call) { return exchange(call, namesWholeWarp(call)); }

/// The same lanes, but with the mask elsewhere or left out.
Meaning wholeExchange(LibraryCall &call) { return exchange(call, true); }

Meaning atomic(LibraryCall &call) {
  const std::optional<uint64_t> bytes = call[0].getType()->isPointerType()
                                            ? call.unit.sizeOf(call[0].getType()->getPointeeType())
                                            : std::nullopt;
  if (!bytes)
    return std::nullopt;
  Steps operands;
  for (size_t position = 0; position < call.count(); ++position) {
    operands.push_back(call.argument(position));
    // The generic forms hand the old value back through a pointer.
    if (position > 0 && call.name.starts_with("__nv") && call[position].getType()->isPointerType())
      call.steps.push_back(call.nodes.fill(operands.back(), bytes, Filling::Opaque));
  }
  const NodeId update = call.nodes.make(Op::Atomic, call.type, operands,
                                        static_cast<int64_t>(*bytes), call.target(0));
  return call.site.destination ? call.nodes.sequence({update, call.yieldUnknown()}) : update;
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
  call.steps.push_back(call.nodes.barrier(Scope::Warp, call.here().range,
                                          isWholeWarp ? Meeting::Exchange : Meeting::Partial));
  // After a shift up or down, only some lanes hold what the others were after.
  const bool isShift =
      call.name.contains_insensitive("_down") || call.name.contains_insensitive("_up");
  return call.yieldUnknown(isShift ? Opacity::Unmodelled : Opacity::Exchanged, operands);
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
      {"", "__syncthreads...", 0, synchronise<Scope::Block>},
      {"", "__syncwarp", 0, synchronise<Scope::Warp>},
      {"", "__shfl..., __reduce_..., __match_..., __ballot_sync, __any_sync, __all_sync", 1,
       maskedExchange},
      {"", "WARP_SHFL..., WARP_BALLOT", 1, wholeExchange},
      {"", "WARP_SYNC", 0, synchronise<Scope::Warp>},
      {"", "__trap, __assert_fail, __assertfail", "abort()"},
      {"", "__builtin_assume, __assume", "require($0)"},
      {"",
       "__builtin_expect, __builtin_assume_aligned, __cvta_generic_to_..., __cvta_..._to_generic",
       "return $0"},
      {"",
       "__threadfence..., __nv_atomic_thread_fence, __nanosleep, clock, clock64, __activemask, "
       "ACTIVE_MASK, "
       "cudaGridDependencySynchronize, "
       "cudaTriggerProgrammaticLaunchCompletion",
       ""},
      {"", "atomic..., __nv_atomic_..., gpuAtomic...", 1, atomic},
      {"at", "fastAtomicAdd, fastSpecializedAtomicAdd", "atomic($0[$1])"},
      {"", "__ldg, __ldca, __ldcg, __ldcs, __ldlu, __ldcv, doLdg", "return *$0"},
      {"", "__stwb, __stcg, __stcs, __stwt", 2, hintedStore},
      {"", "curand..., skipahead...", 1, advanceGenerator},
  };
  return kRows;
}

} // namespace indexlint::lower
