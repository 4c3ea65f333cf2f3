// A thread's life under the screen: its budget, its barriers and its warp operations.

#include "runtime-verify/monitor/Lanes.h"
#include "runtime-verify/monitor/Platform.h"
#include "runtime-verify/screen/Platform.h"

namespace indexlint::screen {
namespace {

using monitor::kLanes;

constexpr uint32_t kStepsBetweenChecks = 256;
constexpr uint32_t kMostSteps = 4 * monitor::kStepsPerThread;

BlockHead &headOf(const Thread &thread) {
  return *reinterpret_cast<BlockHead *>(blockMemoryAt(thread.blockMemory));
}

void voiceDoubt() { __atomic_store_n(&outcome().hasDoubt, 1, __ATOMIC_RELAXED); }

/// Each warp's first lane answers for the warp's work.
[[gnu::noinline]] bool mustStop(uint32_t rank, uint32_t steps, bool hasDoubt) {
  constexpr uint32_t kStepsBetweenReports = 8 * kStepsBetweenChecks;
  const uint64_t sinceReport = steps < kStepsBetweenReports ? steps : kStepsBetweenReports;
  if (hasDoubt || steps >= kMostSteps ||
      (rank % kLanes == 0 && steps % kStepsBetweenReports == kStepsBetweenChecks &&
       __atomic_fetch_add(&outcome().work, kLanes * sinceReport, __ATOMIC_RELAXED) >
           launch().workLimit))
    voiceDoubt();
  return __atomic_load_n(&outcome().hasDoubt, __ATOMIC_RELAXED) != 0;
}

uint32_t lanesOf(const Thread &thread) {
  const uint32_t count = launch().threadsPerBlock - thread.position.rank / kLanes * kLanes;
  return count < kLanes ? (1U << count) - 1 : ~0U;
}

/// Leaves the lanes that do not exist out of the mask.
[[gnu::always_inline]] bool meet(Thread &thread, uint32_t site, uint32_t &mask, uint64_t offer) {
  mask &= lanesOf(thread);
  const bool hasMet = (mask >> thread.position.rank % kLanes & 1) != 0 &&
                      meetLanes(thread.position.rank, site, mask, lanesOf(thread), offer);
  thread.hasDoubt |= !hasMet;
  return hasMet;
}

} // namespace

uint32_t screenLoop(Thread *thread, uint32_t /*site*/) {
  if (++thread->steps % kStepsBetweenChecks != 0) [[likely]]
    return 1;
  return !leaveIf(mustStop(thread->position.rank, thread->steps, thread->hasDoubt));
}

void screenHalt(Thread *thread, uint32_t /*site*/) { thread->hasDoubt = true; }

uint64_t screenInput(const Thread *thread, uint32_t index) {
  return index < kBlockInput ? thread->position.thread[index] : launch().inputs[index];
}

// Of threads that meet at different barriers, one finds another's site in the cell.
uint32_t screenBarrier(Thread *thread, uint32_t site, uint32_t vote) {
  BlockHead &head = headOf(*thread);
  const uint32_t turn = thread->blockEpoch++ % 2;
  thread->warpEpoch = 0;
  head.barrierSites[turn] = site;
  if (screenSites[site].isTraced)
    monitor::add(head.votes, 1U << 16 | uint32_t{vote != 0});
  awaitBlock();
  thread->hasDoubt |= head.barrierSites[turn] != site || head.hasLeaver[turn] != 0;
  if (!screenSites[site].isTraced)
    return 0;
  const uint32_t before = thread->votes;
  thread->votes = head.votes;
  awaitBlock();
  return thread->votes - before;
}

// That a part of a warp is ordered is not noted, which at worst raises a doubt.
void screenSyncWarp(Thread *thread, uint32_t site, uint32_t mask) {
  if (!meet(*thread, site, mask, 0))
    return;
  orderLanes(mask);
  thread->warpEpoch += uint32_t{mask == lanesOf(*thread)};
}

uint32_t screenShuffle(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode, uint32_t value,
                       uint32_t operand, uint32_t bounds) {
  if (!meet(*thread, site, mask, value))
    return value;
  const uint32_t source = monitor::sourceLane(thread->position.rank % kLanes,
                                              static_cast<monitor::Shuffle>(mode), operand, bounds);
  thread->hasDoubt |= (mask >> source & 1) == 0;
  return offerOf(source, mask, value);
}

uint32_t screenCombine(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode,
                       uint64_t value) {
  if (!meet(*thread, site, mask, value))
    return 0;
  const auto combination = static_cast<monitor::Combination>(mode);
  return monitor::combineLanes(combination, mask, value, [&](int lane) -> uint64_t {
    return combination == monitor::Combination::Match
               ? offerOf(lane, mask, value)
               : offerOf(lane, mask, static_cast<uint32_t>(value));
  });
}

uint32_t screenThread(const Position *position, uint8_t *blockMemory) {
  Thread thread{*position, blockMemory};
  const auto &[x, y, z] = position->block;
  instrumentedThread(&thread, position->rank, x, y, z);
  // One that ends before it has done anything cannot have skipped a barrier.
  if (screenPlan.hasBarriers && thread.hasAccessed)
    headOf(thread).hasLeaver[thread.blockEpoch % 2] = 1;
  if (thread.hasDoubt)
    voiceDoubt();
  return thread.steps < kStepsBetweenChecks ? thread.steps : 0;
}

#ifdef __NVPTX__

extern "C" [[clang::nvptx_kernel]] void screenKernel() {
  Position position;
  const auto read = [](uint32_t (&at)[3], int x, int y, int z, uint32_t width, uint32_t height) {
    at[0] = x;
    at[1] = y;
    at[2] = z;
    return (at[2] * height + at[1]) * width + at[0];
  };
  position.rank = read(position.thread, __nvvm_read_ptx_sreg_tid_x(), __nvvm_read_ptx_sreg_tid_y(),
                       __nvvm_read_ptx_sreg_tid_z(), __nvvm_read_ptx_sreg_ntid_x(),
                       __nvvm_read_ptx_sreg_ntid_y());
  position.blockNumber = read(position.block, __nvvm_read_ptx_sreg_ctaid_x(),
                              __nvvm_read_ptx_sreg_ctaid_y(), __nvvm_read_ptx_sreg_ctaid_z(),
                              __nvvm_read_ptx_sreg_nctaid_x(), __nvvm_read_ptx_sreg_nctaid_y());
  if (screenPlan.hasBlockMemory) {
    for (uint32_t word = position.rank; word < launch().blockBytes / sizeof(uint64_t);
         word += launch().threadsPerBlock)
      screenShared[word] = 0;
    awaitBlock();
  }
  screenThread(&position, nullptr);
}

#endif

} // namespace indexlint::screen
