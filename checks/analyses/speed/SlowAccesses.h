#pragma once

#include "checks/analyses/inspection/Inspection.h"
#include "checks/analyses/speed/Warps.h"

#include <vector>

namespace indexlint::analyses {

/// One warp at one access.
struct WarpSample {
  const Access *access = nullptr;
  prover::Witness witness;
  Lanes lanes;
  /// The distances in bytes at which the same threads make like accesses close by, with their
  /// widths: the other members of a struct, or the rounds of a short loop. It includes this one.
  std::vector<std::pair<Int, Int>> neighbours;
};

/// How many times slower than it need be the access is; 1 if that is not worth a note.
using Slowness = llvm::function_ref<Int(const WarpSample &)>;

/// For each buffer in the space, its accesses that are slow both at round sizes and at uneven ones,
/// the slowest first and one for each place.
std::vector<std::vector<WarpSample>> findSlowAccesses(Inspection &inspection, MemorySpace space,
                                                      Slowness slownessOf);

/// Reports the first of a buffer's samples, and notes the others.
Finding &reportSlowAccesses(Inspection &inspection, llvm::ArrayRef<WarpSample> samples,
                            std::string message);

} // namespace indexlint::analyses
