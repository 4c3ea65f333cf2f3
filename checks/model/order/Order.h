#pragma once

// The monitor is also compiled for the GPU, where there is no C++ library.
#include <stdint.h> // NOLINT(modernize-deprecated-headers)

// What happens before what among the threads of a launch, after the PTX ISA's memory model. Where
// it is simpler than that model it orders more, so that what it leaves unordered is a race.

namespace indexlint {

/// How far a barrier, a fence or an atomic reaches. The system counts as the grid.
enum class Scope : uint8_t { Warp, Block, Cluster, Grid };

enum class Ordering : uint8_t {
  Legacy, ///< `volatile`, or an atomic that names no order.
  Relaxed,
  Acquire,
  Release,
  AcquireRelease,
};

struct Strength {
  Scope scope = Scope::Grid;
  Ordering ordering = Ordering::Legacy;

  constexpr bool acquires() const {
    return ordering == Ordering::Acquire || ordering == Ordering::AcquireRelease;
  }
  constexpr bool releases() const { return ordering >= Ordering::Release; }
};

/// Whether two atomics are atomic towards each other. `common` is the narrowest scope that holds
/// both threads.
constexpr bool areMutuallyAtomic(Scope first, Scope second, Scope common) {
  return first >= common && second >= common;
}

/// What a thread knows of others' accesses. A `Clock` is a set of accesses, and `Clocks` has:
/// - `join(clock, other)`;
/// - `addOwn(clock)`, for what the thread has done, and what barriers have put before it;
/// - `publish(scope, clock)` and `fetch(scope, clock)`, which add to and from what the accessed
///   flag holds for the threads in that scope.
template <typename Clock> struct View {
  /// From the block to the grid.
  static constexpr unsigned kScopes = 3;

  /// All that happens before its next access.
  Clock seen{};
  /// What it had seen at its last fence of each scope. Its writes pass that on.
  Clock released[kScopes]{};
  /// What its reads have been passed. A fence of that scope makes it seen.
  Clock found[kScopes]{};

  template <typename Clocks> void fence(Clocks &clocks, Strength strength) {
    for (unsigned level = 0; level < levelsOf(strength) && strength.acquires(); ++level)
      clocks.join(seen, found[level]);
    if (!strength.releases())
      return;
    Clock past = seen;
    clocks.addOwn(past);
    for (unsigned level = 0; level < levelsOf(strength); ++level)
      clocks.join(released[level], past);
  }

  /// For a write that another thread may wait for.
  template <typename Clocks> void signal(Clocks &clocks, Strength strength) {
    if (strength.releases())
      fence(clocks, {strength.scope, Ordering::Release});
    for (unsigned level = 0; level < levelsOf(strength); ++level)
      clocks.publish(scopeAt(level), released[level]);
  }

  /// For a read that may be such a wait. CUDA's own guide and samples put no fence after a legacy
  /// read of a flag or a ticket, so only one that takes a lock needs it.
  template <typename Clocks> void poll(Clocks &clocks, Strength strength, bool takesLock) {
    for (unsigned level = 0; level < levelsOf(strength); ++level)
      clocks.fetch(scopeAt(level), found[level]);
    if (strength.acquires() || (strength.ordering == Ordering::Legacy && !takesLock))
      fence(clocks, {strength.scope, Ordering::Acquire});
  }

  /// After a barrier, each thread stands for all: one may fence, and another signal.
  template <typename Clocks> void meet(Clocks &clocks, const View &other) {
    clocks.join(seen, other.seen);
    for (unsigned level = 0; level < kScopes; ++level) {
      clocks.join(released[level], other.released[level]);
      clocks.join(found[level], other.found[level]);
    }
  }

private:
  static constexpr unsigned levelsOf(Strength strength) {
    return static_cast<unsigned>(strength.scope);
  }
  static constexpr Scope scopeAt(unsigned level) { return static_cast<Scope>(level + 1); }
};

} // namespace indexlint
