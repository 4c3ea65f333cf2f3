#pragma once

#include "checks/support/process/Channel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <memory>
#include <sys/types.h>

namespace indexlint::support {

/// A fork of this process that ends with this object, or with this process.
class ChildProcess {
public:
  /// How often its owner should look at its time and memory. Limits on address space cannot do
  /// that job, since the GPU's driver reserves vast ranges.
  static constexpr std::chrono::milliseconds kWatchInterval{50};

  struct Ending {
    /// 0 unless a signal ended it.
    int signal = 0;
    int status = 0;

    /// "crashed (Segmentation fault)", "exited with status 3".
    std::string describe() const;
  };

  /// Call it with only one thread. The error is the system's reason.
  static llvm::Expected<std::unique_ptr<ChildProcess>>
  start(llvm::function_ref<void(const Channel &)> work);

  ChildProcess(pid_t id, int descriptor) : channel(descriptor), id(id) {}
  ~ChildProcess() { end(); }

  uint64_t residentBytes() const;
  /// Kills it, if it is still running.
  Ending end();
  /// Ends it with a signal on which it removes its temporary files.
  void interrupt();
  /// Kills it, and does not wait until it is gone.
  void abandon();

  const Channel channel;

private:
  pid_t id;
};

/// What a child of this process holds when it starts.
uint64_t ownResidentBytes();

} // namespace indexlint::support
