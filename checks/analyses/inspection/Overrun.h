#pragma once

#include "checks/model/symbolic/BoundsVerdict.h"
#include "checks/model/symbolic/Doubt.h"
#include "checks/prover/Prover.h"

#include <map>
#include <set>

namespace indexlint::analyses {

struct Overrun {
  const Access *access = nullptr;
  prover::Question question;
  prover::Witness witness;
  Doubts doubts;
  /// Whether it is a thread's position that leads there, in global memory.
  bool isByPosition = false;
  bool isBeforeStart = false;
  /// The extent that stood in for the size of the buffer.
  std::optional<Expr> inferredExtent;
  /// The last condition on the way that was meant to keep the index in bounds.
  std::optional<Expr> guard;
  /// The bound that it passes, if not its buffer's.
  std::optional<Subobject> subobject = std::nullopt;
  /// For an inferred extent: where the code states it, and how.
  SourceRange statedAt = {};
  const char *statedAs = "";
  /// The coordinates of the position that passes it.
  Traits along = Traits::coordinates();

  bool lacksGuard() const { return isByPosition && !guard && !isBeforeStart; }
  bool passesGuard() const { return isByPosition && guard; }
};

/// The bounds question, asked of every access of a launch.
struct Bounds {
  std::map<SourceRange, BoundsVerdict> verdicts;
  /// The accesses that are neither proved nor covered by what the contract asks of callers.
  std::set<SourceRange> beyondContract;
  /// Overruns that share a cause; the first of each speaks for the rest.
  std::vector<std::vector<Overrun>> causes;
};

} // namespace indexlint::analyses
