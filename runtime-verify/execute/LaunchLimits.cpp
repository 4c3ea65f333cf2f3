#include "runtime-verify/execute/LaunchLimits.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/Limits.h"

namespace indexlint::runtime {

std::optional<std::string> brokenLimit(const Replay &replay, const KernelDemands &demands) {
  ExprPool pool;
  const auto extents = [&](const Triple &sides) {
    return Dim3{{pool.constant(sides[0]), pool.constant(sides[1]), pool.constant(sides[2])}};
  };
  Function kernel;
  kernel.maxThreads = demands.maxThreads;
  Launch launch;
  launch.kernel = &kernel;
  launch.target = replay.target;
  launch.grid = extents(replay.grid);
  launch.block = extents(replay.block);
  if (demands.cluster)
    launch.cluster = extents(*demands.cluster);
  launch.allowsLargeClusters = demands.allowsLargeClusters;
  launch.staticSharedBytes = demands.staticSharedBytes;
  launch.dynamicSharedBytes = pool.constant(static_cast<uint64_t>(replay.dynamicSharedBytes));
  if (replay.optedInSharedBytes)
    launch.optedInSharedBytes = pool.constant(*replay.optedInSharedBytes);
  return refusalOf(launch, [](Expr constant) { return constant.value(); });
}

} // namespace indexlint::runtime
