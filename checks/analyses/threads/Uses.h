#pragma once

#include "checks/model/symbolic/Launch.h"

namespace indexlint::analyses {

/// What becomes of the value that an access reads.
struct Uses {
  /// Holds unless the thread is seen to drop the value.
  Expr isKept;
  /// Whether it decides branches, and goes nowhere else.
  bool isOnlyTested = false;
};

Uses usesOf(const Launch &launch, const Access &read);

} // namespace indexlint::analyses
