#include "checks/analyses/launch/Limits.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

void checkBlockTooLarge(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  const Expr threads = launch.block.volume();
  const llvm::StringRef shrink = "use smaller blocks, and more of them";
  // A negative extent wraps to a huge one, which invalid-launch explains better.
  const Expr isPositive =
      launch.block[0] <= INT32_MAX && launch.block[1] <= INT32_MAX && launch.block[2] <= INT32_MAX;
  std::vector<analyses::Limit> limits{
      {threads > kMaxThreadsPerBlock && isPositive, threads, launch.blockRange,
       text("block of {{0} threads exceeds the limit of {0}", kMaxThreadsPerBlock), shrink, true},
      {launch.block[2] > kMaxBlockExtent[2] && isPositive, launch.block[2], launch.blockRange,
       text("block.z of {{0} exceeds the limit of {0}", kMaxBlockExtent[2]),
       "clamp block.z, or put the long side on x or y"}};
  if (const std::optional<uint32_t> bound = launch.kernel->maxThreads)
    limits.push_back(
        {threads > *bound && isPositive, threads, launch.blockRange,
         text("block of {{0} threads exceeds the kernel's __launch_bounds__ of {0}", *bound),
         "use smaller blocks, or raise the kernel's bound"});
  analyses::reportBrokenLimit(inspection, limits);
}

} // namespace indexlint::rules
