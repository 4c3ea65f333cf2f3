#include "runtime-verify/execute/LaunchLimits.h"

#include "checks/model/symbolic/Launch.h"

#include "llvm/Support/FormatVariadic.h"

namespace indexlint::runtime {
namespace {

std::optional<std::string> brokenExtent(llvm::StringRef what, const Triple &extents,
                                        const std::array<Int, kAxes> &limits) {
  for (unsigned axis = 0; axis != kAxes; ++axis)
    if (extents[axis] < 1 || extents[axis] > limits[axis])
      return llvm::formatv("{0}.{1} is {2}, outside 1 to {3}", what, kAxisNames[axis],
                           extents[axis], static_cast<int64_t>(limits[axis]));
  return std::nullopt;
}

std::optional<std::string> brokenSharedLimit(const Replay &replay, const KernelDemands &demands) {
  const auto fixed = static_cast<int64_t>(demands.staticSharedBytes);
  // An opt-in that asks for too much fails, and leaves the default.
  const bool hasOptedIn =
      replay.optedInSharedBytes &&
      *replay.optedInSharedBytes <= replay.mostSharedBytes.value_or(kMaxSharedBytes) - fixed;
  const auto limit =
      static_cast<int64_t>(hasOptedIn ? *replay.optedInSharedBytes : kDefaultSharedBytes - fixed);
  if (replay.dynamicSharedBytes >= 0 && replay.dynamicSharedBytes <= limit)
    return std::nullopt;
  return llvm::formatv("dynamic shared memory is {0} bytes, outside 0 to {1}",
                       replay.dynamicSharedBytes, limit);
}

} // namespace

std::optional<std::string> brokenGridLimit(const Triple &grid, const KernelDemands &demands) {
  if (auto broken = brokenExtent("grid", grid, kMaxGridExtent))
    return broken;
  if (!demands.cluster)
    return std::nullopt;
  const Triple &cluster = *demands.cluster;
  for (unsigned axis = 0; axis != kAxes; ++axis)
    if (cluster[axis] > 0 && grid[axis] % cluster[axis] != 0)
      return llvm::formatv("grid.{0} is {1}, no multiple of the cluster's {2}", kAxisNames[axis],
                           grid[axis], cluster[axis]);
  const auto most = static_cast<int64_t>(demands.allowsLargeClusters ? kMaxClusterBlocks
                                                                     : kPortableClusterBlocks);
  if (const int64_t blocks = cluster[0] * cluster[1] * cluster[2]; blocks > most)
    return llvm::formatv("a cluster has {0} blocks, over {1}", blocks, most);
  return std::nullopt;
}

std::optional<std::string> brokenLimit(const Replay &replay, const KernelDemands &demands) {
  if (auto broken = brokenExtent("block", replay.block, kMaxBlockExtent))
    return broken;
  const auto threads = static_cast<uint64_t>(replay.block[0] * replay.block[1] * replay.block[2]);
  const uint64_t limit =
      std::min<uint64_t>(kMaxThreadsPerBlock, demands.maxThreads.value_or(kMaxThreadsPerBlock));
  if (threads > limit)
    return llvm::formatv("a block has {0} threads, over {1}", threads, limit);
  if (auto broken = brokenGridLimit(replay.grid, demands))
    return broken;
  return brokenSharedLimit(replay, demands);
}

} // namespace indexlint::runtime
