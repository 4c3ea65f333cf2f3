#pragma once

#include "checks/picture/LaunchMap.h"
#include "checks/picture/ThreadBox.h"
#include "checks/rules/CheckLaunch.h"

namespace indexlint {

/// A launch at the sizes of its map.
struct SizedLaunch {
  const Launch &launch;
  const Witness &sizes;
  /// Absent if it is opaque or CUDA refuses it.
  std::optional<LaunchShape> shape;
  Solver &solver;
};

/// `forms` are the accesses of one place to one buffer: a read and a write, or unrolled rounds.
AccessMap mapAccess(const SizedLaunch &sized, llvm::ArrayRef<const Access *> forms,
                    BoundsVerdict verdict, const Place &place);

} // namespace indexlint
