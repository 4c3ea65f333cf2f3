#pragma once

#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <map>
#include <optional>

namespace indexlint::record {

/// Sizes by address.
using Ranges = std::map<uint64_t, uint64_t>;

enum class Framework : uint8_t { PyTorch, CuPy };
using Frameworks = llvm::SmallVector<Framework, 2>;

Frameworks frameworksInProcess();

/// How a framework's caching allocator has divided what it took from the driver.
struct Pool {
  /// It takes no piece that is not a multiple of this.
  static uint64_t granuleOf(Framework owner) { return owner == Framework::CuPy ? 512 : 2 << 20; }
  /// Asks through the process's own Python, and changes nothing there. Nothing if there is no
  /// Python, or it does not answer in time.
  static std::optional<Pool> ask(Framework owner);

  Ranges segments;
  /// As large as they were asked for.
  Ranges tensors;
};

} // namespace indexlint::record
