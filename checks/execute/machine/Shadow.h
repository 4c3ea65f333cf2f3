#pragma once

#include "checks/execute/code/Bytecode.h"

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <memory>

namespace indexlint::execute {

/// Who last wrote each element during a launch, and one who has read it since.
class Shadow {
public:
  struct Touch {
    /// The thread's number; 0 for none.
    uint32_t thread = 0;
    uint32_t time : 28 = 0;
    /// An atomic, a volatile store, or a store that follows a fence.
    bool isStrong : 1 = false;
    /// Whether its thread held a lock.
    bool isLocked : 1 = false;
    /// An asynchronous copy that has not been waited for.
    bool isInFlight : 1 = false;
    const Instruction *site = nullptr;
  };

  struct Cell {
    Touch write;
    Touch read;
  };

  /// A region's cells are as wide as the narrowest access to it so far.
  unsigned widthFor(uint64_t address, uint64_t bytes);
  Cell &at(uint64_t address, unsigned width);
  /// Of a long copy, only the start is watched.
  template <typename Visitor> void forEachCell(uint64_t address, uint64_t bytes, Visitor visit) {
    constexpr uint64_t kMostWatchedBytes = 256;
    const unsigned width = widthFor(address, bytes);
    for (uint64_t offset = 0; offset < std::min(bytes, kMostWatchedBytes); offset += width)
      visit(at(address + offset, width));
  }
  void clear();

  /// What its pages have cost since that was last charged, in steps.
  int64_t work = 0;

private:
  static constexpr uint64_t kCellsPerPage = 64;
  using Page = std::array<Cell, kCellsPerPage>;

  struct Recent {
    uint64_t key = 0;
    Page *page = nullptr;
  };

  static uint64_t keyOf(uint64_t address, unsigned shift);
  std::unique_ptr<Page> makePage(uint64_t address, unsigned shift);

  std::vector<uint8_t> widths;
  llvm::DenseMap<uint64_t, std::unique_ptr<Page>> pages;
  std::array<Recent, 16> recent{};
};

} // namespace indexlint::execute
