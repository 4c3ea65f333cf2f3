#include "runtime-verify/record/injected/AddressSpace.h"

#include "runtime-verify/record/Format.h"

#include "llvm/Support/MathExtras.h"

namespace indexlint::record {
namespace {

std::optional<AddressSpace::Buffer> find(const Ranges &ranges, uint64_t address) {
  auto entry = ranges.upper_bound(address);
  if (entry == ranges.begin())
    return std::nullopt;
  const auto [start, bytes] = *--entry;
  return address - start < bytes ? std::optional(AddressSpace::Buffer{start, bytes}) : std::nullopt;
}

} // namespace

std::optional<AddressSpace::Buffer> AddressSpace::rangeAt(uint64_t address, int startAttribute,
                                                          int sizeAttribute) const {
  Buffer range;
  if (driver.pointerGetAttribute(&range.address, startAttribute, address) != 0 ||
      driver.pointerGetAttribute(&range.bytes, sizeAttribute, address) != 0 ||
      address - range.address >= range.bytes)
    return std::nullopt;
  return range;
}

// Of addresses that a program has reserved, only those that it has mapped are memory. Pieces that
// it has mapped end to end make one buffer.
std::optional<AddressSpace::Buffer> AddressSpace::allocationAt(uint64_t address) const {
  const auto mappingAt = [&](uint64_t any) {
    return rangeAt(any, DriverApi::MappingStart, DriverApi::MappingSize);
  };
  const std::optional<Buffer> range = rangeAt(address, DriverApi::RangeStart, DriverApi::RangeSize);
  std::optional<Buffer> piece = range ? mappingAt(address) : std::nullopt;
  if (!piece)
    return range;
  const uint64_t limit = range->address + range->bytes;
  uint64_t begin = piece->address;
  uint64_t end = begin + piece->bytes;
  while (begin > range->address && (piece = mappingAt(begin - 1)).has_value())
    begin = piece->address;
  while (end < limit && (piece = mappingAt(end)).has_value())
    end = piece->address + piece->bytes;
  begin = std::max(begin, range->address);
  return Buffer{begin, std::min(end, limit) - begin};
}

std::optional<AddressSpace::Buffer> AddressSpace::bufferAt(uint64_t address) {
  for (const auto &[owner, pool] : pools)
    if (pool && find(pool->segments, address))
      return find(pool->tensors, address);
  std::optional<Buffer> allocation = allocationAt(address);
  for (const Framework owner : frameworks) {
    if (!allocation || allocation->bytes % Pool::granuleOf(owner) != 0)
      continue;
    if (!pools.contains(owner)) {
      pools[owner] = Pool::ask(owner);
      return bufferAt(address);
    }
    allocation->mayBePool |= !pools[owner];
  }
  return allocation;
}

uint64_t AddressSpace::roomAt(uint64_t address) {
  constexpr uint64_t kFurthest = 64 << 10;
  uint64_t next = address;
  while (next - address < kFurthest && !bufferAt(next))
    next = llvm::alignTo(next + 1, kBufferAlignment);
  return next - address;
}

} // namespace indexlint::record
