#pragma once

#include "checks/analyses/inspection/LaunchReport.h"
#include "checks/picture/map/LaunchMap.h"
#include "checks/prover/search/Solver.h"
#include "checks/sweep/ThreadBox.h"

namespace indexlint::picture {

/// A launch at the sizes of its map.
struct SizedLaunch {
  const Launch &launch;
  const prover::Witness &sizes;
  /// Absent if it is opaque or CUDA refuses it.
  std::optional<sweep::LaunchShape> shape;
  prover::Solver &solver;
};

/// `forms` are the accesses of one place to one buffer: a read and a write, or unrolled rounds.
AccessMap mapAccess(const SizedLaunch &sized, llvm::ArrayRef<const Access *> forms,
                    BoundsVerdict verdict, const Place &place);

} // namespace indexlint::picture
