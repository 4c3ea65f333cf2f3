#pragma once

#include "runtime-verify/monitor/Layout.h"

// What warp operations compute, however their lanes meet.

namespace indexlint::monitor {

constexpr uint32_t sourceLane(uint32_t lane, Shuffle mode, uint32_t operand, uint32_t bounds) {
  operand %= kLanes;
  const uint32_t segment = (bounds >> 8) % kLanes;
  const uint32_t limit = (lane & segment) | (bounds % kLanes & ~segment);
  uint32_t source = 0;
  switch (mode) {
  case Shuffle::Up:
    return lane >= limit + operand ? lane - operand : lane;
  case Shuffle::Down:
    source = lane + operand;
    break;
  case Shuffle::Butterfly:
    source = lane ^ operand;
    break;
  case Shuffle::Index:
    source = (lane & segment) | (operand & ~segment);
    break;
  }
  return source <= limit ? source : lane;
}

constexpr uint32_t combineTwo(Combination mode, uint32_t left, uint32_t right) {
  const bool isSignedLess = static_cast<int32_t>(left) < static_cast<int32_t>(right);
  switch (mode) {
  case Combination::And:
    return left & right;
  case Combination::Or:
  case Combination::Match:
    return left | right;
  case Combination::Xor:
    return left ^ right;
  case Combination::Add:
    return left + right;
  case Combination::Min:
    return isSignedLess ? left : right;
  case Combination::Max:
    return isSignedLess ? right : left;
  case Combination::UnsignedMin:
    return left < right ? left : right;
  case Combination::UnsignedMax:
    return left < right ? right : left;
  }
  __builtin_unreachable();
}

/// `offerOf` gives the value of each of the `lanes`, of which the caller's is `own`.
template <typename Offers>
uint32_t combineLanes(Combination mode, uint32_t lanes, uint64_t own, Offers offerOf) {
  const auto termOf = [&](uint32_t remaining) {
    const int lane = __builtin_ctz(remaining);
    const uint64_t offered = offerOf(lane);
    return mode == Combination::Match ? uint32_t{offered == own} << lane
                                      : static_cast<uint32_t>(offered);
  };
  uint32_t result = termOf(lanes);
  while ((lanes &= lanes - 1) != 0)
    result = combineTwo(mode, result, termOf(lanes));
  return result;
}

} // namespace indexlint::monitor
