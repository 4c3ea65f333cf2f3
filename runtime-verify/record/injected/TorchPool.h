#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace indexlint::record {

/// Sizes by address.
using Ranges = std::map<uint64_t, uint64_t>;

/// How PyTorch's caching allocator has divided what it took from the driver.
struct TorchPool {
  /// It takes no piece that is not a multiple of this.
  static constexpr uint64_t kGranuleBytes = 2 << 20;

  static bool isInProcess();
  /// Asks PyTorch through the process's own Python, and changes nothing there. Nothing if there is
  /// no Python, or it does not answer in time.
  static std::optional<TorchPool> ask();

  Ranges segments;
  /// As large as they were asked for.
  Ranges tensors;
};

} // namespace indexlint::record
