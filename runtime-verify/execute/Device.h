#pragma once

#include "checks/frontend/build/Compilation.h"
#include "runtime-verify/Verification.h"
#include "runtime-verify/instrument/Instrument.h"
#include "runtime-verify/monitor/Layout.h"

#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>

namespace indexlint::runtime {

/// What one run may use.
struct Capacity {
  uint64_t bytes = 0;
  uint32_t workers = 1;
  /// How many can run at the same time, if they must.
  uint32_t mostTogether = 1;
  /// Steps of all threads together: a second or two's worth.
  uint64_t work = 0;
};

/// The parts of the monitor that a run uses, beyond the checks of bounds.
struct MonitorNeeds {
  bool shadow = false;
  bool synchronisation = false;
  /// Clocks, for what fences and gates order.
  bool order = false;
};

/// A back end. It holds one kernel and one allocation at a time.
class Device {
public:
  virtual ~Device() = default;

  virtual Backend backend() const = 0;
  virtual std::string name() const = 0;
  virtual Abilities abilitiesFor(const frontend::Compilation &compilation) const = 0;
  /// False after an error that only a new process recovers from.
  virtual bool isUsable() const = 0;

  /// Who refuses the launch and why, or nothing if it is accepted.
  virtual llvm::Expected<std::optional<std::string>> refusalOf(const Replay &replay,
                                                               const KernelDemands &demands) = 0;

  /// The same for a block that needs more registers than there are. Only a GPU can tell.
  virtual std::optional<std::string> shortageOfRegisters(const CompiledKernel &kernel,
                                                         const frontend::Compilation &compilation,
                                                         int64_t threads) = 0;
  /// The same for a copy of `bytes` from `offset` of an allocation.
  virtual llvm::Expected<std::optional<std::string>>
  refusalOfCopy(uint64_t allocated, int64_t offset, uint64_t bytes) = 0;

  /// Takes an instrumented module, and frees what the last one used.
  virtual llvm::Error load(OwnedModule code, const frontend::Compilation &compilation,
                           MonitorNeeds needs) = 0;
  virtual llvm::Expected<Capacity> capacity(uint32_t threadsPerBlock) = 0;
  /// Zeroed memory, aligned to 256 bytes.
  virtual llvm::Expected<monitor::Address> allocate(uint64_t bytes) = 0;
  virtual llvm::Error write(monitor::Address to, const void *from, size_t bytes) = 0;
  virtual llvm::Error read(void *to, monitor::Address from, size_t bytes) = 0;
  /// Runs the workers on the `monitor::Run` at an address, to their end.
  virtual llvm::Error run(monitor::Address run, monitor::Shift shift, uint32_t threadsPerBlock) = 0;
};

std::unique_ptr<Device> openCpu(uint64_t memoryBytes);
llvm::Expected<std::unique_ptr<Device>> openGpu();

} // namespace indexlint::runtime
