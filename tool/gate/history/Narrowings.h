#pragma once

#include "tool/gate/history/BaseRevision.h"

namespace indexlint::gate {

struct Narrowings {
  /// Where the changed code mishandles a call that it handled before.
  std::vector<Occurrence> occurrences;
  /// The changed entry points and launches of which that says nothing, each with the reason.
  std::set<Remark> uncompared;
  std::set<Place> uncomparedLaunches;
  /// The other changed launches.
  std::set<Place> comparedLaunches;

  /// Keeps only what holds against another base revision too.
  void intersect(const Narrowings &other);
};

llvm::Expected<Narrowings> findNarrowings(const BaseRevision &base, const engine::Engine &engine,
                                          llvm::ArrayRef<engine::Unit> units,
                                          bool keepsOldLaunches);

} // namespace indexlint::gate
