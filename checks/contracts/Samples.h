#pragma once

#include "checks/contracts/ByteRange.h"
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

  bool operator==(const Handle &) const = default;
  auto fields() { return std::tie(route, name); }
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
  /// Empty unless they are to be run.
  std::vector<Replay> launches;

  auto fields() { return std::tie(values, footprints, launches); }
};

/// The bytes of one buffer that a run has touched. Each list is in order.
struct Touches {
  Handle buffer;
  /// With those that a thread touches only if a real number passes a test.
  std::vector<ByteRange> read = {};
  std::vector<ByteRange> written = {};
  std::vector<ByteRange> surelyRead = {};
  std::vector<ByteRange> surelyWritten = {};
  int64_t elementBytes = 1;
  /// For one that the code allocates itself.
  std::optional<int64_t> ownBytes = std::nullopt;
  /// Whether the call may touch more of it.
  bool isOpen = false;

  auto fields() {
    return std::tie(buffer, read, written, surelyRead, surelyWritten, elementBytes, ownBytes,
                    isOpen);
  }
};

/// See `execute::risingData`.
struct Ramp {
  int64_t slope = 0;
  int64_t most = 0;
};

/// A call whose kernels were run, on made-up integers.
struct Trace {
  /// One for each of the entry's `tracedSizes`.
  std::vector<int64_t> values;
  /// How its data rises.
  Ramp ramp;
  /// Unless it is empty, only the launches of this kernel are run.
  std::string onlyKernel;
  /// The grid and the block of each launch that was run.
  std::vector<Triple> shapes = {};
  /// The rules whose faults it has met.
  std::vector<std::string> faults = {};
  std::vector<Touches> touches = {};
  /// The furthest element of any buffer, and whether a signed overflow has made an address.
  int64_t furthest = 0;
  bool hasWrapped = false;
  /// The kernels whose picked blocks have run to their ends.
  std::vector<std::string> ended = {};
  /// Whether nothing else of the call can touch memory.
  bool isWhole = true;

  auto fields() {
    return std::tie(values, ramp, onlyKernel, shapes, faults, touches, furthest, hasWrapped, ended,
                    isWhole);
  }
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
  /// Whether the calls are of the entry point `withOwnTests`.
  bool hasOwnTests = false;
  /// Of its code but the kernels'.
  std::optional<support::Digest> hostDigest = std::nullopt;
  /// See `LaunchDigest.h`.
  std::vector<support::Digest> launchDigests = {};
  std::vector<Handle> tracedSizes = {};
  std::vector<Trace> traces = {};

  auto fields() {
    return std::tie(file, identity, signature, parameters, digest, unseenWriters, sizes, buffers,
                    samples, hasOwnTests, hostDigest, launchDigests, tracedSizes, traces);
  }
};

} // namespace indexlint::contracts
