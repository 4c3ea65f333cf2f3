#pragma once

#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/BoundsVerdict.h"

#include <map>
#include <set>

namespace indexlint::analyses {

/// What a finding rests on, in the terms of its launch.
struct Evidence {
  prover::Witness witness;
  Expectation expectation;
};

struct LaunchReport {
  std::vector<Finding> findings;
  /// One for each finding.
  std::vector<Evidence> evidence;
  std::map<SourceRange, BoundsVerdict> verdicts;
  /// The accesses that are neither proved nor covered by what the contract asks of callers.
  std::set<SourceRange> beyondContract;
  std::optional<Replay> quietReplay;
};

} // namespace indexlint::analyses
