#pragma once

#include "checks/model/result/Finding.h"

#include <map>

namespace indexlint {

/// Something that kept the program from part of its work. An error makes the exit status 2.
struct Problem {
  Remark remark;
  Severity severity = Severity::Warning;
  /// Whether it lies in code that the change under the gate leaves as it was.
  bool predatesChange = false;

  auto operator<=>(const Problem &) const = default;
};

/// How much of the code was understood.
struct Census {
  uint64_t files = 0;
  /// Those that did not parse whole, and those that were not analysed at all.
  uint64_t incompleteFiles = 0;
  uint64_t parseErrors = 0;
  /// Each different error and missing header at its first place, with how often it was met.
  std::vector<std::pair<Remark, uint64_t>> readingErrors = {};
  uint64_t kernels = 0;
  /// The skipped ones included.
  uint64_t launches = 0;
  /// Sorted, each with the reason.
  std::vector<Remark> skippedLaunches;
  uint64_t proved = 0;
  uint64_t refuted = 0;
  uint64_t undecided = 0;
  /// Of the undecided ones.
  uint64_t underContract = 0;
  std::map<std::string, uint64_t> undecidedByCause;

  uint64_t accesses() const { return proved + refuted + undecided; }
  bool isComplete() const { return incompleteFiles == 0 && skippedLaunches.empty(); }
};

} // namespace indexlint
