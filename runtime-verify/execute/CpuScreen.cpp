#include "runtime-verify/execute/CpuScreen.h"

#include "checks/support/process/Fibres.h"

#include "llvm/Support/Parallel.h"

#include <atomic>

namespace indexlint::runtime {
namespace {

using monitor::kLanes;

/// What the cores share.
struct Job {
  decltype(screen::screenThread) *life;
  const screen::Launch &launch;
  Triple grid;
  Triple block;
  uint64_t blocksAtOnce;
  std::atomic<uint64_t> nextBlock = 0;
};

/// One core. Its fibres each run once a round, so lanes that have not diverged stay in step.
class Core {
public:
  explicit Core(Job &job)
      : job(job), outcome(*monitor::pointerTo<screen::Outcome>(job.launch.outcome)),
        memory(job.launch.blockBytes), threads(job.launch.threadsPerBlock) {
    for (const auto [rank, thread] : llvm::enumerate(threads)) {
      thread.position.rank = rank;
      unflatten(rank, job.block, thread.position.thread);
    }
  }

  static thread_local Core *own;

  void runInTurn() {
    while (takeBlock())
      for (Thread &thread : threads)
        live(thread);
  }

  llvm::Error runAsFibres() {
    own = this;
    return support::runFibres(1, threads.size(), [this](uint32_t rank) {
      for (;;) {
        if (rank == 0)
          hasBlock = takeBlock();
        if (!hasBlock)
          return;
        current = rank;
        live(threads[rank]);
        ++ended;
        openIfFull();
        waitUntil(blockEnds);
      }
    });
  }

  void awaitBlock() {
    ++waiting;
    openIfFull();
    waitUntil(barrierOpens);
  }

  bool meetLanes(uint32_t site, uint32_t mask, uint64_t value) {
    const uint64_t then = round;
    threads[current].offers[then % 2] = {then, site, mask, value};
    pause();
    for (uint32_t lanes = mask; lanes != 0; lanes &= lanes - 1)
      if (const Offer &offer = offerOf(llvm::countr_zero(lanes));
          offer.round != then || offer.site != site || offer.mask != mask)
        return false;
    return true;
  }

  struct Offer {
    uint64_t round = 0;
    uint32_t site = 0;
    uint32_t mask = 0;
    uint64_t value = 0;
  };

  /// That of the last round.
  const Offer &offerOf(uint32_t lane) const {
    return threads[current / kLanes * kLanes + lane].offers[(round - 1) % 2];
  }

private:
  struct Thread {
    screen::Position position{};
    std::array<Offer, 2> offers;
  };

  static void unflatten(uint64_t number, const Triple &extents, uint32_t (&index)[3]) {
    for (const auto [part, extent] : llvm::zip_equal(index, extents)) {
      part = number % extent;
      number /= extent;
    }
  }

  bool takeBlock() {
    if (block.blockNumber + 1 < endOfShare) {
      ++block.blockNumber;
    } else {
      const uint64_t blocks = job.grid[0] * job.grid[1] * job.grid[2];
      const uint64_t first = job.nextBlock.fetch_add(job.blocksAtOnce);
      if (std::atomic_ref(outcome.work).fetch_add(std::exchange(work, 0)) > job.launch.workLimit)
        std::atomic_ref(outcome.hasDoubt) = 1;
      if (first >= blocks || std::atomic_ref(outcome.hasDoubt) != 0)
        return false;
      block.blockNumber = first;
      endOfShare = std::min(first + job.blocksAtOnce, blocks);
    }
    unflatten(block.blockNumber, job.grid, block.block);
    llvm::fill(memory, 0);
    ended = 0;
    return true;
  }

  void live(Thread &thread) {
    llvm::copy(block.block, thread.position.block);
    thread.position.blockNumber = block.blockNumber;
    const uint32_t steps = job.life(&thread.position, memory.data());
    work += steps;
  }

  void openIfFull() {
    if (waiting + ended == threads.size())
      (std::exchange(waiting, 0) != 0 ? barrierOpens : blockEnds) = round + 1;
  }

  void pause() {
    const uint32_t rank = current;
    round += rank + 1 == threads.size() ? 1 : 0;
    support::pauseFibre();
    current = rank;
  }

  /// All go on in the same round, and none before the next.
  void waitUntil(const uint64_t &opening) {
    do
      pause();
    while (opening != round);
  }

  Job &job;
  screen::Outcome &outcome;
  std::vector<uint8_t> memory;
  std::vector<Thread> threads;
  screen::Position block{};
  uint64_t endOfShare = 0;
  uint64_t work = 0;
  bool hasBlock = false;
  uint32_t current = 0;
  uint32_t waiting = 0;
  uint32_t ended = 0;
  uint64_t round = 1;
  /// Rounds.
  uint64_t barrierOpens = 0;
  uint64_t blockEnds = 0;
};

thread_local Core *Core::own = nullptr;

} // namespace

llvm::Error screenOnCpu(decltype(screen::screenThread) *life, bool synchronises,
                        const screen::Launch &launch, const Triple &grid, const Triple &block) {
  constexpr uint64_t kSharesPerCore = 64;
  constexpr uint64_t kMostAtOnce = 64;
  const uint64_t blocks = grid[0] * grid[1] * grid[2];
  const uint64_t cores = std::min<uint64_t>(llvm::parallel::getThreadCount(), blocks);
  Job job{life, launch, grid, block,
          std::clamp<uint64_t>(blocks / cores / kSharesPerCore, 1, kMostAtOnce)};
  return llvm::parallelForEachError(std::vector(cores, &job), [&](Job *shared) -> llvm::Error {
    Core core(*shared);
    if (synchronises)
      return core.runAsFibres();
    core.runInTurn();
    return llvm::Error::success();
  });
}

void awaitBlockOnCpu() { Core::own->awaitBlock(); }

bool meetLanesOnCpu(uint32_t site, uint32_t mask, uint64_t offer) {
  return Core::own->meetLanes(site, mask, offer);
}

uint64_t offerOnCpu(uint32_t lane) { return Core::own->offerOf(lane).value; }

} // namespace indexlint::runtime
