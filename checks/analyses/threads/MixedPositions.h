#pragma once

#include "checks/analyses/policy/Blame.h"

namespace indexlint::analyses {

/// `outer * stride + inner`, where the stride is an extent of the launch, but not the inner
/// coordinate's.
struct MixedPosition : Judged {
  Expr outer;
  Expr stride;
  Expr inner;
  SourceRange place;
  const Access *access = nullptr;
  /// A position that no thread has. Without one, the witness has two threads with the same.
  std::optional<Int> skipped = std::nullopt;
};

/// One that gives two threads one position, or leaves one out.
std::optional<MixedPosition> findMixedPosition(Inspection &inspection);

} // namespace indexlint::analyses
