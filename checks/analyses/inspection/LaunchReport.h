#pragma once

#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/BoundsVerdict.h"

#include <functional>
#include <map>
#include <set>

namespace indexlint::analyses {

/// What a finding rests on, in the terms of its launch.
struct Evidence {
  prover::Witness witness;
  Expectation expectation;
};

/// Asks for data under which each of some threads gets to its access.
struct DataQuery {
  struct Arrival {
    ThreadId thread;
    SourceRange site;
    /// Absent if any will do.
    std::optional<Int> offset;
  };

  std::vector<Arrival> arrivals;
  /// The values to try first.
  std::vector<Int> hints;
  /// Whether all must first arrive at one element of the buffer.
  bool mustMeet = false;
};

/// Runs the threads on made-up data, and adds to the witness the first that does.
using DataFinder = std::function<bool(const Launch &, prover::Witness &, const DataQuery &)>;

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
