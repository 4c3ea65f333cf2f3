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

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  Doubts doubts;
  std::string message;
  std::string kernel;
  Place place;
  std::vector<Remark> related;
  /// Other faulty accesses that it speaks for, each with the message that it would have alone.
  std::vector<Remark> further;
  std::optional<Remark> help;
  Example witness;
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
    return std::tie(rule, severity, doubts, message, kernel, place, related, further, help, witness,
                    cause, replay, remedies, picture, observation, launchesBefore);
  }
};

/// Makes one finding of those that share a cause, and sorts the rest by place.
void mergeFindings(std::vector<Finding> &findings);

} // namespace indexlint
