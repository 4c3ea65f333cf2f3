#pragma once

#include "runtime-verify/Verification.h"
#include "runtime-verify/execute/Contents.h"
#include "runtime-verify/instrument/Instrument.h"
#include "runtime-verify/monitor/Layout.h"

#include <vector>

namespace indexlint::runtime {

/// All that the monitor saw in one run.
struct Execution {
  /// By `monitor::recordIndex`.
  std::vector<monitor::Record> records;
  /// As the run left them.
  std::vector<monitor::Site> sites;
  std::vector<monitor::Region> regions;
  monitor::Stop stop = monitor::Stop::None;
  uint32_t stopSite = monitor::kNoSite;
  uint64_t blocksInGrid = 0;
  uint64_t blocksFinished = 0;
  bool hasClockOverflowed = false;
  /// Of the replay's buffer and element, when it expects that element to stay unwritten.
  uint64_t bytesWritten = 0;
  bool isElementWritten = false;

  bool isComplete() const { return blocksFinished == blocksInGrid; }
};

/// Whether the run is to show that the index of the witness's thread wraps and stays in bounds.
bool followsWrap(const Trial &trial);

MonitorNeeds needsOf(const Trial &trial, const KernelMap &map);

/// Runs the witness's blocks first, then as many of the others as the device's capacity allows.
/// The launch must be legal.
llvm::Expected<Execution> execute(Device &device, Contents &contents, MonitoredKernel &kernel,
                                  const Trial &trial, const KernelMap &map);

/// What the monitor would have seen of a launch that has passed the screen.
Execution cleanExecution(const Replay &replay, const KernelMap &map);

} // namespace indexlint::runtime
