#include "checks/execute/machine/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

/// A larger part of a region is not set page by page.
constexpr uint64_t kLargestPart = uint64_t{1} << 20;
constexpr int64_t kBytesPerStep = 32;

void setPage(std::vector<uint8_t> &page, uint64_t bytes, Byte byte) {
  page.resize(2 * bytes);
  std::fill_n(page.begin(), bytes, byte.value);
  std::fill_n(page.begin() + static_cast<ptrdiff_t>(bytes), bytes, byte.marks);
}

uint8_t asCopied(uint8_t marks) { return marks == kUnset ? uint8_t{kUnknown} : marks; }

/// A quick test for what has been forgotten before, as most is. It may fail to tell.
bool isAllUnknown(const Memory::Region &region, uint64_t offset, uint64_t count) {
  const uint8_t *values = region.inWindow(offset, count);
  if (values == nullptr || count == 0)
    return false;
  const uint8_t *marks = values + region.windowBytes;
  return marks[0] == kUnknown && std::equal(marks + 1, marks + count, marks);
}

} // namespace

Word detail::withMarks(uint64_t bits, uint64_t marks, unsigned count) {
  const auto first = static_cast<uint8_t>(marks);
  if (marks == first * (kEachByte >> (8 * (sizeof marks - count)))) {
    const auto origin = static_cast<uint8_t>(bits);
    if (first != kGarbage)
      return {bits, first};
    return origin < kMostOrigins ? Word{0, kGarbage | (1U << (kMarkBits + origin))} : kUnknownWord;
  }
  uint8_t all = 0;
  for (; marks != 0; marks >>= 8)
    all |= static_cast<uint8_t>(marks);
  return {bits, (all & kNotKnown) != 0 ? uint32_t{kUnknown} : all};
}

Memory::Memory() : regions(kTextRegion) {
  add({.space = MemorySpace::Constant, .bytes = kEndless}, kUnknownByte);
}

RegionId Memory::add(const Allocation &allocation, Byte background) {
  if (unused.empty()) {
    unused.push_back(static_cast<RegionId>(regions.size()));
    regions.emplace_back();
  }
  const RegionId id = unused.back();
  unused.pop_back();
  Region &region = regions[id];
  static_cast<Allocation &>(region) = allocation;
  region.background = background;
  region.windowBegin = 0;
  region.windowBytes = allocation.bytes <= kPageBytes ? allocation.bytes : 0;
  setPage(region.onlyPage, region.windowBytes, background);
  region.window = region.onlyPage.data();
  work += static_cast<int64_t>(region.windowBytes) / kBytesPerStep;
  return id;
}

void Memory::release(RegionId id) {
  Region &region = regions[id];
  region.isStray = region.hasEscaped = false;
  region.bytes = region.windowBytes = 0;
  if (!region.pages.empty())
    region.pages.shrink_and_clear();
  unused.push_back(id);
}

void Memory::makeEndless(RegionId id) {
  Region &region = regions[id];
  const uint64_t before = std::exchange(region.bytes, kEndless);
  if (before > kPageBytes)
    return;
  region.background = kUnknownByte;
  region.windowBytes = 0;
  turnTo(region, 0, true);
  std::copy_n(region.onlyPage.data(), before, region.window);
  std::copy_n(region.onlyPage.data() + before, before, region.window + kPageBytes);
}

bool Memory::turnTo(Region &region, uint64_t offset, bool isWriting) {
  if (offset - region.windowBegin < region.windowBytes)
    return true;
  const uint64_t number = offset / kPageBytes;
  auto page = region.pages.find(number);
  if (page == region.pages.end() && !isWriting)
    return false;
  const uint64_t bytes = std::min(kPageBytes, region.bytes - (number * kPageBytes));
  if (page == region.pages.end()) {
    page = region.pages.try_emplace(number).first;
    setPage(page->second, bytes, region.background);
    work += kPageBytes / 4;
  }
  region.window = page->second.data();
  region.windowBegin = number * kPageBytes;
  region.windowBytes = page->second.size() / 2;
  return offset - region.windowBegin < region.windowBytes;
}

Word Memory::load(uint64_t address, unsigned count) {
  Region &region = regions[regionOf(address)];
  const uint64_t offset = offsetOf(address);
  const bool hasPage = turnTo(region, offset, false);
  if (const uint8_t *values = region.inWindow(offset, count))
    return read(values, values + region.windowBytes, count);
  std::array<uint8_t, sizeof(uint64_t)> values{};
  std::array<uint8_t, sizeof(uint64_t)> marks{};
  values.fill(region.background.value);
  marks.fill(region.background.marks);
  if (hasPage || offset % kPageBytes + count > kPageBytes)
    for (unsigned at = 0; at < count; ++at)
      if (turnTo(region, offset + at, false)) {
        values[at] = *region.inWindow(offset + at, 1);
        marks[at] = region.inWindow(offset + at, 1)[region.windowBytes];
      }
  return read(values.data(), marks.data(), count);
}

void Memory::store(uint64_t address, unsigned count, Word word) {
  Region &region = regions[regionOf(address)];
  const uint64_t offset = offsetOf(address);
  if (!turnTo(region, offset, true))
    return;
  if (uint8_t *values = region.inWindow(offset, count))
    return write(values, values + region.windowBytes, count, word);
  for (unsigned at = 0; at < count; ++at)
    store(address + at, 1, {word.bits >> (8 * at), word.marks});
}

void Memory::fill(uint64_t address, uint64_t count, Byte byte) {
  Region &region = regions[regionOf(address)];
  if (region.bytes > kPageBytes && (count == region.bytes || count > kLargestPart)) {
    region.background = count == region.bytes ? byte : kUnknownByte;
    region.pages.clear();
    region.windowBytes = 0;
    return;
  }
  work += static_cast<int64_t>(count) / kBytesPerStep;
  for (uint64_t offset = offsetOf(address), end = offset + count; offset < end;) {
    uint64_t part = std::min(end - offset, kPageBytes - (offset % kPageBytes));
    if (turnTo(region, offset, byte != region.background)) {
      part = std::min(part, region.windowBegin + region.windowBytes - offset);
      std::fill_n(region.inWindow(offset, part), part, byte.value);
      std::fill_n(region.inWindow(offset, part) + region.windowBytes, part, byte.marks);
    }
    offset += part;
  }
}

void Memory::forEachPage(RegionId id, llvm::function_ref<void(uint64_t, uint64_t)> visit) {
  if (regions[id].bytes <= kPageBytes)
    return visit(0, regions[id].bytes);
  auto numbers = llvm::to_vector(regions[id].pages.keys());
  llvm::sort(numbers);
  work += static_cast<int64_t>(numbers.size());
  for (const uint64_t number : numbers)
    visit(number * kPageBytes, regions[id].pages[number].size() / 2);
}

void Memory::copyPages(uint64_t to, uint64_t from, uint64_t count) {
  Region &source = regions[regionOf(from)];
  Region &target = regions[regionOf(to)];
  const uint64_t begin = offsetOf(from);
  const auto copyPage = [&](uint64_t first, uint64_t bytes) {
    const uint64_t end = std::min(first + bytes, begin + count);
    for (uint64_t offset = std::max(first, begin); offset < end;) {
      const uint64_t place = offsetOf(to) + offset - begin;
      if (!turnTo(source, offset, false) || !turnTo(target, place, true))
        return;
      const uint64_t part = std::min(end - offset, target.windowBegin + target.windowBytes - place);
      const uint8_t *values = source.inWindow(offset, 1);
      uint8_t *copied = target.inWindow(place, 1);
      std::copy_n(values, part, copied);
      std::transform(values + source.windowBytes, values + source.windowBytes + part,
                     copied + target.windowBytes, asCopied);
      work += static_cast<int64_t>(part) / kBytesPerStep;
      offset += part;
    }
  };
  if (count > kLargestPart)
    return forEachPage(regionOf(from), copyPage);
  for (uint64_t first = begin - (begin % kPageBytes); first < begin + count; first += kPageBytes)
    copyPage(first, kPageBytes);
}

void Memory::copy(uint64_t to, uint64_t from, uint64_t count) {
  if (regionOf(to) == regionOf(from)) {
    const RegionId between = add({.bytes = count}, kUnknownByte);
    copy(addressOf(between), from, count);
    copy(to, addressOf(between), count);
    return release(between);
  }
  const Region &source = regions[regionOf(from)];
  regions[regionOf(to)].holdsPointers |= source.holdsPointers;
  if (source.inWindow(offsetOf(from), count) == nullptr)
    fill(to, count, {source.background.value, asCopied(source.background.marks)});
  copyPages(to, from, count);
}

void Memory::forEachPointer(RegionId id, uint64_t begin, uint64_t end,
                            llvm::function_ref<void(uint64_t)> visit) {
  if (!regions[id].holdsPointers)
    return;
  constexpr uint64_t kWidth = sizeof(uint64_t);
  forEachPage(id, [&](uint64_t first, uint64_t bytes) {
    if (begin <= first && first + bytes <= end && isAllUnknown(regions[id], first, bytes)) {
      work += static_cast<int64_t>(bytes / kWidth);
      return;
    }
    for (uint64_t at = std::max(first, begin - (begin % kWidth));
         at < end && at + kWidth <= first + bytes; at += kWidth, ++work)
      if (const Word word = load(addressOf(id) + at, kWidth);
          find(word.bits) != nullptr && (word.marks & kUnknown) == 0)
        visit(word.bits);
  });
}

void Memory::forget(uint64_t address, uint64_t count) {
  const RegionId id = regionOf(address);
  if (id == kTextRegion)
    return;
  const uint64_t begin = offsetOf(address);
  bool isLoss = false;
  if (Region &region = regions[id]; count > kPageBytes) {
    isLoss = region.background != kUnknownByte || !region.pages.empty();
    if (count < region.bytes && isLoss)
      isLoss = count > kLargestPart || load(address, 1).marks != kUnknown ||
               load(address + count - 1, 1).marks != kUnknown;
  } else {
    for (uint64_t at = isAllUnknown(region, begin, count) ? count : 0; at < count && !isLoss; ++at)
      isLoss = (load(address + at, 1).marks & kGarbage) != kUnknown;
    work += static_cast<int64_t>(count);
  }
  losses += isLoss ? 1 : 0;
  const bool isWhole = count > kLargestPart;
  forEachPointer(id, isWhole ? 0 : begin, isWhole ? kEndless : begin + count,
                 [&](uint64_t pointer) { markStray(pointer); });
  fill(address, count, kUnknownByte);
}

void Memory::markStray(uint64_t address) {
  if (Region *region = find(address); region != nullptr && !std::exchange(region->isStray, true))
    strays.push_back(regionOf(address));
}

void Memory::markEscaped(RegionId id) {
  regions[id].hasEscaped = true;
  markStray(addressOf(id));
}

void Memory::forgetDeviceData() {
  work += static_cast<int64_t>(regions.size());
  for (RegionId id = kTextRegion; id < regions.size(); ++id)
    if (regions[id].space == MemorySpace::Global && !regions[id].holdsPointers)
      forget(id);
}

void Memory::forgetStrays(bool isDeviceAlone) {
  llvm::erase_if(strays, [&](RegionId id) { return !regions[id].isStray; });
  // By position, since each may add others.
  for (size_t at = 0; at < strays.size(); ++at, ++work) // NOLINT(modernize-loop-convert)
    if (const Region &stray = regions[strays[at]];
        stray.space != MemorySpace::Constant &&
        (!isDeviceAlone || stray.space != MemorySpace::Host || stray.isPinned))
      forget(strays[at]);
}

void Memory::forgetEscaped(bool isDeviceAlone) {
  Regions reached;
  for (const RegionId id : strays)
    if (regions[id].hasEscaped && (!isDeviceAlone || regions[id].space != MemorySpace::Host))
      reached.insert(id);
  work += static_cast<int64_t>(strays.size());
  addReachable(reached);
  for (const RegionId id : reached) {
    markEscaped(id);
    forget(id);
  }
}

void Memory::addReachable(Regions &reached) {
  for (size_t at = 0; at < reached.size(); ++at)
    forEachPointer(reached[at], 0, kEndless,
                   [&](uint64_t pointer) { reached.insert(regionOf(pointer)); });
}

} // namespace indexlint::execute
