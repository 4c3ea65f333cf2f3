#pragma once

#include "checks/model/result/Finding.h"
#include "checks/model/result/Replay.h"
#include "runtime-verify/record/Recording.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::runtime {

enum class Backend : uint8_t { Gpu, Cpu };

constexpr const char *nameOf(Backend backend) { return backend == Backend::Gpu ? "gpu" : "cpu"; }

enum class Verdict : uint8_t { Confirmed, NotReproduced, Inconclusive };

constexpr const char *nameOf(Verdict verdict) {
  constexpr std::array kNames{"confirmed", "not-reproduced", "inconclusive"};
  return kNames[static_cast<size_t>(verdict)];
}

/// One launch to run.
struct Trial {
  Replay replay;
  /// The threads that the witness names. Their blocks stand in for a grid too large to run whole.
  std::vector<ThreadId> threads;
  /// The launch has no finding, so any fault that it shows confirms it.
  bool isQuiet = false;
  /// For a recorded launch, one for each of the replay's buffers.
  std::optional<std::vector<record::RecordedBuffer>> recorded = std::nullopt;

  static Trial ofFinding(const Finding &finding) {
    return {.replay = finding.replay, .threads = finding.witness.threads, .isQuiet = false};
  }
  static Trial ofQuietLaunch(const Replay &replay) {
    return {.replay = replay, .threads = {}, .isQuiet = true};
  }
  static Trial ofRecording(Replay replay, std::vector<record::RecordedBuffer> buffers) {
    return {std::move(replay), {}, true, std::move(buffers)};
  }

  auto fields() { return std::tie(replay, threads, isQuiet, recorded); }
};

/// A fault that a run showed.
struct Observation {
  Replay::Fault fault = Replay::Fault::None;
  /// The access or barrier; the launch if it was refused or left elements unwritten.
  Place place;
  /// The first thread at fault, then the one that it collided with, if any.
  std::vector<ThreadId> threads;
  /// Bad accesses, or unwritten elements.
  uint64_t count = 0;

  bool isInGlobalMemory = false;

  auto fields() { return std::tie(fault, place, threads, count, isInGlobalMemory); }
};

struct Incident {
  Observation observed;
  std::string message;

  auto fields() { return std::tie(observed, message); }
};

struct Verification {
  Verdict verdict = Verdict::Inconclusive;
  Backend backend = Backend::Cpu;
  /// Such as "NVIDIA H100 80GB HBM3", or "the CPU".
  std::string device;
  /// One line, without the verdict and the device: what was seen, or why nothing can be said.
  std::string message;
  /// Present exactly when the verdict is `Confirmed`.
  std::optional<Observation> observed;
  /// Whether the launch comes from a recording, and not from the analysis.
  bool isRecorded = false;
  /// For such a launch, the first fault of each other kind.
  std::vector<Incident> others = {};
  /// Whether the launch ran without the monitor, having raised no doubt.
  bool hasPassedScreen = false;

  auto fields() {
    return std::tie(verdict, backend, device, message, observed, isRecorded, others,
                    hasPassedScreen);
  }
};

} // namespace indexlint::runtime
