#pragma once

#include "checks/contracts/Samples.h"
#include "checks/model/symbolic/Entry.h"

namespace indexlint::contracts {

struct Sampling {
  /// The one that holds the entry point.
  std::string file;
  /// What the source ranges index.
  llvm::ArrayRef<std::string> files;
  /// No buffer of a call is larger.
  uint64_t gpuBytes = 0;
  bool keepsLaunches = false;
};

/// Calls the entry point at small awkward sizes, at the limits that it states, at 0 and at sizes as
/// large as a GPU holds, and keeps the calls that it handles.
EntrySamples takeSamples(const Entry &entry, const Sampling &sampling, int64_t &workLeft);

} // namespace indexlint::contracts
