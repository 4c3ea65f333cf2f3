#pragma once

#include "checks/analyses/policy/Blame.h"

// A race that needs no particular size needs no caller either.

namespace indexlint::analyses {

/// Two threads that meet as `question` asks, whatever contract the callers keep.
std::optional<Judged> findMeeting(Inspection &inspection, const Access &first, const Access &second,
                                  prover::Question question);

} // namespace indexlint::analyses
