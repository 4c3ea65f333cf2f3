#include "checks/analyses/launch/Limits.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {
namespace {

void addExtentLimits(const Dim3 &extents, llvm::StringRef name, SourceRange range,
                     std::vector<analyses::Limit> &limits) {
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr asWritten = extents[axis].pool().cast(kInt32, extents[axis]);
    limits.push_back(
        {asWritten <= 0 && extents[axis].core() <= INT32_MAX, asWritten, range,
         text("{0}.{1} is {{0}, but every extent must be at least 1", name, kAxisNames[axis]),
         "round the division up, and skip the launch when there is nothing to do"});
  }
}

void addSharedLimit(const Launch &launch, std::vector<analyses::Limit> &limits) {
  const Expr dynamic = launch.dynamicSharedBytes;
  const Expr total = dynamic + launch.staticSharedBytes;
  if (!launch.optedInSharedBytes) {
    limits.push_back(
        {total > kDefaultSharedBytes && dynamic > 0, total, launch.range,
         text("{{0} bytes of shared memory exceed the default limit of {0}", kDefaultSharedBytes),
         "opt in with cudaFuncSetAttribute and "
         "cudaFuncAttributeMaxDynamicSharedMemorySize, or use less"});
    return;
  }
  limits.push_back(
      {total > launch.mostSharedBytes, total, launch.range,
       text("{{0} bytes of shared memory exceed the {0} that {1} grants", launch.mostSharedBytes,
            launch.mostSharedBytes == kMaxSharedBytes ? "any GPU"
                                                      : "the architecture that it is compiled for"),
       "work in tiles that fit"});
  limits.push_back({dynamic > *launch.optedInSharedBytes, dynamic, launch.range,
                    "{0} bytes of dynamic shared memory exceed what the kernel opted in to",
                    "pass the same size to cudaFuncSetAttribute"});
}

} // namespace

void checkInvalidLaunch(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  std::vector<analyses::Limit> limits;
  addExtentLimits(launch.grid, "grid", launch.gridRange, limits);
  addExtentLimits(launch.block, "block", launch.blockRange, limits);
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr blocks = launch.grid[axis];
    limits.push_back(
        {blocks > kMaxGridExtent[axis], blocks, launch.gridRange,
         text("grid.{0} of {{0} exceeds the limit of {1}", kAxisNames[axis], kMaxGridExtent[axis]),
         axis == 0 ? "clamp the grid, and loop over the rest in the kernel"
                   : "put the long side on x, or clamp it and loop in the kernel"});
    if (const auto &cluster = launch.cluster; cluster && (*cluster)[axis].isConstant())
      limits.push_back({!equal(blocks % (*cluster)[axis], 0), blocks, launch.gridRange,
                        text("grid.{0} of {{0} is not a multiple of the cluster's {1} blocks",
                             kAxisNames[axis], (*cluster)[axis].value()),
                        "round the grid up to whole clusters"});
  }
  if (const auto &cluster = launch.cluster)
    limits.push_back(
        {cluster->volume() > kMaxClusterBlocks, cluster->volume(), launch.range,
         text("a cluster of {{0} blocks exceeds the {0} that any GPU grants", kMaxClusterBlocks),
         "use smaller clusters; up to 8 blocks are portable"});
  if (const auto &cluster = launch.cluster; cluster && !launch.allowsLargeClusters)
    limits.push_back(
        {cluster->volume() > kPortableClusterBlocks, cluster->volume(), launch.range,
         text("a cluster of {{0} blocks exceeds the default limit of {0}", kPortableClusterBlocks),
         "opt in with cudaFuncSetAttribute and cudaFuncAttributeNonPortableClusterSizeAllowed, or "
         "use smaller clusters"});
  addSharedLimit(launch, limits);
  analyses::reportBrokenLimit(inspection, limits);
}

} // namespace indexlint::rules
