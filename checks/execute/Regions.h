#pragma once

#include "checks/execute/Word.h"
#include "checks/model/result/Replay.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <optional>
#include <vector>

namespace indexlint::execute {

/// The memory of a run. A cell that nothing has written reads as invented.
class Regions {
public:
  /// Begins with the replay's buffers, in their order.
  explicit Regions(const Replay &replay);

  /// Of a region that other threads write too, nothing is kept that the thread stores.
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

private:
  struct Cell {
    uint64_t bytes = 0;
    Word value;
  };

  struct Region {
    std::optional<uint64_t> bytes;
    bool isPrivate = false;
    std::map<uint64_t, Cell> cells;
  };

  /// The first is where null and invented pointers lead.
  std::vector<Region> regions{1};
};

} // namespace indexlint::execute
