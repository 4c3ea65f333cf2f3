#pragma once

#include "runtime-verify/record/injected/AddressSpace.h"
#include "runtime-verify/record/injected/Journal.h"
#include "runtime-verify/record/injected/Staging.h"

#include <map>
#include <vector>

namespace indexlint::record {

/// A launch, whichever of the driver's functions it was given to.
struct LaunchCall {
  const char *kernelName = nullptr;
  Handle function = nullptr;
  Shape shape{};
  std::array<uint32_t, 3> cluster{};
  Handle stream = nullptr;
  void **arguments = nullptr;
  void **extra = nullptr;
};

using Bytes = llvm::ArrayRef<uint8_t>;

/// The memory that one launch can reach, as it is before the kernel starts.
class Capture {
public:
  struct Allocation : AddressSpace::Buffer {
    /// For a variable.
    std::string symbol = {};
    std::optional<std::string> contents = std::nullopt;
    llvm::json::Array pointers = {};
  };

  Capture(const DriverApi &driver, const LaunchCall &call, llvm::ArrayRef<Bytes> arguments,
          Frameworks frameworks);

  /// At first only those that the arguments point to.
  llvm::ArrayRef<Allocation> allocations() const { return found; }

  void addVariables(llvm::ArrayRef<std::string> names);
  /// Waits for the work before the launch, and stores all contents. Gives the reason for those that
  /// it had to leave out.
  std::optional<llvm::StringRef> storeContents(Journal &journal, Staging &staging);
  llvm::json::Object describe() &&;

private:
  std::optional<size_t> allocationAt(uint64_t address);
  /// Each as its offset, its allocation and the offset there. Nothing if there are too many.
  std::optional<llvm::json::Array> pointersIn(Bytes bytes);
  std::optional<llvm::StringRef> awaitStream() const;

  const DriverApi &driver;
  const LaunchCall &call;
  AddressSpace memory;
  llvm::json::Array described;
  std::vector<Allocation> found;
  /// Positions in `found`, by the address just past each.
  std::map<uint64_t, size_t> byEnd;
  size_t pointerCount = 0;
};

} // namespace indexlint::record
