#include "checks/evaluate/launch/Launches.h"

#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {

// The extents are taken for properties of the device: a witness uses their typical values, and
// tells whether it would hold for all others.
void Launches::assumeLaunch(link::Routine kernel, LaunchKind kind) {
  constexpr Int kTypicalThreads = 64;
  const auto any = [&](ScalarType type, Interval range, Int typical) {
    return values.unknown(SymbolKind::Device, type, {}, {pool.constant(typical, type)}, range);
  };
  Launch launch;
  launch.kind = kind;
  launch.chevrons = launch.range = kernel->range;
  launch.kernel = kernel.function;
  launch.kernelUnitIndex = kernel.unit;
  launch.kernelUnit = file.linker.outline(kernel.unit).file;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    launch.grid.axes[axis] = any(kUInt32, {1, kMaxGridExtent[axis]}, 1);
    launch.block.axes[axis] = any(kUInt32, {1, kMaxBlockExtent[axis]}, 1);
  }
  const Int most = kernel->maxThreads.value_or(kMaxThreadsPerBlock);
  if (most < kAssumedThreads)
    return;
  launch.block.axes[0] = kind == LaunchKind::Assumed
                             ? any(kUInt32, {kAssumedThreads, most}, kAssumedThreads)
                             : any(kUInt32, {1, most}, std::min(kTypicalThreads, most));
  launch.dynamicSharedBytes = any(kUInt64, {0, kMaxSharedBytes}, kDefaultSharedBytes / 2);

  Frame caller{kernel, nullptr, {}, {}, {}, {}};
  const llvm::SaveAndRestore current(frame, &caller);
  std::vector<Expr> arguments = calls.unknownArguments(kernel);
  bindArguments(kernel, launch, arguments);
  runKernel(kernel, launch, arguments);
  launches.push_back(std::move(launch));
}

} // namespace indexlint::evaluate
