#include "checks/execute/Regions.h"

#include "llvm/Support/MathExtras.h"

namespace indexlint::execute {

Regions::Regions(const Replay &replay) {
  for (const Replay::Buffer &given : replay.buffers) {
    const Word address = add(
        given.sizing == Replay::Sizing::Unknown ? std::nullopt : std::optional(given.bytes), false);
    preset(address, given.contents);
    if (given.background == Background::Unset)
      makeUnset(address, false);
  }
}

void Regions::makeUnset(Word address, bool isShared) {
  regions[address.region].isShared = isShared;
  regions[address.region].written.emplace();
}

bool Regions::isUnset(Word address) const {
  const std::optional<llvm::AddressRanges> &written = regions[address.region].written;
  return written && !written->contains(address.bits) && !isOutOfBounds(address, 1);
}

Word Regions::add(std::optional<uint64_t> bytes, bool isPrivate) {
  regions.push_back({bytes, isPrivate, {}});
  return {0, static_cast<uint32_t>(regions.size() - 1)};
}

void Regions::preset(Word address, llvm::ArrayRef<Replay::Scalar> contents) {
  for (const Replay::Scalar &scalar : contents)
    regions[address.region].cells[scalar.offset] = {
        scalar.bytes, {scalar.bits, scalar.buffer ? buffer(*scalar.buffer).region : 0}};
}

Word Regions::load(Word address, uint64_t bytes) const {
  const std::map<uint64_t, Cell> &cells = regions[address.region].cells;
  auto found = cells.upper_bound(address.bits);
  if (found == cells.begin())
    return kInvented;
  --found;
  if (found->first + found->second.bytes <= address.bits)
    return kInvented;
  if (found->first != address.bits || found->second.bytes != bytes)
    return {0, 0, true, found->second.value.isGarbage};
  Word value = found->second.value;
  value.isInvented |= address.isInvented;
  return value;
}

void Regions::store(Word address, uint64_t bytes, Word value) {
  Region &region = regions[address.region];
  if (const auto same = region.cells.find(address.bits);
      region.isPrivate && same != region.cells.end() && same->second.bytes == bytes) {
    same->second.value = value;
    return;
  }
  forget(address, bytes);
  if (region.isPrivate || (keepsAll && address.region != 0))
    region.cells[address.bits] = {bytes, value};
}

void Regions::copy(Word to, Word from, uint64_t bytes) {
  const std::map<uint64_t, Cell> &source = regions[from.region].cells;
  const std::map<uint64_t, Cell> copied(source.lower_bound(from.bits),
                                        source.lower_bound(llvm::SaturatingAdd(from.bits, bytes)));
  forget(to, bytes);
  for (const auto &[offset, cell] : copied)
    store({to.bits + offset - from.bits, to.region}, cell.bytes, cell.value);
}

void Regions::forget(Word address, uint64_t bytes) {
  if (std::optional<llvm::AddressRanges> &written = regions[address.region].written;
      written && keepsAll)
    written->insert({address.bits, llvm::SaturatingAdd(address.bits, bytes)});
  std::map<uint64_t, Cell> &cells = regions[address.region].cells;
  auto first = cells.lower_bound(address.bits);
  if (first != cells.begin() &&
      std::prev(first)->first + std::prev(first)->second.bytes > address.bits)
    --first;
  cells.erase(first, cells.lower_bound(llvm::SaturatingAdd(address.bits, bytes)));
}

bool Regions::isOutOfBounds(Word address, uint64_t bytes) const {
  const std::optional<uint64_t> size = regions[address.region].bytes;
  return address.region != 0 &&
         (static_cast<int64_t>(address.bits) < 0 || (size && address.bits + bytes > *size));
}

} // namespace indexlint::execute
