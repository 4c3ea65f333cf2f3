#pragma once

#include "checks/execute/order/Clocks.h"
#include "checks/execute/order/Work.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace indexlint::execute {

/// Two pieces of work that touch one element with nothing ordering them.
struct StreamRace {
  struct Side {
    Work work;
    Span span;
  };

  /// In the order in which the host made them.
  Side earlier;
  Side later;
  /// Whether they share a stream, and the later is a programmatic dependent launch.
  bool startsEarly = false;
};

/// The order of the device's work, as streams, events and the host's waits make it.
class Streams {
public:
  /// None stands for a stream that is not known, and orders all.
  using Id = std::optional<uint32_t>;
  static constexpr uint32_t kLegacy = 0;
  static constexpr uint32_t kPerThread = 1;

  uint32_t makeStream(bool isBlocking);
  bool has(uint64_t stream) const { return stream < streams.size(); }
  /// With `isSure`, the event forgets what it stood for.
  void record(Id stream, uint64_t event, bool isSure);
  void follow(Id stream, uint64_t event);
  void awaitStream(Id stream);
  void awaitEvent(uint64_t event);
  void awaitDevice();

  void submit(Id stream, Work work, Footprint footprint, bool mayStartEarly);
  /// `describe` is called only for a race.
  void touchOnHost(const Span &span, llvm::function_ref<Work()> describe);
  bool isBusy() const { return !outstanding.empty(); }
  /// What they have cost since this was last called, in steps.
  int64_t takeCost() { return std::exchange(cost, 0) + std::exchange(clocks.work, 0); }

  /// The first for each place of the later work.
  std::vector<StreamRace> races;
  /// The launches whose rough spans have met others. A run that traces them can tell.
  llvm::DenseSet<const Node *> contested;

private:
  struct Stream {
    bool isBlocking = true;
    Clock clock = 0;
    /// The time of its last item, if that is a kernel.
    uint32_t lastKernel = 0;
  };

  struct Submitted {
    Work work;
    Footprint footprint;
    uint32_t stream = 0;
    uint32_t time = 0;
  };

  /// Adds an item to the stream, and returns what it has to wait for.
  Clock enqueue(uint32_t id);
  void await(Clock clock);
  bool isBefore(const Submitted &work, Clock clock);
  /// Returns whether they race.
  bool compare(const Submitted &earlier, const Span &span, llvm::function_ref<Work()> describe,
               bool startsEarly);

  Clocks clocks;
  uint32_t time = 0;
  std::vector<Stream> streams{2};
  std::map<uint64_t, Clock> events;
  Clock host = 0;
  /// Of all blocking streams.
  Clock blocking = 0;
  Clock device = 0;
  /// The latest work that the host has not waited for.
  std::deque<Submitted> outstanding;
  int64_t cost = 0;
};

} // namespace indexlint::execute
