#pragma once

#include "runtime-verify/execute/Device.h"
#include "runtime-verify/record/Unpacker.h"

#include <map>

namespace indexlint::runtime {

/// Gives out aligned offsets.
class Packer {
public:
  explicit Packer(uint64_t alignment) : alignment(alignment) {}

  uint64_t place(uint64_t bytes) {
    return std::exchange(end, llvm::alignTo(end + bytes, alignment));
  }
  uint64_t size() const { return end; }

private:
  uint64_t alignment;
  uint64_t end = 0;
};

/// The file of what a region held in a recording, if that can make a difference to the run.
llvm::StringRef contentsFileOf(const Trial &trial, const KernelMap &map, size_t region);

/// Calls `use` for each byte that is set over that file's contents, or over zeros.
void forEachInitialByte(const Trial &trial, const KernelMap &map, size_t region,
                        llvm::function_ref<void(uint64_t offset, uint8_t value)> use);

/// Gives global memory what it holds at the start of a run. Files stay on the device while there is
/// room, since launches share most of theirs.
class Contents {
public:
  explicit Contents(Device &device) : device(device) {}

  /// Brings a run's files to the device ahead of it. What goes wrong shows again in `fill`.
  void prepare(const Trial &trial, const KernelMap &map);
  /// For a region that lies in one piece, and is zero so far.
  llvm::Error fill(monitor::Address to, const Trial &trial, const KernelMap &map, size_t region);

private:
  /// Where a region's file lies on the device, until the next call; 0 if it needs none.
  llvm::Expected<monitor::Address> fetch(const Trial &trial, const KernelMap &map, size_t region);

  Device &device;
  record::Unpacker unpacker;
  std::map<std::pair<std::string, uint64_t>, Allocation> kept;
  uint64_t keptBytes = 0;
};

} // namespace indexlint::runtime
