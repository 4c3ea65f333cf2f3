#pragma once

#include "checks/model/result/Finding.h"

#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::picture {

/// One line under a heading, such as "index" with a formula.
struct MapEntry {
  std::string label;
  std::string text;

  bool operator==(const MapEntry &) const = default;
  auto fields() { return std::tie(label, text); }
};

struct AccessMap {
  /// Its message is such as "writes out[at]".
  Remark heading;
  std::vector<MapEntry> entries;
  /// The threads at the edges of the launch and of the buffer, each with its elements.
  std::vector<MapEntry> edges;

  auto fields() { return std::tie(heading, entries, edges); }
};

/// One way in which a launch is reached, in words.
struct LaunchMap {
  Place place;
  std::string kernel;
  /// The calls that lead there on the host, outermost first.
  std::vector<Place> calls;
  /// Why the settings do not fit this way. Then nothing follows.
  std::optional<std::string> refusal;
  std::vector<MapEntry> entries;
  std::vector<AccessMap> accesses;
  /// At any sizes.
  std::vector<Remark> findings;

  /// Up to the end of its grid and block.
  Place configuration;
  /// The outermost function on this way.
  Place entry;
  /// Its grid and block at any sizes.
  std::vector<MapEntry> formulas;
  /// Such as "1024 threads at n = 1000". Empty if that is not known.
  std::string threads;
  /// Whether its kernel has no launch in sight, so that only the formulas of its accesses hold.
  bool isAssumed = false;

  auto fields() {
    return std::tie(place, kernel, calls, refusal, entries, accesses, findings, configuration,
                    entry, formulas, threads, isAssumed);
  }
};

} // namespace indexlint::picture
