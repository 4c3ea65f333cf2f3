#pragma once

#include "checks/support/process/Channel.h"
#include "runtime-verify/VerifyOptions.h"

#include <cstdint>
#include <tuple>

namespace indexlint::runtime {

/// How many trials are worked on at a time.
inline constexpr size_t kTrialsAtOnce = 32;

struct Batch {
  /// Sorted by unit.
  std::vector<Trial> trials;
  std::vector<UnitReading> readings;
  /// One at a time, so that it is plain which one a crash belongs to.
  bool isCautious = false;

  auto fields() { return std::tie(trials, readings, isCautious); }
};

/// What the child process tells its parent.
struct Reply {
  enum class Kind : uint8_t {
    Opened,      ///< Gives the back end and the device, before any result.
    NoGpu,       ///< The message says why the GPU cannot be opened.
    Result,      ///< Of the next trial.
    FinalResult, ///< The same, from a process that can do no more.
  };

  Kind kind = Kind::Result;
  Verification verification;

  auto fields() { return std::tie(kind, verification); }
};

/// The child's work: answers batches until the channel closes.
void serveTrials(const support::Channel &channel, const VerifyOptions &options,
                 const CompilationLookup &lookup);

} // namespace indexlint::runtime
