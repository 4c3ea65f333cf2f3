#pragma once

#include "checks/model/program/ScalarType.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace indexlint {

/// A number, as a real and as its bits.
struct MathsOperand {
  ScalarType type;
  double real = 0;
  uint64_t bits = 0;
};

/// Whether it is in the table, and the C library has it. Those take and return only numbers.
bool isMathsOfC(llvm::StringRef name);

/// What a function of C's or CUDA's maths gives, if it is in the table. A float result is in
/// `real`, and an integer in `bits`.
std::optional<MathsOperand> computeMaths(llvm::StringRef name, ScalarType result,
                                         llvm::ArrayRef<MathsOperand> operands);

} // namespace indexlint
