#include "runtime-verify/ChildProcess.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace indexlint {
namespace {

constexpr std::chrono::milliseconds kWatchInterval{50};

/// Whatever befalls the child must not show in the parent's output or leave files behind.
void isolateChild() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  llvm::sys::Process::PreventCoreFiles();
  const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(nowhere, stream);
}

} // namespace

llvm::Expected<std::unique_ptr<ChildProcess>>
ChildProcess::start(llvm::function_ref<void(const Channel &)> work) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return llvm::createStringError("cannot open a socket: " + llvm::sys::StrError());
  const Channel childsEnd(ends[1]);
  const pid_t id = fork();
  if (id > 0)
    return std::make_unique<ChildProcess>(id, ends[0]);
  const std::string problem = llvm::sys::StrError();
  close(ends[0]);
  if (id < 0)
    return llvm::createStringError("cannot start a process: " + problem);
  isolateChild();
  work(childsEnd);
  _exit(0);
}

ChildProcess::~ChildProcess() { end(); }

// A child that is gone shows at the next `receive`.
void ChildProcess::send(llvm::StringRef message) const { channel.send(message); }

llvm::Expected<std::string> ChildProcess::receive(std::chrono::steady_clock::time_point deadline,
                                                  uint64_t memoryLimitBytes) {
  // The driver reserves vast address ranges, so a limit on those cannot do this job.
  do {
    if (residentBytes() > memoryLimitBytes)
      return llvm::createStringError(
          llvm::formatv("the run needs more than {0} MiB of memory", memoryLimitBytes >> 20));
    if (std::chrono::steady_clock::now() > deadline)
      return llvm::createStringError("the run passed its time limit");
  } while (!channel.waitForNews(kWatchInterval));
  if (std::optional<std::string> message = channel.receive())
    return std::move(*message);
  const int status = end();
  if (WIFSIGNALED(status))
    return llvm::createStringError(
        llvm::formatv("the process of the run crashed ({0})", strsignal(WTERMSIG(status))));
  return llvm::createStringError(
      llvm::formatv("the process of the run ended with status {0}", WEXITSTATUS(status)));
}

uint64_t ChildProcess::residentBytes() const {
  const auto file = llvm::MemoryBuffer::getFileAsStream("/proc/" + llvm::Twine(id) + "/statm");
  uint64_t pages = 0;
  if (!file || (*file)->getBuffer().split(' ').second.split(' ').first.getAsInteger(10, pages))
    return 0;
  return pages * llvm::sys::Process::getPageSizeEstimate();
}

int ChildProcess::end() {
  int status = 0;
  if (const pid_t child = std::exchange(id, 0); child != 0) {
    kill(child, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  }
  return status;
}

} // namespace indexlint
