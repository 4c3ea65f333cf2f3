#pragma once

#include "checks/model/symbolic/ExprWalk.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Valuation.h"

#include <optional>

namespace indexlint::prover {

/// What a witness has a buffer hold at one place.
struct Datum {
  BufferId buffer = 0;
  Int offset = 0;
  ScalarType type;
  Int integer = 0;
  double real = 0;
};

/// Values for the sizes, threads and counters at which a question's claim was checked to hold.
struct Witness {
  Witness() = default;
  explicit Witness(Assignment values) : values(std::move(values)) {}

  Assignment values;
  /// The inputs and parameters without whose values the claim would not follow.
  ExprSet needs;
  /// Their kinds, with Device and Opaque if it rests on those.
  Traits basis;
  std::vector<Datum> data;

  /// Absent where an opaque value decides it. Threads and counters that are not named are the
  /// first.
  std::optional<Int> valueOf(Expr expr) const;
  Int operator[](Expr expr) const { return valueOf(expr).value_or(0); }
  /// Whether the conditions hold, taking tests of opaque values to pass. Absent if that rests on a
  /// size that has no value.
  std::optional<bool> meets(llvm::ArrayRef<Expr> conditions) const;
  /// Conditions that hold the sizes at the witness's values.
  std::vector<Expr> pinnedSizes() const;
};

} // namespace indexlint::prover
