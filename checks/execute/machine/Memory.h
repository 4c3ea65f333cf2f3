#pragma once

#include "checks/execute/code/Word.h"
#include "checks/model/program/Program.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

#include <bit>
#include <cstring>
#include <memory>

namespace indexlint::execute {

/// A byte of memory, with its marks.
struct Byte {
  uint8_t value = 0;
  uint8_t marks = 0;

  bool operator==(const Byte &) const = default;
};

inline constexpr Byte kUnknownByte{0, kUnknown};
inline constexpr Byte kUnsetByte{0, kUnset};
/// An argument's bytes are sizes to the host, and data to the device.
inline constexpr Byte kOpenArgument{0, kOpen};
inline constexpr Byte kOpenSize{1, kOpen};
inline constexpr Byte kOpenData{2, kOpen};
/// For a region whose end is not known.
inline constexpr uint64_t kEndless = kHalfSpan;

/// What is known of a region, apart from its contents.
struct Allocation {
  MemorySpace space = MemorySpace::Host;
  uint64_t bytes = 0;
  llvm::StringRef name = {};
  SourceRange origin = {};
  const Global *global = nullptr;
  /// The arm of an undecided branch in which it came to be, or 0.
  uint32_t arm = 0;
  uint32_t sizeMarks = 0;
  bool holdsPointers = false;
  bool isPageable = false;
  bool isPinned = false;
  bool isOnDeviceAlone = false;
  /// Pinned or managed.
  bool isOnBothSides = false;
  bool isFreed = false;
  /// Whether code that is not followed may have its address.
  bool hasEscaped = false;
  /// Whether a pointer of unknown value may lead to it.
  bool isStray = false;
  /// Whether the running kernel may write it.
  bool isWatched = false;
};

using Regions = llvm::SmallSetVector<RegionId, 16>;

/// The regions of a run. A large one has only the pages that were written; all its other bytes are
/// one background.
class Memory {
public:
  static constexpr uint64_t kPageBytes = 4096;

  struct Region : Allocation {
    /// The page that was used last. Its marks follow its values.
    uint8_t *window = nullptr;
    uint64_t windowBegin = 0;
    uint64_t windowBytes = 0;
    Byte background;
    std::vector<uint8_t> onlyPage;
    llvm::DenseMap<uint64_t, std::vector<uint8_t>> pages;

    /// Null unless all the bytes lie in the window.
    uint8_t *inWindow(uint64_t offset, uint64_t count) const {
      const uint64_t at = offset - windowBegin;
      return at < windowBytes && at + count <= windowBytes ? window + at : nullptr;
    }
    bool holds(int64_t offset, uint64_t count) const {
      return offset >= 0 && count <= bytes && static_cast<uint64_t>(offset) <= bytes - count;
    }
  };

  Memory();

  RegionId add(const Allocation &allocation, Byte background);
  /// Its number may be given out again.
  void release(RegionId id);
  void makeEndless(RegionId id);
  Region &operator[](RegionId id) { return regions[id]; }
  const Region &operator[](RegionId id) const { return regions[id]; }
  /// Null unless the number is an address in a region.
  Region *find(uint64_t address) {
    const RegionId id = regionOf(address);
    return id > kFunctionRegion && id < regions.size() ? &regions[id] : nullptr;
  }

  // The bytes that these are given lie within their regions. A word has at most 8.
  Word load(uint64_t address, unsigned count);
  void store(uint64_t address, unsigned count, Word word);
  void fill(uint64_t address, uint64_t count, Byte byte);
  /// What is unset arrives as merely unknown.
  void copy(uint64_t to, uint64_t from, uint64_t count);
  /// Makes the bytes unknown. Where they led to is now a stray.
  void forget(uint64_t address, uint64_t count);
  void forget(RegionId id) { forget(addressOf(id), regions[id].bytes); }

  void markStray(uint64_t address);
  void markEscaped(RegionId id);
  /// For a write through a pointer of unknown value.
  void forgetStrays(bool isDeviceAlone);
  /// But for the tables of pointers in it.
  void forgetDeviceData();
  void forgetEscaped(bool isDeviceAlone);
  /// Adds all that the regions lead to.
  void addReachable(Regions &reached);
  /// In the order of their offsets; `visit` gets those of a page and its size.
  void forEachPage(RegionId id, llvm::function_ref<void(uint64_t, uint64_t)> visit);

  static Word read(const uint8_t *values, const uint8_t *marks, unsigned count);
  static void write(uint8_t *values, uint8_t *marks, unsigned count, Word word);

  /// How often something known has become unknown.
  uint64_t losses = 0;
  /// What bulk work has cost since that was last charged, in steps.
  int64_t work = 0;

private:
  /// Moves the window there. Without `isWriting`, a page that is all background is not made.
  bool turnTo(Region &region, uint64_t offset, bool isWriting);
  void forEachPointer(RegionId id, uint64_t begin, uint64_t end,
                      llvm::function_ref<void(uint64_t)> visit);
  void copyPages(uint64_t to, uint64_t from, uint64_t count);

  /// It moves them as it grows, where `std::vector` would copy the pages from under the windows.
  llvm::SmallVector<Region, 0> regions;
  std::vector<RegionId> unused;
  std::vector<RegionId> strays;
};

namespace detail {

inline uint64_t readBits(const uint8_t *bytes, unsigned count) {
  const auto as = [&](auto bits) {
    std::memcpy(&bits, bytes, sizeof bits);
    return uint64_t{bits};
  };
  if (count == sizeof(uint32_t))
    return as(uint32_t{});
  if (count == sizeof(uint64_t))
    return as(uint64_t{});
  return count == sizeof(uint16_t) ? as(uint16_t{}) : *bytes;
}

inline void writeBits(uint8_t *bytes, unsigned count, uint64_t bits) {
  if (count == sizeof(uint32_t))
    std::memcpy(bytes, &bits, sizeof(uint32_t));
  else if (count == sizeof(uint64_t))
    std::memcpy(bytes, &bits, sizeof(uint64_t));
  else
    std::memcpy(bytes, &bits, count);
}

Word withMarks(uint64_t bits, uint64_t marks, unsigned count);

inline constexpr uint64_t kEachByte = 0x0101010101010101;

} // namespace detail

inline Word Memory::read(const uint8_t *values, const uint8_t *marks, unsigned count) {
  const uint64_t bits = detail::readBits(values, count);
  const uint64_t marked = detail::readBits(marks, count);
  return marked == 0 ? Word{bits} : detail::withMarks(bits, marked, count);
}

// Garbage has no value, so its bytes hold where it comes from.
inline void Memory::write(uint8_t *values, uint8_t *marks, unsigned count, Word word) {
  if (word.isGarbage()) [[unlikely]]
    word = {std::countr_zero(word.marks >> kMarkBits) * detail::kEachByte, kGarbage};
  detail::writeBits(values, count, word.bits);
  detail::writeBits(marks, count, static_cast<uint8_t>(word.marks) * detail::kEachByte);
}

} // namespace indexlint::execute
