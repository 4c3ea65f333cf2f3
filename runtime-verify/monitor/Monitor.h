#pragma once

#include "runtime-verify/monitor/Layout.h"

// The code that runs beside a kernel, on the GPU and on the CPU alike. It makes every access on the
// kernel's behalf, and it implements barriers and warp operations itself, so that it can see them
// diverge and can give up on one that would never open.

namespace indexlint::monitor {

inline constexpr uint32_t kNamedBarriers = 16;

struct Warp {
  uint32_t waiting;
  uint32_t ended;
  uint32_t masks[kLanes];
  uint64_t values[kLanes];
};

struct Gate {
  /// The threads that wait, in the lower half, and those that have ended, in the upper.
  uint32_t counts;
  uint32_t generation;
  uint32_t firstArrival;
  /// The ended thread whose last access is latest in the code.
  uint32_t furthestLeaver;
  /// The site, plus one, of the latest barrier that opened without some threads.
  uint32_t skippedBarrier;
  uint32_t votes;
  uint32_t highestClock;
  uint32_t result;
  uint32_t epoch;
};

/// What the threads of one worker share.
struct Block {
  Gate gate;
  uint64_t namedBarriers[kNamedBarriers];
  /// Changes as long as any thread gets on.
  uint32_t progress;
  uint32_t isAbandoned;
  Warp warps[(1U << kRankBits) / kLanes];
};

/// What a thread has not yet added to a `Record`. A whole grid may be counting there.
struct Tally {
  uint32_t record;
  uint32_t count;
  /// That of the record is at least this.
  uint64_t precedence;
};
inline constexpr uint32_t kTallies = 7;

/// An access that is in the shadow already.
struct Traced {
  uint64_t shadowWord;
  uint64_t standIn;
};
inline constexpr uint32_t kTraced = 8;

struct Thread {
  Run *run;
  Block *block;
  uint8_t *blockMemory;
  uint8_t *frame;
  /// Null where barriers are all the order that there is.
  View<Clock> *view;
  uint64_t blockNumber;
  uint32_t ordinal;
  uint32_t rank;
  /// A Lamport clock. Accesses of the block below `blockEpoch`, and of the warp below `warpEpoch`,
  /// are ordered before this thread's.
  uint32_t clock;
  uint32_t warpEpoch;
  uint32_t blockEpoch;
  /// The same for the other blocks of its group.
  uint32_t groupEpoch;
  uint32_t steps;
  /// Not yet added to the run's total.
  uint32_t work;
  uint32_t lastAccess;
  /// Its accesses are diverted, its waits return and its loops end.
  bool isHalted;
  Tally tallies[kTallies];
  /// The latest of each site. Sites share entries.
  Traced traced[kTraced];

  Actor at(uint32_t site) const { return {blockNumber, rank, site}; }
};

using Body = void(Thread *thread, uint32_t rank, uint32_t blockX, uint32_t blockY, uint32_t blockZ);

/// The life of one thread of one worker.
void work(Run &run, Shift shift, Block &block, uint32_t worker, uint32_t rank, Body *body);

// What instrumented code calls.
extern "C" {
/// Where to make a naturally aligned access.
void *monitorAccess(Thread *thread, uint32_t site, uint64_t standIn);
/// Makes any other access, to or from `value`.
void monitorTransfer(Thread *thread, uint32_t site, uint64_t standIn, uint8_t *value);
/// Zero if the thread must not go round its loop again.
uint32_t monitorLoop(Thread *thread, uint32_t site);
void monitorHalt(Thread *thread, uint32_t site);
/// The votes in the lower half of the result, and the threads that took part in the upper.
uint32_t monitorBarrier(Thread *thread, uint32_t site, uint32_t vote);
void monitorWideBarrier(Thread *thread, uint32_t site);
void monitorSyncWarp(Thread *thread, uint32_t site, uint32_t mask);
/// As PTX's shfl.sync; `mode` is a `Shuffle`.
uint32_t monitorShuffle(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode, uint32_t value,
                        uint32_t operand, uint32_t bounds);
/// Combines the values of the lanes in `mask`; `mode` is a `Combination`.
uint32_t monitorCombine(Thread *thread, uint32_t site, uint32_t mask, uint32_t mode,
                        uint64_t value);
/// With a `Scope` and an `Ordering`.
void monitorFence(Thread *thread, uint32_t site, uint32_t scope, uint32_t ordering);
/// Follows an access that polls, and has its site.
void monitorPoll(Thread *thread, uint32_t site, uint64_t standIn);
/// `step` is a `GateStep`, and `gate` a stand-in address or a barrier's number. Returns the phase.
uint64_t monitorGate(Thread *thread, uint32_t site, uint32_t step, uint64_t gate, uint64_t number);
}

// What the monitor's files call of one another.
void stopRun(Thread &thread, Stop reason, uint32_t site);
/// Halts the thread if the run has stopped.
void noticeStop(Thread &thread);
void takeStep(Thread &thread, uint32_t site);
void record(Thread &thread, Event event, uint64_t standIn, Actor actor, Actor other);
uint64_t blockNumberOf(const Run &run, uint32_t ordinal);
/// Null if the page does not exist and need not or cannot be made.
uint8_t *pagedByte(Thread &thread, uint32_t region, Plane plane, uint64_t offset, bool mayCreate);
/// Where an `mbarrier` lies; null if it cannot lie there, which stops the run.
uint64_t *gateAt(Thread &thread, uint32_t site, uint64_t standIn);
/// Whether its view has the access that the other thread made at that time.
bool hasSeen(const Thread &thread, uint32_t ordinal, uint32_t rank, uint32_t clock);
void pollFlag(Thread &thread, uint64_t flag, Strength strength, bool takesLock);
// These have plain names so that each can be compiled apart, or left empty.
extern "C" void traceAccess(Thread &thread, uint32_t site, uint64_t standIn);
extern "C" void signalFlag(Thread &thread, uint64_t flag, Strength strength);
/// Before a barrier a thread adds its view to the others', and once they have met it takes theirs.
extern "C" void meetViews(Thread &thread, Scope scope, bool hasMet);
/// Lets the barriers of the other threads open without this one.
extern "C" void leaveBlock(Thread &thread);

} // namespace indexlint::monitor
