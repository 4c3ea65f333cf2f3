#include "tool/Workers.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/thread.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <exception>
#include <fstream>
#include <limits>
#include <new>
#include <optional>
#include <vector>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace indexlint {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned kStackBytes = 512U << 20;
constexpr int kHeapStepBytes = 256 << 20;
constexpr int kLargestHeapBlockBytes = 16 << 20;
constexpr std::chrono::milliseconds kWatchInterval{50};

/// A worker's exit status says what its pipe carried. Neither is one that a stray `exit` would use.
enum class Reply : uint8_t { Result = 70, Failure = 71 };

[[noreturn]] void replyAndExit(int pipe, Reply reply, llvm::StringRef bytes) {
  while (!bytes.empty()) {
    const ssize_t written =
        llvm::sys::RetryAfterSignal(-1, ::write, pipe, bytes.data(), bytes.size());
    if (written < 0)
      ::_exit(EXIT_FAILURE);
    bytes = bytes.drop_front(written);
  }
  ::_exit(static_cast<int>(reply));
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

[[noreturn]] void work(Task task, size_t index, int pipe) {
  growHeapByHugePages();
  llvm::install_fatal_error_handler(
      [](void *pipe, const char *reason, bool) {
        replyAndExit(*static_cast<int *>(pipe), Reply::Failure,
                     std::string("internal error: ") + reason);
      },
      &pipe);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { throw std::bad_alloc(); });

  llvm::thread(std::optional(kStackBytes), [&] {
    try {
      llvm::Expected<std::string> result = task(index);
      if (result)
        replyAndExit(pipe, Reply::Result, *result);
      replyAndExit(pipe, Reply::Failure, llvm::toString(result.takeError()));
    } catch (const std::bad_alloc &) {
      replyAndExit(pipe, Reply::Failure, "the machine ran out of memory");
    } catch (const std::exception &exception) {
      replyAndExit(pipe, Reply::Failure, std::string("internal error: ") + exception.what());
    }
  }).join();
  llvm_unreachable("the thread ends the process");
}

uint64_t residentBytes(pid_t process) {
  uint64_t mappedPages = 0;
  uint64_t residentPages = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mappedPages >> residentPages;
  return residentPages * ::sysconf(_SC_PAGESIZE);
}

/// The parent's view of one running task.
class Worker {
public:
  static llvm::Expected<Worker> start(Task task, size_t index) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
      return cannotStart(errno);
    const pid_t parent = ::getpid();
    const pid_t process = ::fork();
    const int forkError = errno;
    if (process == 0) {
      // Nothing enforces the limits once the parent is gone.
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (::getppid() != parent)
        ::_exit(EXIT_FAILURE);
      work(task, index, ends[1]);
    }
    ::close(ends[1]);
    if (process < 0) {
      ::close(ends[0]);
      return cannotStart(forkError);
    }
    return Worker(index, process, ends[0]);
  }

  size_t taskIndex() const { return index; }
  pollfd toPoll() const { return {.fd = pipe, .events = POLLIN, .revents = 0}; }

  /// Takes what is waiting in the pipe. False once the worker has closed it.
  bool readMore() {
    std::array<char, 1 << 16> buffer;
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, ::read, pipe, buffer.data(), buffer.size());
    if (count > 0)
      received.append(buffer.data(), count);
    return count > 0;
  }

  void enforce(const WorkerLimits &limits, Clock::duration timePassed) {
    age += timePassed;
    if (age > limits.time)
      stop("it passed the time limit of " + llvm::Twine(limits.time.count()) + " s (--time-limit)");
    else if (residentBytes(process) > inheritedBytes + (uint64_t{limits.memoryMiB} << 20))
      stop("it passed the memory limit of " + llvm::Twine(limits.memoryMiB) +
           " MiB (--memory-limit)");
  }

  llvm::Expected<std::string> finish() {
    ::close(pipe);
    int status = 0;
    llvm::sys::RetryAfterSignal(-1, ::waitpid, process, &status, 0);
    if (!whyStopped.empty())
      return llvm::createStringError(whyStopped);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
      return llvm::createStringError("the system killed its worker; if memory ran out, lower -j");
    if (WIFSIGNALED(status))
      return llvm::createStringError(llvm::Twine("internal error: its worker crashed (") +
                                     ::strsignal(WTERMSIG(status)) + ")");
    switch (static_cast<Reply>(WEXITSTATUS(status))) {
    case Reply::Result:
      return std::move(received);
    case Reply::Failure:
      return llvm::createStringError(received);
    }
    return llvm::createStringError("internal error: its worker exited with status " +
                                   llvm::Twine(WEXITSTATUS(status)));
  }

private:
  Worker(size_t index, pid_t process, int pipe)
      : index(index), process(process), pipe(pipe), inheritedBytes(residentBytes(::getpid())) {}

  static llvm::Error cannotStart(int errorNumber) {
    return llvm::createStringError("cannot start a worker: " + llvm::sys::StrError(errorNumber));
  }

  void stop(const llvm::Twine &reason) {
    if (whyStopped.empty())
      whyStopped = reason.str();
    ::kill(process, SIGKILL);
  }

  size_t index;
  pid_t process;
  int pipe;
  uint64_t inheritedBytes;
  Clock::duration age{};
  std::string received;
  std::string whyStopped;
};

void collectReplies(std::vector<Worker> &workers, TaskReceiver receive) {
  std::vector<pollfd> pipes;
  pipes.reserve(workers.size());
  for (const Worker &worker : workers)
    pipes.push_back(worker.toPoll());
  ::poll(pipes.data(), pipes.size(), kWatchInterval.count());
  for (size_t at = workers.size(); at-- > 0;)
    if (pipes[at].revents != 0 && !workers[at].readMore()) {
      receive(workers[at].taskIndex(), workers[at].finish());
      workers.erase(workers.begin() + at);
    }
}

} // namespace

void runInWorkers(size_t count, const WorkerLimits &limits, Task task, TaskReceiver receive) {
  // A parent that ignores this signal passes that on, and exit statuses would then be lost.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Worker> workers;
  Clock::time_point lastWatch = Clock::now();
  for (size_t next = 0; next < count || !workers.empty();) {
    for (; next < count && workers.size() < limits.jobs; ++next) {
      llvm::Expected<Worker> worker = Worker::start(task, next);
      if (worker) {
        workers.push_back(std::move(*worker));
      } else if (workers.empty()) {
        receive(next, worker.takeError());
      } else {
        // Out of processes or descriptors: try again when a worker has finished.
        llvm::consumeError(worker.takeError());
        break;
      }
    }
    collectReplies(workers, receive);
    if (const Clock::duration passed = Clock::now() - lastWatch; passed >= kWatchInterval) {
      lastWatch += passed;
      // A longer gap means that the run was suspended, which is not the workers' doing.
      for (Worker &worker : workers)
        worker.enforce(limits, std::min<Clock::duration>(passed, std::chrono::seconds(1)));
    }
  }
}

} // namespace indexlint
