#pragma once

#include "checks/analyses/policy/Blame.h"

namespace indexlint::analyses {

/// `block * stride + thread`, where the stride is an extent of the launch, but not the thread's.
struct MixedPosition : Judged {
  Expr block;
  Expr stride;
  Expr thread;
  SourceRange place;
  const Access *access = nullptr;
};

/// One that gives two threads one position, or that only the first thread of a block counts in.
std::optional<MixedPosition> findMixedPosition(Inspection &inspection);

} // namespace indexlint::analyses
