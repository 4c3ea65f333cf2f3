#include "checks/support/process/Channel.h"

#include "llvm/Support/Errno.h"

#include <cstdint>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace indexlint::support {
namespace {

template <typename Byte, typename Transfer>
bool transferAll(Transfer transfer, int descriptor, Byte *bytes, size_t count) {
  while (count != 0) {
    const ssize_t done =
        llvm::sys::RetryAfterSignal(-1, transfer, descriptor, bytes, count, MSG_NOSIGNAL);
    if (done <= 0)
      return false;
    bytes += done;
    count -= done;
  }
  return true;
}

} // namespace

Channel::~Channel() { close(descriptor); }

bool Channel::send(llvm::StringRef message) const {
  const uint64_t size = message.size();
  return transferAll(&::send, descriptor, reinterpret_cast<const char *>(&size), sizeof size) &&
         transferAll(&::send, descriptor, message.begin(), size);
}

std::optional<std::string> Channel::receive() const {
  uint64_t size = 0;
  if (!transferAll(&recv, descriptor, reinterpret_cast<char *>(&size), sizeof size))
    return std::nullopt;
  std::string message(size, '\0');
  if (!transferAll(&recv, descriptor, message.data(), size))
    return std::nullopt;
  return message;
}

bool Channel::waitForAny(llvm::ArrayRef<const Channel *> channels, std::chrono::milliseconds time) {
  llvm::SmallVector<pollfd> requests;
  for (const Channel *channel : channels)
    requests.push_back({.fd = channel->descriptor, .events = POLLIN, .revents = 0});
  return poll(requests.data(), requests.size(), static_cast<int>(time.count())) > 0;
}

} // namespace indexlint::support
