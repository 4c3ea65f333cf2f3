#pragma once

#include "checks/model/result/Remedy.h"
#include "checks/model/result/Replay.h"
#include "checks/model/symbolic/Doubt.h"

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

enum class Severity : uint8_t { Note, Warning, Error };

constexpr const char *nameOf(Severity severity) {
  constexpr std::array kNames{"note", "warning", "error"};
  return kNames[static_cast<size_t>(severity)];
}

struct Remark {
  Place place;
  std::string message;

  auto operator<=>(const Remark &) const = default;
  auto fields() { return std::tie(place, message); }
};

struct ThreadId {
  Triple blockIdx{};
  Triple threadIdx{};
};

struct NamedValue {
  std::string name;
  int64_t value = 0;

  auto fields() { return std::tie(name, value); }
};

/// A witness as users see it.
struct Example {
  Triple grid{};
  Triple block{};
  std::vector<NamedValue> values;
  std::vector<ThreadId> threads;

  auto fields() { return std::tie(grid, block, values, threads); }
};

/// What one of a finding's accesses does in the first thread of its witness.
struct WitnessedAccess {
  Place place;
  std::string buffer;
  uint32_t width = 0;
  bool isRead = false;
  /// Whether that thread gets there.
  bool isMade = false;
  /// Absent where data decides it.
  std::optional<int64_t> offset;
  /// Absent where it is not known.
  std::optional<int64_t> bufferBytes;

  auto fields() { return std::tie(place, buffer, width, isRead, isMade, offset, bufferBytes); }
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  Doubts doubts;
  std::string message;
  std::string kernel;
  /// The link name of the outermost function on the way to its launch.
  std::string entry;
  Place place;
  std::vector<Remark> related;
  /// Other faulty accesses that it speaks for, each with the message that it would have alone.
  std::vector<Remark> further;
  std::optional<Remark> help;
  Example witness;
  std::vector<WitnessedAccess> accesses;
  /// The files whose functions, macros, constants or types its launch uses.
  std::vector<std::string> usedFiles;
  /// Findings with the same cause are reported as one.
  std::string cause;
  Replay replay;
  /// The likeliest first.
  std::vector<Remedy> remedies;
  /// Serialized, since only the writer of the page reads it. Empty unless it was asked for.
  std::string picture;
  /// The `Verification` of a recorded launch that shows it, serialized likewise.
  std::string observation;
  /// For a narrowed contract, what the base revision launched for the same call.
  std::vector<Replay> launchesBefore;

  auto fields() {
    return std::tie(rule, severity, doubts, message, kernel, entry, place, related, further, help,
                    witness, accesses, usedFiles, cause, replay, remedies, picture, observation,
                    launchesBefore);
  }
};

/// Each place at which the finding sees a bug: its own, then the further ones.
std::vector<Place> faultyPlacesOf(const Finding &finding);

/// Makes one finding of those that share a cause, and sorts the rest by place.
void mergeFindings(std::vector<Finding> &findings);

} // namespace indexlint
