#pragma once

#include "runtime-verify/screen/Plan.h"

namespace indexlint::screen {

/// Once all is inlined, this lies in registers.
struct Thread {
  Position position;
  uint8_t *blockMemory;
  uint8_t *frame = nullptr;
  /// The block's barriers that it has passed, and the whole warp's since then.
  uint32_t blockEpoch = 0;
  uint32_t warpEpoch = 0;
  /// `BlockHead::votes` after its last vote.
  uint32_t votes = 0;
  uint32_t steps = 0;
  bool hasDoubt = false;
  /// Whether it has touched memory that other threads see.
  bool hasAccessed = false;
};

extern "C" {
// The kernel's module defines these.
extern const KernelPlan screenPlan;
extern const SitePlan screenSites[];
extern const RegionPlan screenRegions[];
void instrumentedThread(Thread *thread, uint32_t rank, uint32_t blockX, uint32_t blockY,
                        uint32_t blockZ);

// Each of these stands in for the monitor's function of the same name.
void *screenAccess(Thread *thread, uint32_t site, uint64_t standIn);
void screenTransfer(Thread *thread, uint32_t site, uint64_t standIn, uint8_t *value);
uint32_t screenLoop(Thread *thread, uint32_t site);
void screenHalt(Thread *thread, uint32_t site);
uint32_t screenBarrier(Thread *thread, uint32_t site, uint32_t vote);
void screenSyncWarp(Thread *thread, uint32_t site, uint32_t mask);
uint32_t screenShuffle(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode, uint32_t value,
                       uint32_t operand, uint32_t bounds);
uint32_t screenCombine(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode, uint64_t value);

uint64_t screenInput(const Thread *thread, uint32_t index);
/// Takes the memory of the thread's local arrays, and zeroes it.
void screenFrame(Thread *thread, uint8_t *frame, uint32_t bytes);
/// The life of one thread, in a block whose memory starts as zeros. Returns the steps that were
/// too few to be added to the outcome.
uint32_t screenThread(const Position *position, uint8_t *blockMemory);
}

} // namespace indexlint::screen
