#pragma once

#include "checks/execute/machine/Choices.h"
#include "checks/link/Linker.h"
#include "checks/model/result/Replay.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace indexlint::execute {

/// A launch that the evaluator has worked out, at fixed sizes.
struct FixedLaunch {
  FixedLaunch(const Launch &launch, llvm::ArrayRef<std::string> files,
              const prover::Witness &sizes);

  Replay replay;
  SourceRange chevrons;
  std::vector<SourceRange> calls;
  /// The scalars that rest on those sizes, by argument and offset.
  std::vector<std::pair<size_t, uint64_t>> chosen;
};

/// Where a run begins, and what it may make up.
struct Start {
  /// `main`, a launcher, or the kernel of `launch`.
  link::Routine routine;
  /// One takes some three nanoseconds.
  int64_t steps = 0;
  std::optional<Choices> choices = std::nullopt;
  /// For `main`.
  unsigned argumentCount = 0;
  /// For a launcher, the parameters that are not chosen.
  llvm::StringMap<int64_t> values = {};
  std::optional<FixedLaunch> launch = std::nullopt;
  /// What any fault of the run has to assume.
  Doubts doubts = {};
  /// Whether the last block and the last thread go first, and so are first to take a lock.
  bool isReversed = false;
  bool followsStreams = false;
  /// If there are any, the streams are told what these launches touch, and of no others.
  llvm::DenseSet<const Node *> traced = {};
};

} // namespace indexlint::execute
