#pragma once

#include "checks/model/result/Replay.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

/// A change to the source that may cure a finding. Only analysing the changed text tells.
struct Remedy {
  enum class Kind : uint8_t {
    InsertGuard,       ///< The places are where each bound's position gets its value.
    EncloseWrites,     ///< The same, where no thread may leave since a barrier follows.
    InsertBarrier,     ///< The places are the accesses to keep apart, in the order of the code.
    TightenComparison, ///< The place is a comparison that should not admit equality.
    SwapArguments,     ///< The places are the launch's grid and block.
    RoundUp,           ///< The places are divisions that round down.
    Widen,             ///< The places are 32-bit operations, the one that wraps first.
  };

  /// Two of the kernel's names, of which the first must stay below the second.
  struct Bound {
    std::string position;
    std::string extent;

    auto fields() { return std::tie(position, extent); }
  };

  Kind kind = Kind::InsertGuard;
  std::vector<Place> places;
  std::vector<Bound> bounds;
  /// For a guard, the writes that it must not skip. For a barrier, the tests that part a block.
  std::vector<Place> obstacles = {};

  auto fields() { return std::tie(kind, places, bounds, obstacles); }
};

} // namespace indexlint
