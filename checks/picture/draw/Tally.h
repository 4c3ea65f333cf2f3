#pragma once

#include "checks/picture/draw/Scene.h"
#include "checks/sweep/Sweep.h"

#include <deque>
#include <vector>

namespace indexlint::picture {

/// Works out the cells of a scene's elements.
class Tally {
public:
  explicit Tally(const Scene &scene);
  Tally(const Tally &) = delete;
  Tally &operator=(const Tally &) = delete;

  /// Allows this much more work, whatever was left. One unit is a thread at an element.
  void allow(int64_t work) { workLeft = work; }
  /// If so, some cells are unknown for no other reason.
  bool isOutOfWork() const { return workLeft <= 0; }
  bool hasOverflowed() const;

  /// Visits the elements from `begin` up to `end`. Without `countsThreads`, it is quicker, and a
  /// cell's count goes no further than two.
  void forEachCell(int64_t begin, int64_t end, bool countsThreads,
                   llvm::function_ref<void(const PictureCell &)> visit);
  /// From the lowest to the highest element that is certain to be touched; it may be empty.
  Interval reach();

private:
  const Scene &scene;
  int64_t workLeft = 0;
  /// One for each layer.
  std::deque<sweep::Sweep> sweeps;
};

} // namespace indexlint::picture
