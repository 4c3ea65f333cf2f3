#include "checks/model/symbolic/RewriteLaunch.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

struct Parts {
  void operator()(auto &...parts) const { (one(parts), ...); }

  void one(Expr &value) const { value = rewriter(value); }
  void one(Dim3 &extents) const { one(extents.axes); }
  void one(llvm::MutableArrayRef<Expr> values) const {
    for (Expr &value : values)
      one(value);
  }
  template <typename Part> void one(std::optional<Part> &part) const {
    if (part)
      one(*part);
  }
  void one(std::map<uint64_t, Scalar> &contents) const {
    for (Scalar &scalar : llvm::make_second_range(contents))
      one(scalar.value);
  }

  Rewriter &rewriter;
};

} // namespace

void rewriteLaunch(Launch &launch, Rewriter &rewriter) {
  const Parts rewrite{rewriter};
  rewrite(launch.grid, launch.block, launch.cluster, launch.dynamicSharedBytes,
          launch.optedInSharedBytes);
  for (Argument &argument : launch.arguments)
    rewrite(argument.contents);
  for (Buffer &buffer : llvm::make_second_range(launch.buffers))
    rewrite(buffer.bytes, buffer.exists, buffer.shape, buffer.furtherAxes, buffer.contents);
  for (Access &access : llvm::concat<Access>(launch.accesses, launch.surfaceWrites)) {
    rewrite(access.offset, access.path, access.phase.counts, access.stored);
    for (Subobject &subobject : access.subobjects)
      rewrite(subobject.position, subobject.extent);
    if (access.carving)
      rewrite(access.carving->begin, access.carving->parent);
  }
  for (Barrier &barrier : launch.barriers)
    rewrite(barrier.path, barrier.phase.counts, barrier.branches);
  for (WarpCall &call : launch.warpCalls)
    rewrite(call.mask, call.lane, call.width, call.path, call.phase.counts);
  for (BlindSpot &spot : launch.blindSpots)
    rewrite(spot.path);
  for (InvalidUse &use : launch.invalidUses)
    rewrite(use.path);
}

} // namespace indexlint
