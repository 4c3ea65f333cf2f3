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
  Device,       ///< (tensor): 0 for the host.
  IsContiguous, ///< (tensor, format)
  /// (tensor); `value` is the size of an element, or 0 if the tensor must say. It is negated if
  /// only a cast says so, which a known type overrules.
  Data,
  Sizes,     ///< (tensor): the first of its list of sizes.
  ListEntry, ///< (first, index)
  SameLists, ///< (first, count, first, count)
  Make,      ///< (first, count, type, device, format)
  Like,      ///< (tensor, type, device, format): a copy.
  To,        ///< The same, or the tensor itself if that asks for no change. `value` is 1 if further
             ///< arguments may.
  Contiguous, ///< (tensor, format)
  View,       ///< (tensor, first, count)
  Reshape,    ///< The same, or a copy if no view will do.
  Flatten,    ///< (tensor, axis, axis)
  Expand,     ///< (tensor, first, count)
  Permute,    ///< (tensor, first, count)
  Transpose,  ///< (tensor, axis, axis)
  Narrow,     ///< (tensor, axis, start, length, step)
  Select,     ///< (tensor, axis, index)
  Unsqueeze,  ///< (tensor, axis)
  Squeeze,    ///< (tensor, axis?)
  MoveAxis,   ///< (tensor, from, to)
  Retire,     ///< (tensor): it has been resized, which its other handles see too.
};

/// As PyTorch numbers them.
enum class MemoryFormat : uint8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

/// In place of an element type, a device or a format, where none is asked for.
inline constexpr int64_t kNoTensorOption = 0xff;

} // namespace indexlint
