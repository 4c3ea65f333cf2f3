#pragma once

#include <cstdint>

namespace indexlint {

/// What `Op::Tensor` does. A tensor is known by the pointer that its handles hold, and a list of
/// sizes by its (first, count). Those that make a tensor yield such a pointer; `text` names it.
enum class TensorOp : uint8_t {
  Rank,         ///< (tensor)
  Count,        ///< (tensor)
  Size,         ///< (tensor, axis)
  Stride,       ///< (tensor, axis)
  Type,         ///< (tensor): PyTorch's number for its element type.
  ElementBytes, ///< (tensor)
  IsContiguous, ///< (tensor)
  Data,         ///< (tensor); `value` is the size of an element, or 0 if the tensor must say.
  Sizes,        ///< (tensor): the first of its list of sizes.
  ListEntry,    ///< (first, index)
  SameLists,    ///< (first, count, first, count)
  Make,         ///< (first, count, type)
  Like,         ///< (tensor, type); `value` is 1 if it is contiguous whatever the tensor is.
  Contiguous,   ///< (tensor)
  Reshape,      ///< (tensor, first, count)
  Expand,       ///< (tensor, first, count)
  Permute,      ///< (tensor, first, count)
  Transpose,    ///< (tensor, axis, axis)
  Narrow,       ///< (tensor, axis, start, length)
  Select,       ///< (tensor, axis, index)
  Unsqueeze,    ///< (tensor, axis)
  Retire,       ///< (tensor): it has been resized, which its other handles see too.
};

/// In place of an element type, where none is asked for.
inline constexpr int64_t kNoTensorType = 0xffff;

} // namespace indexlint
