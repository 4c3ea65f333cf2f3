#pragma once

#include "runtime-verify/record/injected/Cuda.h"
#include "runtime-verify/record/injected/Pool.h"

namespace indexlint::record {

/// Tells which buffer an address lies in, at one moment.
class AddressSpace {
public:
  struct Buffer {
    uint64_t address = 0;
    uint64_t bytes = 0;
    /// Whether it may be a piece of a pool, in which the tensors could not be told apart.
    bool mayBePool = false;
  };

  AddressSpace(const DriverApi &driver, Frameworks frameworks)
      : driver(driver), frameworks(std::move(frameworks)) {}

  std::optional<Buffer> bufferAt(uint64_t address);
  /// How many bytes from an address on are known to lie in no buffer.
  uint64_t roomAt(uint64_t address);

private:
  std::optional<Buffer> rangeAt(uint64_t address, int startAttribute, int sizeAttribute) const;
  std::optional<Buffer> allocationAt(uint64_t address) const;

  const DriverApi &driver;
  Frameworks frameworks;
  /// Of those that were asked.
  std::map<Framework, std::optional<Pool>> pools;
};

} // namespace indexlint::record
