#pragma once

#include "checks/contracts/Samples.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/sweep/Sweep.h"

namespace indexlint::contracts {

/// The bytes of a copy or a memset at these sizes, unless they or their number are not known.
std::optional<ByteRange> bytesOf(const Launch &copy, const prover::Witness &sizes);

/// One launch at fixed sizes. Integers in memory all hold one value at a time: 0, -1, or one at
/// the edge of a size.
class SampleRun {
public:
  struct Extent {
    /// With the value of the data at which they happen.
    std::optional<std::pair<sweep::Touch, Int>> lowest;
    std::optional<std::pair<sweep::Touch, Int>> highest;
    /// Whether there may be accesses beyond those.
    bool isOpen = false;
    bool overflows = false;
  };

  SampleRun(const Launch &launch, const prover::Witness &sizes, int64_t &workLeft);

  /// False if the launch's shape, or how often it is made, is not known.
  bool isKnown() const { return shape.has_value(); }
  /// Why CUDA refuses it; empty if it does not.
  std::string refusal() const;
  Extent extentOf(const Access &access);
  /// Adds what the access writes for sure or, with `mayWrite`, perhaps. False if that is too much
  /// to list.
  bool addWritten(const Access &access, bool mayWrite, std::vector<ByteRange> &ranges);

private:
  static constexpr int64_t kWorkPerSweep = 60'000;

  sweep::Sweep sweep(const Access &access, Int data, bool passesAllTests);

  const Launch &launch;
  const prover::Witness &sizes;
  int64_t &workLeft;
  int64_t sweepWork = kWorkPerSweep;
  std::optional<sweep::LaunchShape> shape;
};

} // namespace indexlint::contracts
