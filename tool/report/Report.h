#pragma once

#include "checks/model/Finding.h"
#include "runtime-verify/Verification.h"

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace indexlint {

/// Replaces `place.length` bytes of the decoded text, all on one line, with `text`.
struct Edit {
  Place place;
  std::string text;
};

struct Fix {
  std::string title;
  std::vector<Edit> edits;
};

struct ReportedFinding {
  Finding finding;
  std::optional<Verification> verification;
  /// The path of its repro file, if one was written.
  std::optional<std::string> repro;
  std::optional<Fix> fix;
  /// Stays the same when lines move or are reformatted. No two findings of a run share one.
  std::string fingerprint;
};

/// The run of a launch that has no finding.
struct QuietRun {
  Replay replay;
  Verification verification;
};

/// Something that kept the program from part of its work. An error makes the exit status 2.
struct Problem {
  Remark remark;
  Severity severity = Severity::Warning;

  auto operator<=>(const Problem &) const = default;
};

/// How much of the code was understood.
struct Census {
  uint64_t files = 0;
  /// Those that did not parse whole, and those that were not analysed at all.
  uint64_t incompleteFiles = 0;
  uint64_t parseErrors = 0;
  uint64_t kernels = 0;
  /// The skipped ones included.
  uint64_t launches = 0;
  /// Sorted, each with the reason.
  std::vector<Remark> skippedLaunches;
  uint64_t proved = 0;
  uint64_t refuted = 0;
  uint64_t undecided = 0;
  std::map<std::string, uint64_t> undecidedByCause;

  uint64_t accesses() const { return proved + refuted + undecided; }
  bool isComplete() const { return incompleteFiles == 0 && skippedLaunches.empty(); }
};

/// What the user chose not to see.
struct Omissions {
  uint64_t excludedFiles = 0;
  // The rest count findings.
  uint64_t suppressed = 0;
  uint64_t inBaseline = 0;
  uint64_t beforeChange = 0;

  uint64_t findings() const { return suppressed + inBaseline + beforeChange; }
};

/// All that a run has to say, in the order in which every format says it.
struct Report {
  std::vector<ReportedFinding> findings;
  std::vector<QuietRun> quietRuns;
  std::vector<Problem> problems;
  Census census;
  Omissions omitted;
  /// The canonical folder from which paths start in the formats for code hosts.
  std::string root;

  /// By place, then by rule.
  void sortFindings();
};

} // namespace indexlint
