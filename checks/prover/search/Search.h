#pragma once

#include "checks/prover/search/Domains.h"
#include "checks/prover/search/Valuation.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallBitVector.h"

#include <optional>
#include <vector>

namespace indexlint::prover {

/// Which sizes a search tries.
enum class Sizes : uint8_t {
  Awkward, ///< The source's own, then small ones that divide by nothing, then the limits.
  Alike,   ///< The source's own, then one awkward value for all, which breaks no relation.
  Round,   ///< One large power of two for all, which breaks no divisibility either.
  Ample,   ///< Those, and then one that gives the largest block several rounds.
  Unequal, ///< Large powers of two that differ, in either order.
};

/// Looks for values that make all conditions true whatever the opaque values are. It fixes the
/// sizes, and then bisects the ranges of threads and counters, dropping those that cannot work.
class Search {
public:
  Search(const Launch &launch, const Domains &domains, llvm::ArrayRef<Expr> conditions,
         bool mayChooseOpaque = false);

  /// Gives up once `workDone` passes `effort`. Goes on with other sizes while `accepts` refuses.
  std::optional<Assignment> run(Sizes plan, int64_t effort,
                                llvm::function_ref<bool(const Assignment &)> accepts = {});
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
  /// Positions in `sizes`.
  using SizeSet = llvm::SmallBitVector;
  struct Goal {
    Valuation::Slot slot;
    SizeSet sizes;
    /// Whether threads and counters have no say in it.
    bool isOfSizesAlone;
  };
  /// A test for equality among sizes, somewhere in a goal.
  struct Equation {
    Valuation::Slot left;
    Valuation::Slot right;
    int lastSize;
  };
  enum class Outcome : uint8_t { Found, Impossible, GaveUp };

  Interval truth() const;
  std::vector<Int> candidates(size_t position, Sizes plan, unsigned round) const;
  void describeGoals(llvm::ArrayRef<Expr> conditions);
  const Goal *failedGoal(size_t position) const;
  std::vector<Int> solutionsFor(size_t position);
  /// Nothing on success, or else the earlier sizes that are to blame.
  std::optional<SizeSet> chooseSizes(size_t position, Sizes plan, unsigned round, int &triesLeft);
  void resetThreads();
  void weighThreads();
  Unknown *widest();
  Outcome findThread();
  std::optional<Int> count();
  Assignment snapshot(bool withThreads) const;

  const Domains &domains;
  Valuation valuation;
  std::vector<Goal> goals;
  std::vector<Equation> equations;
  std::vector<Unknown> sizes;
  std::vector<Unknown> threads;
  std::vector<Assignment> unfinishedSizes;
  int64_t workLimit = 0;
  int stepsLeft = 0;
  bool isExhaustive = false;
  bool hasDeviceProperty = false;
};

} // namespace indexlint::prover
