#include "checks/model/symbolic/Limits.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint {
namespace {

using llvm::formatv;

void addExtentLimits(const Dim3 &extents, llvm::StringRef name, SourceRange range,
                     std::vector<Limit> &limits) {
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr asWritten = extents[axis].pool().cast(kInt32, extents[axis]);
    limits.push_back(
        {asWritten <= 0 && extents[axis].core() <= INT32_MAX, asWritten, range,
         formatv("{0}.{1} is {{0}, but every extent must be at least 1", name, kAxisNames[axis]),
         "round the division up, and skip the launch when there is nothing to do"});
  }
}

void addGridLimits(const Launch &launch, std::vector<Limit> &limits) {
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr blocks = launch.grid[axis];
    limits.push_back({blocks > kMaxGridExtent[axis], blocks, launch.gridRange,
                      formatv("grid.{0} of {{0} exceeds the limit of {1}", kAxisNames[axis],
                              toString(kMaxGridExtent[axis])),
                      axis == 0 ? "clamp the grid, and loop over the rest in the kernel"
                                : "put the long side on x, or clamp it and loop in the kernel"});
    if (const auto &cluster = launch.cluster;
        cluster && (*cluster)[axis].isConstant() && (*cluster)[axis].value() > 0)
      limits.push_back({!equal(blocks % (*cluster)[axis], 0), blocks, launch.gridRange,
                        formatv("grid.{0} of {{0} is not a multiple of the cluster's {1} blocks",
                                kAxisNames[axis], toString((*cluster)[axis].value())),
                        "round the grid up to whole clusters"});
  }
}

void addClusterLimits(const Launch &launch, Expr blocks, std::vector<Limit> &limits) {
  limits.push_back({blocks > kMaxClusterBlocks, blocks, launch.range,
                    formatv("a cluster of {{0} blocks exceeds the {0} that any GPU grants",
                            toString(kMaxClusterBlocks)),
                    "use smaller clusters; up to 8 blocks are portable"});
  if (!launch.allowsLargeClusters)
    limits.push_back(
        {blocks > kPortableClusterBlocks, blocks, launch.range,
         formatv("a cluster of {{0} blocks exceeds the default limit of {0}",
                 toString(kPortableClusterBlocks)),
         "opt in with cudaFuncSetAttribute and cudaFuncAttributeNonPortableClusterSizeAllowed, or "
         "use smaller clusters"});
}

void addSharedLimits(const Launch &launch, std::vector<Limit> &limits) {
  const Expr dynamic = launch.dynamicSharedBytes;
  const Expr total = dynamic + launch.staticSharedBytes;
  const Expr needsOptIn = total > kDefaultSharedBytes && dynamic > 0;
  if (!launch.optedInSharedBytes)
    return limits.push_back({needsOptIn, total, launch.range,
                             formatv("{{0} bytes of shared memory exceed the default limit of {0}",
                                     toString(kDefaultSharedBytes)),
                             "opt in with cudaFuncSetAttribute and "
                             "cudaFuncAttributeMaxDynamicSharedMemorySize, or use less"});
  const Expr asked = *launch.optedInSharedBytes;
  const int64_t most = launch.target.mostSharedBytes;
  const std::string granted =
      formatv("the {0} that {1} grants", most,
              launch.target.grantsLessThanOthers() ? "the architecture that it is compiled for"
                                                   : "any GPU");
  limits.push_back({total > most, total, launch.range,
                    "{0} bytes of shared memory exceed " + granted, "work in tiles that fit"});
  limits.push_back({dynamic > asked, dynamic, launch.range,
                    "{0} bytes of dynamic shared memory exceed what the kernel opted in to",
                    "pass the same size to cudaFuncSetAttribute"});
  if (asked.isConstant() && asked.value() > most)
    limits.push_back(
        {needsOptIn, total, launch.range,
         "{0} bytes of shared memory need an opt-in, which asks for more than " + granted,
         "ask cudaFuncSetAttribute for no more than the launch needs"});
}

} // namespace

std::string Limit::messageFor(Int broken) const {
  return formatv(message.c_str(), toString(broken));
}

std::vector<Limit> blockLimitsOf(const Launch &launch) {
  const Expr threads = launch.block.volume();
  // A negative extent wraps to a huge one, which another limit explains better.
  const Expr isPositive =
      launch.block[0] <= INT32_MAX && launch.block[1] <= INT32_MAX && launch.block[2] <= INT32_MAX;
  std::vector<Limit> limits{
      {threads > kMaxThreadsPerBlock && isPositive, threads, launch.blockRange,
       formatv("block of {{0} threads exceeds the limit of {0}", toString(kMaxThreadsPerBlock)),
       "use smaller blocks, and more of them", true},
      {launch.block[2] > kMaxBlockExtent[2] && isPositive, launch.block[2], launch.blockRange,
       formatv("block.z of {{0} exceeds the limit of {0}", toString(kMaxBlockExtent[2])),
       "clamp block.z, or put the long side on x or y"}};
  if (const std::optional<uint32_t> bound = launch.kernel->maxThreads)
    limits.push_back(
        {threads > *bound && isPositive, threads, launch.blockRange,
         formatv("block of {{0} threads exceeds the kernel's __launch_bounds__ of {0}", *bound),
         "use smaller blocks, or raise the kernel's bound"});
  return limits;
}

std::vector<Limit> otherLimitsOf(const Launch &launch) {
  std::vector<Limit> limits;
  addExtentLimits(launch.grid, "grid", launch.gridRange, limits);
  addExtentLimits(launch.block, "block", launch.blockRange, limits);
  addGridLimits(launch, limits);
  if (launch.cluster)
    addClusterLimits(launch, launch.cluster->volume(), limits);
  addSharedLimits(launch, limits);
  return limits;
}

std::optional<std::string> refusalOf(const Launch &launch,
                                     llvm::function_ref<std::optional<Int>(Expr)> valueOf) {
  for (const auto limitsOf : {blockLimitsOf, otherLimitsOf})
    for (const Limit &limit : limitsOf(launch))
      if (valueOf(limit.isBroken).value_or(0) != 0)
        return limit.messageFor(valueOf(limit.value).value_or(0));
  // The limits leave an extent that no `int` holds to the rules on overflow.
  for (const Expr side : launch.block.axes)
    if (const Int threads = valueOf(side).value_or(1); threads > INT32_MAX)
      return blockLimitsOf(launch).front().messageFor(threads);
  return std::nullopt;
}

} // namespace indexlint
