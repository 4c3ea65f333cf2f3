#include "checks/analyses/launch/SwapSigns.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// On how many axes `counts` is an extent divided by `sizes`.
unsigned axesDividedBy(Inspection &inspection, const Dim3 &counts, const Dim3 &sizes) {
  unsigned matches = 0;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const auto isBySize = [&](const Rounding &rounding) {
      return inspection.prover.areEqual(rounding.perBlock, sizes[axis]);
    };
    if (!sizes[axis].isConstant(1) &&
        llvm::any_of(roundingsOf(counts[axis], inspection.prover.normalForm()), isBySize))
      ++matches;
  }
  return matches;
}

/// Whether the kernel is written for blocks of the size that the grid has.
bool kernelExpectsGridAsBlock(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::NormalForm &form = inspection.prover.normalForm();
  const Expr threads = launch.grid.volume();
  if (inspection.prover.areEqual(threads, launch.block.volume()) ||
      threads.range().hi < kWarpSize || threads.range().lo > kMaxThreadsPerBlock)
    return false;
  if (launch.kernel->maxThreads && threads.isConstant(*launch.kernel->maxThreads))
    return true;
  const prover::Polynomial thread = form.polynomial(launch.threadIdx[0]);
  const prover::Polynomial block = form.polynomial(launch.blockIdx[0]);
  return !thread.isZero() && !block.isZero() &&
         llvm::any_of(launch.accesses, [&](const Access &access) {
           const Buffer &buffer = launch.bufferOf(access);
           const prover::Polynomial &offset = form.polynomial(access.offset);
           const prover::Polynomial span =
               offset.dividedBy(thread).quotient * form.polynomial(threads);
           if (span.isZero() || access.offset.has(SymbolKind::Counter))
             return false;
           return buffer.space == MemorySpace::Shared && buffer.bytes
                      ? form.polynomial(*buffer.bytes) == span
                      : offset.dividedBy(block).quotient == span;
         });
}

/// Whether an index leaves blockIdx room for as many values as the block has threads.
bool kernelExpectsBlockAsGrid(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::NormalForm &form = inspection.prover.normalForm();
  const prover::Polynomial blocks = form.polynomial(launch.block.volume());
  return !blocks.isConstant() && llvm::any_of(launch.accesses, [&](const Access &access) {
    bool isFound = false;
    // The position as the source spells it, before any conversion wraps it.
    walk(access.offset, [&](Expr node) {
      if (!node.has(Traits::blockIdx(0)))
        return false;
      const prover::Polynomial &index = form.polynomial(node);
      for (const prover::AtomId id : index.atoms()) {
        const prover::Polynomial span =
            index.dividedBy(form.polynomial(launch.blockIdx[0])).quotient * blocks;
        isFound |= form.atom(id).isVarying && !span.isZero() &&
                   index.dividedBy(prover::Polynomial::atom(id)).quotient == span;
      }
      return !isFound;
    });
    return isFound;
  });
}

/// Whether the second argument counts pieces of the very size that the kernel gives each block.
bool blockCountsTiles(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::NormalForm &form = inspection.prover.normalForm();
  const Expr threads = launch.grid.volume();
  if (!threads.isConstant() || threads.value() % kWarpSize != 0 ||
      threads.value() > kMaxThreadsPerBlock || launch.block[0].isConstant())
    return false;
  return llvm::any_of(roundingsOf(launch.block[0], form), [&](const Rounding &rounding) {
    return rounding.perBlock.isConstant() && rounding.perBlock.value() >= threads.value() &&
           llvm::any_of(launch.accesses, [&](const Access &access) {
             return access.kind == AccessKind::Write &&
                    form.polynomial(access.offset)
                            .dividedBy(form.polynomial(launch.blockIdx[0]))
                            .quotient == form.polynomial(rounding.perBlock * access.width);
           });
  });
}

bool namesDisagree(Inspection &inspection) {
  return roleOf(inspection.launch.grid) == Role::Block &&
         roleOf(inspection.launch.block) == Role::Grid;
}

bool gridStandsAfterFixedBlock(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  const Expr threads = launch.grid.volume();
  return roleOf(launch.block) == Role::Grid && roleOf(launch.grid) != Role::Grid &&
         !launch.block.volume().isConstant() && threads.isConstant() &&
         threads.value() % kWarpSize == 0 && threads.value() <= kMaxThreadsPerBlock;
}

/// `<<<blocks, n / blocks>>>` is a way to split work too, and its names say so.
bool namesAgree(const Launch &launch) {
  const Role first = roleOf(launch.grid);
  const Role second = roleOf(launch.block);
  return first != Role::Block && second != Role::Grid &&
         (first == Role::Grid || second == Role::Block);
}

/// `<<<rows, total / rows>>>` is a block to a row; only a count of blocks is rounded up.
bool gridLooksLikeBlock(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  const Expr threads = launch.grid.volume();
  if (roleOf(launch.grid) == Role::Block || roleOf(launch.block) == Role::Grid)
    return true;
  if (threads.range().lo > kMaxThreadsPerBlock)
    return false;
  return threads.isConstant()
             ? threads.value() % kWarpSize == 0
             : llvm::any_of(roundingsOf(launch.block[0], inspection.prover.normalForm()),
                            std::mem_fn(&Rounding::roundsUp));
}

template <unsigned Axes> bool blockIsDividedByGrid(Inspection &inspection) {
  return axesDividedBy(inspection, inspection.launch.block, inspection.launch.grid) >= Axes &&
         gridLooksLikeBlock(inspection);
}

bool kernelExpectsBothSwapped(Inspection &inspection) {
  return kernelExpectsGridAsBlock(inspection) && kernelExpectsBlockAsGrid(inspection);
}

struct Row {
  bool (*holds)(Inspection &);
  llvm::StringRef evidence;
  SwapProof needs;
  SwapProof needsIfNamesAgree;
};

using enum SwapProof;
constexpr llvm::StringRef kDivided = "the second argument is a size divided by the first";
constexpr llvm::StringRef kDemanded =
    "the kernel is written for blocks of the size that stands first";
constexpr Row kSigns[] = {
    {blockIsDividedByGrid<2>, kDivided, Nothing, AnyFault},
    {blockIsDividedByGrid<1>, kDivided, Nothing, Impossible},
    {namesDisagree, "the first argument is named as a block, the second as a grid", Nothing,
     Nothing},
    {gridStandsAfterFixedBlock, "the first argument has a block's size, the second a grid's name",
     AnyFault, Impossible},
    {blockCountsTiles, "the second argument counts the pieces that the kernel gives to its blocks",
     Nothing, Impossible},
    {kernelExpectsBothSwapped, kDemanded, Nothing, CuredOverrun},
    {kernelExpectsGridAsBlock, kDemanded, AnyFault, CuredOverrun}};

} // namespace

SwapSign signOfSwap(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  SwapSign strongest;
  if (axesDividedBy(inspection, launch.grid, launch.block) > 0 ||
      inspection.prover.areEqual(launch.grid.volume(), launch.block.volume()))
    return strongest;
  for (const Row &row : kSigns)
    if (const SwapProof needs = namesAgree(launch) ? row.needsIfNamesAgree : row.needs;
        needs < strongest.needs && row.holds(inspection))
      strongest = {row.evidence, needs};
  return strongest;
}

} // namespace indexlint::analyses
