#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Domains.h"
#include "checks/prover/search/Witness.h"

namespace indexlint::execute {

/// Of a kernel's instantiations, the shortest is the one for plain numbers, which a run follows
/// best.
inline bool isPlainer(const Function &first, const Function &second) {
  return first.nodes.size() < second.nodes.size();
}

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

  /// `flags` is the value of those that only pick a branch.
  std::optional<prover::Witness> pick(SizePlan plan, bool flags) const;
  /// Each has the value for one size.
  std::vector<prover::Witness> withOneOf(const prover::Witness &witness, const ExprSet &among,
                                         Int value) const;
  /// The first is for sizes that nothing checks, and the later ones for those that must be
  /// multiples.
  static llvm::ArrayRef<int64_t> candidatesOf(SizePlan plan);

private:
  std::optional<prover::Witness> withManyBlocks(const prover::Witness &witness) const;
  void noteModes(const prover::Domains &domains);
  bool isAccepted(const prover::Witness &witness) const;

  const Launch &launch;
  std::vector<Expr> conditions;
  ExprSet sizes;
  /// Those that only pick a branch, with a value that turns it on.
  llvm::DenseMap<Expr, Int> modes;
  std::optional<prover::Witness> base;
};

} // namespace indexlint::execute
