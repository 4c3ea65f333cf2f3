#pragma once

#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace indexlint::prover {

/// An ordinary size is at most this, unless the source names a larger limit.
inline constexpr Int kLargestOrdinarySize = 65535;
inline constexpr Int kLargestOrdinaryBuffer = powerOfTwo(31) - 1;

enum class SizeRange : uint8_t {
  Ordinary, ///< Sizes from 1 to 65,535, and whatever the source itself allows for.
  Extreme,  ///< Any positive size that the types can hold.
};

/// The values that each size of a launch may take.
class Domains {
public:
  Domains(const Launch &launch, SizeRange sizeRange);

  /// What a proof must cover. For a coordinate, only the hardware's limit.
  Interval forProof(Expr symbol) const;
  /// What a witness may choose from.
  Interval forWitness(Expr symbol) const;
  /// The constants that the source compares the symbol with.
  llvm::ArrayRef<Int> landmarks(Expr symbol) const;
  /// Whether the source tests the symbol for this very value.
  bool isSingledOut(Expr symbol, Int value) const;
  /// Whether the source accepts more than ordinary sizes for it.
  bool hasStatedLimit(Expr symbol) const;
  bool isExtreme() const { return sizeRange == SizeRange::Extreme; }

private:
  struct Stated {
    std::optional<Int> lowest;
    std::optional<Int> highest;
    std::vector<Int> special;
    std::vector<Int> landmarks;
  };

  void noteLimit(Expr fact);
  void noteChunks(Expr division);
  void noteComparison(Expr comparison);
  /// Whether that gave either side a value that it did not have.
  bool shareSpecialValues(Expr equation);

  SizeRange sizeRange;
  llvm::DenseMap<Expr, Stated> stated;
};

} // namespace indexlint::prover
