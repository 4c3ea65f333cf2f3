#pragma once

#include "checks/model/result/Census.h"
#include "checks/model/result/Contract.h"
#include "checks/model/result/Finding.h"
#include "runtime-verify/Verification.h"
#include "tool/embedded/Hosts.h"

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::outcome {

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
  std::optional<runtime::Verification> verification;
  /// The path of its repro file, if one was written.
  std::optional<std::string> repro;
  std::optional<Fix> fix;
  /// Stays the same when lines move or are reformatted. No two findings of a run share one.
  std::string fingerprint;
};

/// The run of a launch that has no finding.
struct QuietRun {
  Replay replay;
  runtime::Verification verification;
};

/// What a recording covered.
struct ReplayAccount {
  std::vector<QuietRun> runs;
  /// Kernels, each with its name.
  std::vector<Remark> covered;
  std::vector<Remark> neverLaunched;
  /// Launches, by reason.
  std::map<std::string, uint64_t> notReplayed;
  std::map<std::string, uint64_t> notRecorded;
  bool isCutShort = false;
};

/// What the user chose not to see.
struct Omissions {
  uint64_t excludedFiles = 0;
  /// Those that the change has no bearing on.
  uint64_t untouchedFiles = 0;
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
  std::optional<ReplayAccount> replay;
  std::vector<Problem> problems;
  /// Present if they were asked for.
  std::optional<std::vector<Contract>> contracts;
  /// Likewise, each a serialized `LaunchMap`.
  std::vector<std::string> maps;
  /// The changed entry points that were not compared with the base revision whole.
  std::vector<Remark> uncompared;
  /// How many launches those have. Present under --changed-since.
  std::optional<uint64_t> launchesNotCompared;
  uint64_t launchesCompared = 0;
  /// Under --changed-since, whether all the files and launches that the change bears on were
  /// analysed.
  std::optional<bool> isChangeComplete;
  Census census;
  Omissions omitted;
  /// The canonical folder from which paths start in the formats for code hosts.
  std::string root;
  /// The texts that places refer to, where those are not on disk.
  frontend::Overlays::TextsByPath texts;
  std::shared_ptr<const embedded::Hosts> hosts;

  /// By place, then by rule.
  void sortFindings();
};

/// What was not compared with the base revision, as notes.
std::vector<Problem> uncomparedIn(const Report &report);

} // namespace indexlint::outcome
