#pragma once

#include "checks/analyses/inspection/Inspection.h"

// What says that the positions of an access lie in [0, n), where no allocation does.

namespace indexlint::analyses {

struct StatedExtent {
  Expr extent;
  Expr position;
  /// Holds for the threads that pass the extent.
  Expr isBeyond;
  SourceRange place;
  /// Goes on from "the 1000".
  const char *statedAs;
  /// Whether the next row begins there, which leaves no room for padding.
  bool isOfRow = false;
};

/// By a grid or a loop that is made of tiles of the extent, by a count that a guard admits, or by
/// the length of a row.
std::vector<StatedExtent> extentsStatedFor(Inspection &inspection, const Access &access);

/// Whether the guard means to admit its limit: the last position is treated apart, or the access is
/// to a table of offsets, which has one entry more than it has rows.
bool meansToAdmitLimit(Inspection &inspection, const Guard &guard);

} // namespace indexlint::analyses
