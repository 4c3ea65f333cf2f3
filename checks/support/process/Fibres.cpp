// The fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "checks/support/process/Fibres.h"

#include "llvm/Support/Memory.h"
#include "llvm/Support/Process.h"

#include <csetjmp>
#include <sys/mman.h>
#include <ucontext.h>
#include <vector>

namespace indexlint::support {
namespace {

constexpr size_t kStackBytes = size_t{512} << 10;

/// A fibre is started with `setcontext`, but resumed with `_longjmp`, which makes no system call.
class Scheduler {
public:
  Scheduler(uint32_t count, uint32_t groupSize, llvm::function_ref<void(uint32_t)> life,
            char *stacks)
      : fibres(count), groups(count / groupSize), groupSize(groupSize), life(life), stacks(stacks),
        living(count) {}

  static thread_local Scheduler *active;

  void run() {
    active = this;
    if (_setjmp(home) == 0) // NOLINT(*-setjmp-longjmp)
      resume(0);
    active = nullptr;
  }

  void pause() {
    if (_setjmp(fibres[current].state) == 0) // NOLINT(*-setjmp-longjmp)
      resumeNext();
  }

  void synchronise() {
    auto &[waiting, rounds] = groups[current / groupSize];
    const uint64_t round = rounds;
    if (++waiting == groupSize) {
      waiting = 0;
      ++rounds;
    }
    // Even the last to arrive gives way, so that every block starts with its first thread.
    // NOLINTNEXTLINE(bugprone-infinite-loop): the other fibres run during a pause.
    do
      pause();
    while (rounds == round);
  }

private:
  struct Fibre {
    std::jmp_buf state{};
    bool hasStarted = false;
    bool hasEnded = false;
  };

  static void enter() {
    Scheduler &scheduler = *active;
    scheduler.life(scheduler.current);
    scheduler.fibres[scheduler.current].hasEnded = true;
    if (--scheduler.living == 0)
      _longjmp(scheduler.home, 1); // NOLINT(*-setjmp-longjmp)
    scheduler.resumeNext();
  }

  [[noreturn]] void resumeNext() {
    uint32_t next = current;
    do
      next = next + 1 == fibres.size() ? 0 : next + 1;
    while (fibres[next].hasEnded);
    resume(next);
  }

  [[noreturn]] void resume(uint32_t rank) {
    current = rank;
    if (std::exchange(fibres[rank].hasStarted, true))
      _longjmp(fibres[rank].state, 1); // NOLINT(*-setjmp-longjmp)
    // Stacks that all ended at one page offset would compete for the same few cache sets.
    constexpr size_t kCacheLine = 64;
    getcontext(&start);
    start.uc_stack.ss_sp = stacks + rank * kStackBytes;
    start.uc_stack.ss_size = kStackBytes - kCacheLine * 9 * (rank % 61);
    makecontext(&start, enter, 0);
    setcontext(&start);
    llvm::reportFatalInternalError("cannot start a fibre");
  }

  struct Group {
    uint32_t waiting = 0;
    uint64_t rounds = 0;
  };

  std::vector<Fibre> fibres;
  std::vector<Group> groups;
  uint32_t groupSize;
  llvm::function_ref<void(uint32_t)> life;
  char *stacks;
  uint32_t living;
  uint32_t current = 0;
  std::jmp_buf home{};
  ucontext_t start{};
};

thread_local Scheduler *Scheduler::active = nullptr;

} // namespace

llvm::Error runFibres(uint32_t groups, uint32_t groupSize,
                      llvm::function_ref<void(uint32_t)> life) {
  const uint32_t count = groups * groupSize;
  std::error_code error;
  const llvm::sys::OwningMemoryBlock memory(llvm::sys::Memory::allocateMappedMemory(
      count * kStackBytes, nullptr, llvm::sys::Memory::MF_READ | llvm::sys::Memory::MF_WRITE,
      error));
  if (error)
    return llvm::errorCodeToError(error);
  auto *stacks = static_cast<char *>(memory.base());
  for (uint32_t rank = 0; rank != count; ++rank)
    if (mprotect(stacks + rank * kStackBytes, llvm::sys::Process::getPageSizeEstimate(),
                 PROT_NONE) != 0)
      return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  Scheduler(count, groupSize, life, stacks).run();
  return llvm::Error::success();
}

void pauseFibre() { Scheduler::active->pause(); }

void synchroniseFibres() { Scheduler::active->synchronise(); }

} // namespace indexlint::support
