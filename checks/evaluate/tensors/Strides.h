#pragma once

#include "checks/model/program/TensorOp.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

// How PyTorch lays out tensors whose sizes and strides are numbers, and no size 0.

namespace indexlint::evaluate {

using Numbers = llvm::SmallVector<int64_t>;

/// The axes from the innermost outwards. Nothing if the format is not for this rank.
std::optional<llvm::SmallVector<size_t>> axisOrder(size_t rank, MemoryFormat format);

/// Those of a copy, which keeps the order of the axes and closes the gaps.
Numbers stridesOfCopy(llvm::ArrayRef<int64_t> sizes, llvm::ArrayRef<int64_t> strides);

/// Nothing if no strides give the same elements in that shape.
std::optional<Numbers> stridesOfView(llvm::ArrayRef<int64_t> sizes, llvm::ArrayRef<int64_t> strides,
                                     llvm::ArrayRef<int64_t> shape);

} // namespace indexlint::evaluate
