#include "tool/engine/workers/Workers.h"

#include "checks/support/process/ChildProcess.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <limits>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

namespace indexlint::engine {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned kStackBytes = 512U << 20;
constexpr int kHeapStepBytes = 256 << 20;
constexpr int kLargestHeapBlockBytes = 16 << 20;

/// The last byte of a worker's one message says what the rest is.
enum class Reply : char { Result, Failure };

[[noreturn]] void replyAndExit(const support::Channel &channel, Reply reply, std::string bytes) {
  bytes += static_cast<char>(reply);
  ::_exit(channel.send(bytes) ? EXIT_SUCCESS : EXIT_FAILURE);
}

/// Clang touches hundreds of megabytes, and faulting them in by small pages takes a tenth of its
/// time.
void growHeapByHugePages() {
  // Without this, the task's thread would get a malloc arena that grows a page at a time.
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_THRESHOLD, kLargestHeapBlockBytes);
  ::mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  ::mallopt(M_TOP_PAD, kHeapStepBytes);
  char *const before = static_cast<char *>(::sbrk(0));
  // Volatile, or the compiler would drop the request that makes the heap grow.
  void *volatile block = std::malloc(kLargestHeapBlockBytes / 2);
  std::free(block);
  ::madvise(before, static_cast<char *>(::sbrk(0)) - before, MADV_HUGEPAGE);
}

void work(Task task, size_t index, const support::Channel &channel) {
  growHeapByHugePages();
  const support::Channel *parent = &channel;
  llvm::install_fatal_error_handler(
      [](void *parent, const char *reason, bool) {
        replyAndExit(**static_cast<const support::Channel **>(parent), Reply::Failure,
                     std::string("internal error: ") + reason);
      },
      static_cast<void *>(&parent));
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { throw std::bad_alloc(); });
  llvm::thread(std::optional(kStackBytes), [&] {
    try {
      llvm::Expected<std::string> result = task(index);
      if (result)
        replyAndExit(channel, Reply::Result, std::move(*result));
      replyAndExit(channel, Reply::Failure, llvm::toString(result.takeError()));
    } catch (const std::bad_alloc &) {
      replyAndExit(channel, Reply::Failure, "the machine ran out of memory");
    } catch (const std::exception &exception) {
      replyAndExit(channel, Reply::Failure, std::string("internal error: ") + exception.what());
    }
  }).join();
}

/// The parent's view of one running task.
struct Worker {
  size_t index;
  std::unique_ptr<support::ChildProcess> process;
  uint64_t inheritedBytes = support::ownResidentBytes();
  Clock::duration age{};

  llvm::Error checkLimits(const WorkerLimits &limits) const {
    if (age > limits.time)
      return llvm::createStringError("it passed the time limit of " +
                                     llvm::Twine(limits.time.count()) + " s (--time-limit)");
    if (process->residentBytes() > inheritedBytes + (uint64_t{limits.memoryMiB} << 20))
      return llvm::createStringError("it passed the memory limit of " +
                                     llvm::Twine(limits.memoryMiB) + " MiB (--memory-limit)");
    return llvm::Error::success();
  }

  llvm::Expected<std::string> takeReply() const {
    if (std::optional<std::string> message = process->channel.receive()) {
      const auto reply = static_cast<Reply>(message->back());
      message->pop_back();
      if (reply == Reply::Failure)
        return llvm::createStringError(*message);
      return std::move(*message);
    }
    const support::ChildProcess::Ending ending = process->end();
    return llvm::createStringError(ending.signal == SIGKILL
                                       ? "the system killed its worker; if memory ran out, lower -j"
                                       : "internal error: its worker " + ending.describe());
  }
};

} // namespace

void runInWorkers(size_t count, const WorkerLimits &limits, Task task, TaskReceiver receive) {
  std::vector<Worker> workers;
  Clock::time_point lastWatch = Clock::now();
  for (size_t next = 0; next < count || !workers.empty();) {
    for (; next < count && workers.size() < limits.jobs; ++next) {
      auto process = support::ChildProcess::start(
          [&](const support::Channel &channel) { work(task, next, channel); });
      if (process) {
        workers.push_back({next, std::move(*process)});
      } else if (workers.empty()) {
        receive(next, llvm::createStringError("cannot start a worker: " +
                                              llvm::toString(process.takeError())));
      } else {
        // Out of processes or descriptors: try again when a worker has finished.
        llvm::consumeError(process.takeError());
        break;
      }
    }
    support::Channel::waitForAny(
        llvm::map_to_vector(workers, [](const Worker &each) { return &each.process->channel; }),
        support::ChildProcess::kWatchInterval);
    const Clock::duration passed = Clock::now() - lastWatch;
    lastWatch += passed;
    std::erase_if(workers, [&](Worker &worker) {
      // A longer gap means that the run was suspended, which is not the worker's doing.
      worker.age += std::min<Clock::duration>(passed, std::chrono::seconds(1));
      if (worker.process->channel.waitForNews({})) {
        receive(worker.index, worker.takeReply());
        return true;
      }
      llvm::Error error = worker.checkLimits(limits);
      const bool isStopped = static_cast<bool>(error);
      if (isStopped)
        receive(worker.index, std::move(error));
      return isStopped;
    });
  }
}

} // namespace indexlint::engine
