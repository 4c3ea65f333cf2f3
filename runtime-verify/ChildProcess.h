#pragma once

#include "runtime-verify/Channel.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <sys/types.h>

namespace indexlint {

/// A fork of this process that ends with this object, or with this process.
class ChildProcess {
public:
  static llvm::Expected<std::unique_ptr<ChildProcess>>
  start(llvm::function_ref<void(const Channel &)> work);

  ChildProcess(pid_t id, int descriptor) : id(id), channel(descriptor) {}
  ~ChildProcess();

  void send(llvm::StringRef message) const;
  /// The next message. Fails, with the reason, if the child ends or passes a limit first.
  llvm::Expected<std::string> receive(std::chrono::steady_clock::time_point deadline,
                                      uint64_t memoryLimitBytes);

private:
  uint64_t residentBytes() const;
  /// Returns the wait status.
  int end();

  pid_t id;
  Channel channel;
};

} // namespace indexlint
