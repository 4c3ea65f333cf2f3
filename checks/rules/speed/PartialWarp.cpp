#include "checks/analyses/inspection/Inspection.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {

void checkPartialWarp(Inspection &inspection) {
  constexpr Int kLeastIdlePercent = 5;
  const Launch &launch = inspection.launch;
  // Only a block that the source itself chooses, if only as a default.
  Witness defaults;
  for (const Expr count : symbolsOf(launch.block.volume(), Traits::of(SymbolKind::ArgumentCount)))
    defaults.values[count] = 1;
  const std::optional<Int> threads = defaults.valueOf(launch.block.volume());
  if (!threads || *threads <= 0 || launch.block.volume().has(SymbolKind::Counter))
    return;
  const Int lanes = ceilDivide(*threads, kWarpSize) * kWarpSize;
  if ((lanes - *threads) * 100 < lanes * kLeastIdlePercent)
    return;
  // A tail or a task for a few blocks leaves most of the GPU idle in any case.
  const std::optional<Witness> witness = inspection.prover.findWitness(
      {launch.grid.volume() > kWarpSize, {equal(launch.block.volume(), *threads)}});
  if (!witness)
    return;
  Finding &finding =
      inspection.report({{},
                         launch.blockRange,
                         text("a block of {0} leaves {1} of its {2} lanes idle",
                              analyses::counted(*threads, "thread"), lanes - *threads, lanes),
                         *witness,
                         {launch.block.volume()},
                         {}});
  inspection.noteOrigin(finding, launch.block[0]);
  inspection.help(finding, launch.blockRange,
                  text("use a multiple of 32 threads, such as {0}", lanes));
}

} // namespace indexlint::rules
