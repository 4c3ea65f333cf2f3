#include "checks/edits/ChangedShapes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::edits {
namespace {

/// Otherwise the room is the callers' to provide, or the index is the data's to keep within it.
bool isDecidable(const Launch &launch, const Access &access) {
  const Buffer &buffer = launch.bufferOf(access);
  return buffer.bytes && !buffer.isGiven && !access.offset.has(SymbolKind::Opaque);
}

bool isInBounds(EditedLaunch &edited, const Access &access) {
  return edited.isNever(edited.after(edited.isOutOfBounds(access)), edited.after(access.path));
}

} // namespace

bool toleratesMoreBlocks(EditedLaunch &edited, unsigned axis) {
  const Launch &launch = edited.launch;
  Dependents onGrid([&](Expr node) { return node.is(ExprKind::GridDim) && node.index() == axis; });
  const Traits block = Traits::blockIdx(axis);
  return launch.seesAllAccesses() && !onGrid.containsAny(edited.allValues()) &&
         llvm::all_of(launch.accesses, [&](const Access &access) {
           const Buffer &buffer = launch.bufferOf(access);
           if (buffer.space == MemorySpace::Shared || buffer.space == MemorySpace::Local)
             return true;
           const bool isGuarded = traitsOf(edited.after(access.path)).hasAny(block);
           if (!access.offset.influences().hasAny(block))
             return isGuarded || access.kind == AccessKind::Read;
           return isDecidable(launch, access) ? isInBounds(edited, access) : isGuarded;
         });
}

bool toleratesSwap(EditedLaunch &edited) {
  const Launch &launch = edited.launch;
  if (edited.isNever(launch.grid.volume() <=
                     launch.kernel->maxThreads.value_or(kMaxThreadsPerBlock)))
    // The driver refused it, so all that it does now is new.
    return llvm::all_of(launch.accesses, [&](const Access &access) {
      return !isDecidable(launch, access) || isInBounds(edited, access);
    });
  // A thread's place among all threads, and their number, are the same either way.
  const auto isSymmetric = [&](Expr node) {
    return node.type().isInteger() && llvm::any_of(llvm::seq(kAxes), [&](unsigned axis) {
             return edited.prover.areEqual(node, launch.blockIdx[axis] * launch.block[axis] +
                                                     launch.threadIdx[axis]) ||
                    (node.is(Operator::Multiply) &&
                     edited.prover.areEqual(node, launch.grid[axis] * launch.block[axis]));
           });
  };
  // A constant in the place of `blockDim` would look the same.
  Dependents onBlockDim([](Expr node) { return node.is(ExprKind::BlockDim); });
  Dependents onShape(
      [](Expr node) {
        return node.is(SymbolKind::ThreadIdx) || node.is(SymbolKind::BlockIdx) ||
               node.is(ExprKind::BlockDim) || node.is(ExprKind::GridDim);
      },
      [&](Expr node) { return !onBlockDim.contains(node) || !isSymmetric(node); });
  return launch.seesAllAccesses() && !launch.lastSync &&
         llvm::none_of(llvm::make_second_range(launch.buffers),
                       [](const Buffer &buffer) { return buffer.space == MemorySpace::Shared; }) &&
         !onShape.containsAny(edited.allValues());
}

} // namespace indexlint::edits
