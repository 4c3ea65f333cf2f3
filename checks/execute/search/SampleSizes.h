#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

namespace indexlint::execute {

enum class SizePlan : uint8_t {
  Small,      ///< Primes that differ, and that are few enough for the whole grid to be run.
  Ragged,     ///< Larger ones, of more than a warp or a block.
  Round,      ///< Small powers of two, all alike.
  Ample,      ///< All alike, and enough for the largest block.
  Least,      ///< All 1.
  ManyBlocks, ///< Round, but for one size that passes any cap on the grid.
};

/// Sizes for a launch that get past its launcher's checks, and that CUDA accepts.
class SampleSizes {
public:
  explicit SampleSizes(const Launch &launch, llvm::ArrayRef<Expr> further = {});

  /// `flags` is the value of those that are true or false.
  std::optional<prover::Witness> pick(SizePlan plan, bool flags) const;
  /// The first is for sizes that nothing checks, and the later ones for those that must be
  /// multiples.
  static llvm::ArrayRef<int64_t> candidatesOf(SizePlan plan);

private:
  std::optional<prover::Witness> withManyBlocks(prover::Witness witness) const;
  bool isAccepted(const prover::Witness &witness) const;

  const Launch &launch;
  std::vector<Expr> conditions;
  ExprSet sizes;
  std::optional<prover::Witness> base;
};

} // namespace indexlint::execute
