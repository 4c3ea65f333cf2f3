#pragma once

#include "checks/support/process/Channel.h"
#include "runtime-verify/VerifyOptions.h"

#include <cstdint>
#include <tuple>

namespace indexlint::runtime {

/// What the child process tells its parent.
struct Reply {
  enum class Kind : uint8_t {
    Opened,      ///< Gives the back end and the device, before any result.
    NoGpu,       ///< The message says why the GPU that was demanded cannot be opened.
    Result,      ///< Of the next trial.
    FinalResult, ///< The same, from a process that can do no more.
  };

  Kind kind = Kind::Result;
  Verification verification;

  auto fields() { return std::tie(kind, verification); }
};

/// The child's work: answers lists of trials, each sorted by unit, until the channel closes.
void serveTrials(const support::Channel &channel, const VerifyOptions &options,
                 const CompilationLookup &lookup);

} // namespace indexlint::runtime
