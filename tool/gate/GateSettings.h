#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace indexlint::gate {

struct Shard {
  /// From 1.
  uint32_t index = 1;
  uint32_t count = 1;
};

/// An empty string is a setting that was not given.
struct GateSettings {
  std::string baseRevision;
  std::string baseline;
  bool writesBaseline = false;
  /// Whether the run looks for notes too.
  bool hasNotes = false;
  Shard shard;
  /// Whether a narrowed contract comes with the old code's launches, to be run.
  bool keepsOldLaunches = false;
  bool reportsUnusedNolint = false;
  /// Whether the run wants more of the files than new findings, so that none can be left out.
  bool needsEveryFile = false;
};

} // namespace indexlint::gate
