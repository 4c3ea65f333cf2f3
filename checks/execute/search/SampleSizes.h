#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

namespace indexlint::execute {

/// Sizes for a launch that get past its launcher's checks, and that CUDA accepts.
class SampleSizes {
public:
  explicit SampleSizes(const Launch &launch);

  /// Each size gets the first of the candidates that will do. With `rotates`, each begins where
  /// the last has ended, so that they differ.
  std::optional<prover::Witness> pick(llvm::ArrayRef<int64_t> candidates, bool rotates,
                                      bool flags) const;

private:
  bool isAccepted(const prover::Witness &witness) const;

  const Launch &launch;
  std::vector<Expr> conditions;
  ExprSet sizes;
  std::optional<prover::Witness> base;
};

} // namespace indexlint::execute
