#include "runtime-verify/execute/Screening.h"

namespace indexlint::runtime {
namespace {

using monitor::Storage;

/// A step under the screen costs a small part of one under the monitor.
constexpr uint64_t kWorkFactor = 16;
constexpr uint64_t kStepsPerThread = 8;

void place(Packer &memory, uint64_t bytes, const screen::RegionPlan &plan, screen::Window &window) {
  const uint64_t room = llvm::alignTo(std::max<uint64_t>(bytes, 1), monitor::kMaxDirectBytes);
  const uint64_t wordBytes = plan.storage == Storage::Paged ? sizeof(uint64_t) : sizeof(uint32_t);
  window.bytes = bytes;
  window.data = memory.place(room);
  window.shadow = memory.place(plan.hasShadow ? (room >> plan.granuleShift) * wordBytes : 0);
}

} // namespace

llvm::Expected<bool> passesScreen(Device &device, Contents &contents, ScreenedKernel &kernel,
                                  const Trial &trial, const KernelMap &map,
                                  const ScreenPlans &plans) {
  const Replay &replay = trial.replay;
  llvm::SmallBitVector used(map.regions.size());
  for (const SiteInfo &info : map.sites)
    used |= info.regions;
  const auto launch = std::make_unique<screen::Launch>();
  Packer arena(256);
  Packer block(monitor::kMaxDirectBytes);
  arena.place(sizeof(screen::Outcome));
  block.place(plans.kernel.hasBlockMemory ? sizeof(screen::BlockHead) : 0);
  for (const auto [index, info, plan] : llvm::enumerate(map.regions, plans.regions))
    if (info.storage != Storage::PerThread)
      place(info.storage == Storage::Paged ? arena : block, used[index] ? info.bytes : 0, plan,
            launch->windows[index]);

  llvm::Expected<Capacity> capacity = device.capacity();
  if (!capacity)
    return capacity.takeError();
  const uint64_t blocks = replay.grid[0] * replay.grid[1] * replay.grid[2];
  launch->threadsPerBlock = replay.block[0] * replay.block[1] * replay.block[2];
  launch->workLimit = kWorkFactor * capacity->work;
  if (arena.size() > capacity->bytes || block.size() > capacity->blockBytes ||
      !llvm::isUInt<32>(blocks) ||
      blocks * launch->threadsPerBlock * kStepsPerThread > launch->workLimit)
    return false;

  llvm::Expected<Allocation> memory = device.allocate(arena.size(), Use::Most);
  if (!memory)
    return memory.takeError();
  launch->outcome = memory->address;
  launch->blockBytes = block.size();
  llvm::copy(map.inputs, launch->inputs);
  for (const auto [index, info] : llvm::enumerate(map.regions))
    if (screen::Window &window = launch->windows[index]; info.storage == Storage::Paged) {
      window.data += memory->address;
      window.shadow += memory->address;
      if (used[index])
        if (llvm::Error error = contents.fill(window.data, trial, map, index))
          return error;
    }
  if (llvm::Error error = kernel.run(*launch, replay.grid, replay.block))
    return error;
  screen::Outcome outcome{};
  if (llvm::Error error = device.read(&outcome, launch->outcome, sizeof outcome))
    return error;
  return outcome.hasDoubt == 0;
}

} // namespace indexlint::runtime
