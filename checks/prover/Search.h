#pragma once

#include "checks/prover/Domains.h"
#include "checks/prover/Valuation.h"

#include <optional>
#include <vector>

namespace indexlint {

/// Which sizes a search tries.
enum class Sizes : uint8_t {
  Awkward, ///< The source's own, then small ones that divide by nothing, then the limits.
  Alike,   ///< The source's own, then one awkward value for all, which breaks no relation.
  Round,   ///< One large power of two for all, which breaks no divisibility either.
};

/// Looks for values that make all conditions true whatever the opaque values are. It fixes the
/// sizes, and then bisects the ranges of threads and counters, dropping those that cannot work.
class Search {
public:
  Search(const Launch &launch, const Domains &domains, llvm::ArrayRef<Expr> conditions,
         bool mayChooseOpaque = false);

  /// Gives up once `workDone` passes `effort`.
  std::optional<Assignment> run(Sizes plan, int64_t effort);
  /// Whether `run` failed because there is no solution at all.
  bool wasExhaustive() const { return isExhaustive; }
  /// The sizes at which `run` gave up on the threads before it had an answer.
  llvm::ArrayRef<Assignment> unfinished() const { return unfinishedSizes; }
  /// How many threads meet the conditions at the given sizes, if that is quick to tell.
  std::optional<Int> countThreads(const Assignment &fixed);

  /// In the units of `Effort`.
  int64_t workDone() const;

private:
  struct Unknown {
    Expr symbol;
    Valuation::Slot slot;
    Interval domain;
    /// For a coordinate, the extent of its axis.
    std::optional<Valuation::Slot> extent;
    /// How far one step moves the comparisons.
    double weight = 1;
  };
  enum class Outcome : uint8_t { Found, Impossible, GaveUp };

  Interval truth() const;
  std::vector<Int> candidates(size_t position, Sizes plan, unsigned round) const;
  bool chooseSizes(size_t position, Sizes plan, unsigned round, int &triesLeft);
  void resetThreads();
  void weighThreads();
  Unknown *widest();
  Outcome findThread();
  std::optional<Int> count();
  Assignment snapshot(bool withThreads) const;

  const Domains &domains;
  Valuation valuation;
  std::vector<Valuation::Slot> goals;
  std::vector<Unknown> sizes;
  std::vector<Unknown> threads;
  std::vector<Assignment> unfinishedSizes;
  int64_t workLimit = 0;
  int stepsLeft = 0;
  bool isExhaustive = false;
  bool hasDeviceProperty = false;
};

} // namespace indexlint
