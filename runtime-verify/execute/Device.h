#pragma once

#include "runtime-verify/Verification.h"
#include "runtime-verify/instrument/Instrument.h"
#include "runtime-verify/screen/Plan.h"

#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>

namespace indexlint::runtime {

/// What one run may use.
struct Capacity {
  uint64_t bytes = 0;
  /// Steps of all threads together: a second or two's worth under the monitor.
  uint64_t work = 0;
  /// For a block under the screen.
  uint64_t blockBytes = 0;
};

/// The parts of the monitor that a run uses, beyond the checks of bounds.
struct MonitorNeeds {
  bool shadow = false;
  bool synchronisation = false;
  /// Clocks, for what fences and gates order.
  bool order = false;
};

/// An instrumented module.
struct Source {
  OwnedModule code;
  /// What profilers are to call it.
  std::string name;
  /// A path, or empty.
  std::string libdevice;
};

/// How much of an allocation is likely to be touched.
enum class Use : uint8_t { Most, Little };

struct Allocation {
  monitor::Address address = 0;
  /// Frees it.
  std::shared_ptr<void> owner;
};

class MonitoredKernel {
public:
  struct Workers {
    uint32_t useful = 1;
    /// How many can run at the same time, if they must.
    uint32_t mostTogether = 1;
  };

  virtual ~MonitoredKernel() = default;
  virtual llvm::Expected<Workers> workers(uint32_t threadsPerBlock) const = 0;
  /// Runs the workers on the `monitor::Run` at an address, to their end.
  virtual llvm::Error run(monitor::Address run, monitor::Shift shift, uint32_t threadsPerBlock) = 0;
};

class ScreenedKernel {
public:
  virtual ~ScreenedKernel() = default;
  virtual llvm::Error run(const screen::Launch &launch, const Triple &grid,
                          const Triple &block) = 0;
};

/// A back end. Any thread may compile; one does all else.
class Device {
public:
  virtual ~Device() = default;

  /// Does the slow part of opening it, once. Only compiling may begin before this has succeeded.
  virtual llvm::Error start() = 0;

  virtual Backend backend() const = 0;
  virtual std::string name() const = 0;
  virtual Abilities abilitiesWith(llvm::StringRef libdevice) const = 0;
  /// False after an error that only a new process recovers from.
  virtual bool isUsable() const = 0;

  /// Who refuses the launch and why, or nothing if it is accepted.
  virtual llvm::Expected<std::optional<std::string>> refusalOf(const Replay &replay,
                                                               const KernelDemands &demands) = 0;

  /// The same for a block that needs more registers than there are. Only a GPU can tell.
  virtual std::optional<std::string>
  shortageOfRegisters(const CompiledKernel &kernel, llvm::StringRef libdevice, int64_t threads) = 0;
  /// The same for a copy of `bytes` from `offset` of an allocation.
  virtual llvm::Expected<std::optional<std::string>>
  refusalOfCopy(uint64_t allocated, int64_t offset, uint64_t bytes) = 0;

  virtual llvm::Expected<std::unique_ptr<MonitoredKernel>> withMonitor(Source source,
                                                                       MonitorNeeds needs) = 0;
  virtual llvm::Expected<std::unique_ptr<ScreenedKernel>> withScreen(Source source,
                                                                     bool synchronises) = 0;

  virtual llvm::Expected<Capacity> capacity() = 0;
  /// Zeroed memory, aligned to 256 bytes.
  virtual llvm::Expected<Allocation> allocate(uint64_t bytes, Use use) = 0;
  virtual llvm::Error write(monitor::Address to, const void *from, size_t bytes) = 0;
  virtual llvm::Error read(void *to, monitor::Address from, size_t bytes) = 0;
  virtual llvm::Error copy(monitor::Address to, monitor::Address from, size_t bytes) = 0;
};

std::unique_ptr<Device> openCpu(uint64_t memoryBytes);
llvm::Expected<std::unique_ptr<Device>> openGpu();

} // namespace indexlint::runtime
