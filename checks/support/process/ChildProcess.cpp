#include "checks/support/process/ChildProcess.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

#include <array>
#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace indexlint::support {
namespace {

uint64_t residentBytesOf(pid_t id) {
  const auto file = llvm::MemoryBuffer::getFileAsStream("/proc/" + llvm::Twine(id) + "/statm");
  uint64_t pages = 0;
  if (!file || (*file)->getBuffer().split(' ').second.split(' ').first.getAsInteger(10, pages))
    return 0;
  return pages * llvm::sys::Process::getPageSizeEstimate();
}

} // namespace

std::string ChildProcess::Ending::describe() const {
  return signal != 0 ? std::string("crashed (") + strsignal(signal) + ")"
                     : "exited with status " + std::to_string(status);
}

llvm::Expected<std::unique_ptr<ChildProcess>>
ChildProcess::start(llvm::function_ref<void(const Channel &)> work) {
  // A parent that ignores this signal passes that on, and exit statuses would then be lost.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return llvm::createStringError(llvm::sys::StrError());
  const Channel childsEnd(ends[1]);
  const pid_t parent = getpid();
  const pid_t id = fork();
  if (id > 0)
    return std::make_unique<ChildProcess>(id, ends[0]);
  const std::string problem = llvm::sys::StrError();
  close(ends[0]);
  if (id < 0)
    return llvm::createStringError(problem);
  // Nothing enforces its limits once the parent is gone.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == parent)
    work(childsEnd);
  _exit(0);
}

uint64_t ChildProcess::residentBytes() const { return residentBytesOf(id); }

ChildProcess::Ending ChildProcess::end() {
  int status = 0;
  if (const pid_t child = std::exchange(id, 0); child != 0) {
    kill(child, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  }
  return WIFSIGNALED(status) ? Ending{WTERMSIG(status), 0} : Ending{0, WEXITSTATUS(status)};
}

void ChildProcess::interrupt() {
  if (id != 0 && kill(id, SIGTERM) == 0)
    channel.waitForNews(kWatchInterval);
  end();
}

void ChildProcess::abandon() {
  if (const pid_t child = std::exchange(id, 0); child != 0)
    kill(child, SIGKILL);
}

uint64_t ownResidentBytes() { return residentBytesOf(getpid()); }

} // namespace indexlint::support
