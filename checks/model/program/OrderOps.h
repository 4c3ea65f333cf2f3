#pragma once

#include <cstdint>

namespace indexlint {

/// What a thread does at a barrier that counts arrivals, or about its own asynchronous work.
/// Operands are in parentheses.
enum class GateOp : uint8_t {
  // A barrier in memory. A phase ends when its arrivals and its bytes are all there.
  Init,   ///< (address, arrivals)
  Enrol,  ///< (address): every phase takes one more arrival.
  Arrive, ///< (address, arrivals): yields the phase.
  Drop,   ///< (address): arrives, and takes no part in later phases.
  Expect, ///< (address, bytes): so many more bytes are to come, or fewer.
  Attach, ///< (address): the phase also waits for the thread's copies.
  Wait,   ///< (address, phase): until the phase of that parity has ended.

  NamedArrive, ///< (number, threads): with 0 threads, all of the block.
  NamedSync,
  ClusterArrive,
  ClusterWait,

  Commit,      ///< Closes a group of copies.
  AwaitCopies, ///< (groups): all but so many of the latest.
  AwaitOldest,

  Trigger,     ///< The next launch in the stream may begin.
  AwaitLaunch, ///< Until the one before has ended.
};

constexpr bool waitsForOthers(GateOp op) {
  return op == GateOp::Wait || op == GateOp::NamedSync || op == GateOp::ClusterWait;
}

/// What the host does about the order of the device's work.
enum class StreamOp : uint8_t {
  MakeStream,  ///< (address, flags)
  MakeEvent,   ///< (address)
  Record,      ///< (stream, event)
  Follow,      ///< (stream, event): the stream waits for the event.
  AwaitStream, ///< (stream)
  AwaitEvent,  ///< (event)
  AwaitDevice, ///< Also stands for any call that may wait.
  Begin,       ///< Until the next `Submit`, code that is not followed is that work, and waits for
               ///< nothing.
  Read,        ///< (begin, end): that work reads these bytes; or without an end, the first.
  Write,
  /// (stream, may start early): the launches, transfers and frees since the last one go into the
  /// stream. `text` spells it.
  Submit,
};

/// A flag of any of these: the null stream is the calling thread's own.
inline constexpr int64_t kPerThreadStream = 1;
/// Flags of a submission: the host waits for it; or does, unless only device memory is touched.
inline constexpr int64_t kWaits = 2;
inline constexpr int64_t kWaitsForHostMemory = 4;
/// A flag of a submission: its transfers are of rows, with other bytes between.
inline constexpr int64_t kLeavesGaps = 8;

} // namespace indexlint
