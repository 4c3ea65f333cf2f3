#pragma once

#include "checks/model/result/Replay.h"
#include "checks/support/bytes/Digest.h"

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::contracts {

// What the base revision's entry points did at some arguments, as plain values.

/// A size or a buffer, in terms that hold for both revisions.
struct Handle {
  /// From the arguments; empty if it comes from elsewhere.
  std::string route;
  std::string name;

  auto fields() { return std::tie(route, name); }
};

struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;
};

/// What one call does to one buffer.
struct Footprint {
  /// A position in the entry's `buffers`.
  uint32_t buffer = 0;
  /// All that it may touch.
  ByteRange reach;
  /// What it surely writes, in order; empty where that is not known to be meant.
  std::vector<ByteRange> written = {};
  /// What its copies and memsets set, in order. An update does not make up for those.
  std::vector<ByteRange> set = {};
  /// Whether it ends by reading what it wrote there, as it would a workspace.
  bool isReadLast = false;
  int64_t elementBytes = 1;

  auto fields() { return std::tie(buffer, reach, written, set, isReadLast, elementBytes); }
};

/// A call that was handled without a fault.
struct Sample {
  /// One for each of the entry's `sizes`.
  std::vector<int64_t> values;
  std::vector<Footprint> footprints;
  /// Whether the rules were run at these sizes too, and found nothing.
  bool passesRules = false;
  /// Empty unless they are to be run.
  std::vector<Replay> launches;

  auto fields() { return std::tie(values, footprints, passesRules, launches); }
};

struct EntrySamples {
  std::string file;
  /// See `identityOf`.
  std::string identity;
  /// The parameters' types, and their names.
  std::string signature;
  std::vector<std::string> parameters;
  /// Of all its code; see `link::digestOf`.
  std::optional<support::Digest> digest;
  /// See `unseenWritersOf`.
  uint64_t unseenWriters = 0;
  std::vector<Handle> sizes;
  std::vector<Handle> buffers;
  std::vector<Sample> samples;

  auto fields() {
    return std::tie(file, identity, signature, parameters, digest, unseenWriters, sizes, buffers,
                    samples);
  }
};

} // namespace indexlint::contracts
