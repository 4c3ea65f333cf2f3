#pragma once

#include "runtime-verify/screen/Plan.h"

namespace indexlint::screen {

/// A set of threads, and the barrier that orders them.
enum class Level : uint8_t { Thread, Warp, Block, Grid };

/// All accesses to one granule, summed up in one word; zero if there were none. It holds one thread
/// with its counts of barriers, how far the accesses that are not yet ordered are spread, and since
/// which barrier they have all been of one kind. Counts that wrap can only hide an order.
template <typename Word> struct History {
  Word bits;

  /// Shared memory's 32 bits have no room for the block, and need none.
  static History of(uint32_t block, uint32_t rank, uint32_t warpEpoch, uint32_t blockEpoch,
                    Kind kind) {
    return History{static_cast<Word>(uint64_t{block} << kBlockShift | rank)}
        .with(kWarpEpoch, warpEpoch)
        .with(kBlockEpoch, blockEpoch)
        .with(kKind, kind)
        .with(kPurity, Level::Grid);
  }

  /// A quick test that implies that `after` would change nothing.
  bool covers(History access) const {
    return ((bits ^ access.bits) & ~Word{kKind.mask() | kPurity.mask()}) == 0 && bits != 0 &&
           (kind() == Kind::Exclusive || kind() == access.kind());
  }

  /// Zero if the access may collide with an earlier one.
  History after(History access) const {
    if (bits == 0)
      return access;
    const Word difference = bits ^ access.bits;
    const auto spread = static_cast<Level>(get(kSpread));
    const auto purity = static_cast<Level>(get(kPurity));
    const bool isAlike = kind() != Kind::Exclusive && kind() == access.kind();
    const auto beside = [&](Level others) {
      return isAlike && purity >= others ? with(kSpread, others) : History{0};
    };
    const auto beyond = [&](Level barrier) {
      return access.with(kPurity, isAlike && purity > barrier ? purity : barrier);
    };
    if (spread == Level::Grid || uint64_t{difference} >> kBlockShift != 0)
      return beside(Level::Grid);
    if ((difference & kBlockEpoch.mask()) != 0)
      return beyond(Level::Block);
    if (spread == Level::Block || (difference & kRank.mask()) >= monitor::kLanes)
      return beside(Level::Block);
    if ((difference & kWarpEpoch.mask()) != 0)
      return beyond(Level::Warp);
    if (spread == Level::Warp || (difference & kRank.mask()) != 0)
      return beside(Level::Warp);
    return isAlike ? *this : with(kKind, Kind::Exclusive);
  }

private:
  struct Field {
    unsigned shift;
    unsigned width;

    constexpr uint32_t mask() const { return ((1U << width) - 1) << shift; }
    constexpr Field next(unsigned nextWidth) const { return {shift + width, nextWidth}; }
  };
  static constexpr Field kRank{0, monitor::kRankBits};
  static constexpr Field kWarpEpoch = kRank.next(6);
  static constexpr Field kBlockEpoch = kWarpEpoch.next(9);
  static constexpr Field kKind = kBlockEpoch.next(kKindBits);
  static constexpr Field kSpread = kKind.next(2);
  static constexpr Field kPurity = kSpread.next(2);
  static constexpr unsigned kBlockShift = 32;
  static_assert(kPurity.next(0).shift == kBlockShift);

  uint32_t get(Field field) const { return (bits & field.mask()) >> field.shift; }
  Kind kind() const { return static_cast<Kind>(get(kKind)); }
  History with(Field field, auto value) const {
    return {(bits & ~Word{field.mask()}) |
            (static_cast<uint32_t>(value) << field.shift & field.mask())};
  }
};

} // namespace indexlint::screen
