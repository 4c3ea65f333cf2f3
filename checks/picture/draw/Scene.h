#pragma once

#include "checks/analyses/inspection/LaunchReport.h"
#include "checks/picture/draw/Picture.h"
#include "checks/prover/search/Solver.h"
#include "checks/prover/search/Witness.h"

#include <optional>
#include <vector>

namespace indexlint::picture {

/// One access to draw.
struct Layer {
  Expr offset;
  uint32_t width = 1;
  std::vector<Expr> path;
  /// Whether another thread's touching the same element is a conflict.
  bool isExclusive = false;
};

/// What to draw, before any cell is computed.
struct Scene {
  const Launch *launch = nullptr;
  prover::Witness sizes;
  sweep::ThreadBox threads;
  std::vector<Layer> layers;
  /// The bytes of one element.
  int64_t unit = 1;
  /// Whether accesses are missing from the layers, which may touch any element.
  bool hasUnseenAccesses = false;
  /// If not, the overview is only of the part that is touched.
  bool framesWholeBuffer = true;
  /// All but the rasters and the totals.
  Picture picture;
};

/// The witness's sizes without its threads, and without what it chose for opaque values.
prover::Witness sizesOf(const prover::Witness &witness);

/// Nothing if the launch's shape is opaque.
std::optional<sweep::LaunchShape> shapeAt(const Launch &launch, const prover::Witness &sizes);

/// Nothing if the finding is about the launch alone, or if the launch cannot run.
std::optional<Scene> sceneOf(const Launch &launch, prover::Solver &solver, const Finding &finding,
                             const analyses::Evidence &evidence, sweep::LaunchShape shape);

} // namespace indexlint::picture
