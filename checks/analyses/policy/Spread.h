#pragma once

#include "checks/analyses/inspection/Inspection.h"

// What says that the launch spreads over all that a guard admits, and that each thread has work of
// its own.

namespace indexlint::analyses {

/// A guard's claim on the launch: a thread one past the end of `coordinate` must have nothing to
/// do.
struct Promise {
  enum class Cause : uint8_t {
    RoundedDown, ///< The grid is the guard's limit, divided, with no block for the rest.
    OtherSize,   ///< This axis is made from one size that the kernel knows, and tested on another.
    OtherSide,   ///< The limit is divided by more than a block takes of it.
    LeftOut,     ///< The kernel reads an axis that no launch spans.
    LongStride,  ///< A loop steps by more than the number of the threads that share it.
  };

  Cause cause;
  Expr coordinate;
  /// The sizes at which no caller can be blamed for breaking it.
  prover::Sizes sizes;
  /// When the launch is made that way.
  std::optional<Expr> condition = std::nullopt;
};

std::optional<Promise> promiseOf(Inspection &inspection, const Guard &guard);

/// The extent that the guard's axis is rounded up from, if the guard is likely to turn away
/// positions below it that the kernel has work for.
std::optional<Expr> extentCutShortBy(Inspection &inspection, const Guard &guard);

/// A loop that starts at a thread's rank, and steps by an extent of the launch.
struct StrideLoop {
  Expr step;
  /// The number of threads that share it, in units of its position.
  Expr span;
  /// The coordinate that moves it furthest.
  Expr outermost;
};

std::optional<StrideLoop> strideLoopOf(Inspection &inspection, const Guard &guard);

/// Whether the launch says that it has more than one value for the coordinate, which the kernel
/// ignores. An extent that is simply passed in may be 1 by contract.
bool isMeantToSpan(Inspection &inspection, Expr coordinate, Traits used);

/// Whether the kernel reads an axis that the launch leaves out, in place of this one.
bool readsOtherAxisInstead(Inspection &inspection, Expr coordinate, Traits used);

} // namespace indexlint::analyses
