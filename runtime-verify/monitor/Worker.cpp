// Takes threads through their blocks, and keeps them within their budgets.

#include "runtime-verify/monitor/Monitor.h"
#include "runtime-verify/monitor/Platform.h"

namespace indexlint::monitor {
namespace {

constexpr uint32_t kStepsBetweenChecks = 1024;
/// What starting a thread costs, in steps.
constexpr uint32_t kThreadWork = 4;

void accountWork(Thread &thread) {
  const uint64_t work = thread.work;
  thread.work = 0;
  if (add(thread.run->totals.work, work) > thread.run->workLimit)
    stopRun(thread, Stop::WorkBudget, kNoSite);
}

void handIn(const Run &run, const Tally &tally) {
  if (tally.count != 0)
    add(pointerTo<Record>(run.records)[tally.record].count, uint64_t{tally.count});
}

/// Zeroes every `stride`th word from the `first`.
void clearWords(uint8_t *memory, uint32_t bytes, uint32_t first, uint32_t stride) {
  auto *words = reinterpret_cast<uint64_t *>(memory);
  for (uint32_t word = first; word < bytes / sizeof *words; word += stride)
    words[word] = 0;
}

bool isNamed(const Run &run, uint64_t blockNumber) {
  for (uint32_t index = 0; index < run.namedBlockCount; ++index)
    if (run.namedBlocks[index] == blockNumber)
      return true;
  return false;
}

/// Does this thread's share of making the worker ready for a block.
void prepareBlock(Thread &thread) {
  const Run &run = *thread.run;
  Block &block = *thread.block;
  if (thread.rank == 0) {
    block.gate = {};
    for (uint64_t &state : block.namedBarriers)
      state = 0;
    block.isAbandoned = load(run.totals.stop) != 0;
  }
  if (thread.rank % kLanes == 0) {
    const uint32_t lanes = run.threadsPerBlock - thread.rank;
    Warp &warp = block.warps[thread.rank / kLanes];
    warp.waiting = 0;
    warp.ended = lanes < kLanes ? ~0U << lanes : 0;
  }
  clearWords(thread.blockMemory, run.blockBytes, thread.rank, run.threadsPerBlock);
  clearWords(thread.frame, run.frameBytes, 0, 1);
  thread.clock = thread.warpEpoch = thread.blockEpoch = thread.groupEpoch = thread.steps = 0;
  thread.lastAccess = kNoSite;
}

void runThread(Thread &thread, Body *body) {
  const Run &run = *thread.run;
  const uint64_t row = thread.blockNumber / run.grid[0];
  body(&thread, thread.rank, static_cast<uint32_t>(thread.blockNumber % run.grid[0]),
       static_cast<uint32_t>(row % run.grid[1]), static_cast<uint32_t>(row / run.grid[1]));
  if (run.hasSynchronisation && !thread.isHalted)
    leaveBlock(thread);
  thread.work += kThreadWork;
  if (thread.work >= kStepsBetweenChecks)
    accountWork(thread);
}

} // namespace

uint64_t blockNumberOf(const Run &run, uint32_t ordinal) {
  return ordinal < run.namedBlockCount ? run.namedBlocks[ordinal] : ordinal - run.namedBlockCount;
}

void stopRun(Thread &thread, Stop reason, uint32_t site) {
  compareExchange(thread.run->totals.stop, uint64_t{0}, static_cast<uint64_t>(reason) << 32 | site);
  thread.isHalted = true;
}

void noticeStop(Thread &thread) {
  if (load(thread.run->totals.stop) != 0)
    thread.isHalted = true;
}

void takeStep(Thread &thread, uint32_t site) {
  ++thread.work;
  if (++thread.steps % kStepsBetweenChecks != 0)
    return;
  if (thread.steps >= kStepsPerThread)
    stopRun(thread, Stop::StepBudget, site);
  accountWork(thread);
  add(thread.block->progress, 1U);
  // The loop may be waiting for another thread's write.
  shareTime();
  noticeStop(thread);
}

uint32_t monitorLoop(Thread *thread, uint32_t site) {
  if (!thread->isHalted)
    takeStep(*thread, site);
  return !thread->isHalted;
}

void monitorHalt(Thread *thread, uint32_t site) { stopRun(*thread, Stop::Halt, site); }

void record(Thread &thread, Event event, uint64_t standIn, Actor actor, Actor other) {
  const uint32_t index = recordIndex(actor.site, event);
  Tally &tally = thread.tallies[index % kTallies];
  if (tally.record != index || tally.count == ~0U) {
    handIn(*thread.run, tally);
    tally = {index, 0, 0};
  }
  ++tally.count;
  const uint64_t precedence = ~(actor.block << kRankBits | actor.rank);
  if (precedence <= tally.precedence)
    return;
  tally.precedence = precedence;
  Record &entry = pointerTo<Record>(thread.run->records)[index];
  while (precedence > load(entry.precedence)) {
    if (compareExchange(entry.lock, 0U, 1U) != 0) {
      pause();
      continue;
    }
    fenceDevice();
    if (precedence > load(entry.precedence)) {
      store(entry.precedence, precedence);
      entry.standIn = standIn;
      entry.actor = actor;
      entry.other = other;
    }
    fenceDevice();
    store(entry.lock, 0U);
  }
}

void work(Run &run, Shift shift, Block &block, uint32_t worker, uint32_t rank, Body *body) {
  const uint64_t workerBytes = run.blockBytes + uint64_t{run.frameBytes} * run.threadsPerBlock;
  Thread thread{};
  thread.run = &run;
  thread.block = &block;
  thread.rank = rank;
  thread.blockMemory = pointerTo<uint8_t>(run.workerMemory) + worker * workerBytes;
  thread.frame = thread.blockMemory + run.blockBytes + uint64_t{rank} * run.frameBytes;
  if (run.flags != 0)
    thread.view = reinterpret_cast<View<Clock> *>(thread.frame + run.threadViewOffset);

  for (uint32_t ordinal = shift.begin + worker; ordinal < shift.end; ordinal += shift.workers) {
    thread.ordinal = ordinal;
    thread.blockNumber = blockNumberOf(run, ordinal);
    if (ordinal >= run.namedBlockCount && isNamed(run, thread.blockNumber))
      continue;
    prepareBlock(thread);
    syncWorker();
    if (load(block.isAbandoned) != 0)
      break;
    runThread(thread, body);
    syncWorker();
    if (rank == 0 && load(run.totals.stop) == 0)
      add(run.totals.blocksFinished, uint64_t{1});
  }
  for (const Tally &tally : thread.tallies)
    handIn(run, tally);
}

#ifdef __NVPTX__

extern "C" Body instrumentedThread;

[[clang::loader_uninitialized]] static Block [[clang::address_space(3)]] sharedBlock;

extern "C" void monitorMain(Run *run, uint32_t begin, uint32_t end, uint32_t workers) {
  work(*run, {begin, end, workers}, *(Block *)&sharedBlock, __nvvm_read_ptx_sreg_ctaid_x(),
       __nvvm_read_ptx_sreg_tid_x(), instrumentedThread);
}

#endif

} // namespace indexlint::monitor
