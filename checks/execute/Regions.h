#pragma once

#include "checks/execute/Word.h"
#include "checks/model/result/Replay.h"

#include "llvm/ADT/ArrayRef.h"

#include "llvm/ADT/AddressRanges.h"
#include <map>
#include <optional>
#include <vector>

namespace indexlint::execute {

/// The memory of a run. A cell that nothing has written reads as invented.
class Regions {
public:
  /// Begins with the replay's buffers, in their order.
  explicit Regions(const Replay &replay);

  /// Of a region that other threads write too, nothing is kept that is stored, unless `keepsAll`.
  Word add(std::optional<uint64_t> bytes, bool isPrivate);
  static Word buffer(size_t index) { return {0, static_cast<uint32_t>(index + 1)}; }
  /// Sets what it holds when the kernel starts.
  void preset(Word address, llvm::ArrayRef<Replay::Scalar> contents);
  void makePrivate(Word address) { regions[address.region].isPrivate = true; }

  Word load(Word address, uint64_t bytes) const;
  void store(Word address, uint64_t bytes, Word value);
  void copy(Word to, Word from, uint64_t bytes);
  void forget(Word address, uint64_t bytes);
  bool isOutOfBounds(Word address, uint64_t bytes) const;
  bool hasKnownSize(Word address) const { return regions[address.region].bytes.has_value(); }

  /// Shared memory starts so, and a fresh allocation.
  void makeUnset(Word address, bool isShared);
  bool isUnset(Word address) const;
  bool isPrivate(Word address) const { return regions[address.region].isPrivate; }
  /// Whether it outlasts the kernel.
  bool isGlobal(Word address) const {
    return !regions[address.region].isPrivate && !regions[address.region].isShared;
  }

  /// For a run of all the threads that write them.
  bool keepsAll = false;

private:
  struct Cell {
    uint64_t bytes = 0;
    Word value;
  };

  struct Region {
    std::optional<uint64_t> bytes;
    bool isPrivate = false;
    std::map<uint64_t, Cell> cells;
    bool isShared = false;
    /// Present if it starts unset.
    std::optional<llvm::AddressRanges> written = std::nullopt;
  };

  /// The first is where null and invented pointers lead.
  std::vector<Region> regions{1};
};

} // namespace indexlint::execute
