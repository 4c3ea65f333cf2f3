// Apart from the rest of PyTorch's stand-in, since many extensions define these themselves.
#pragma once
#include <__indexlint_torch.h>

#define __SHUFFLE(name, intrinsic) \
  template <class T> __device__ T name(T value, int lane, int width = 32, unsigned mask = ~0U) { return intrinsic(mask, value, lane, width); }
__SHUFFLE(WARP_SHFL, __shfl_sync)
__SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
__SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
__SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
#undef __SHUFFLE
__device__ inline unsigned WARP_BALLOT(int vote, unsigned mask = ~0U) { return __ballot_sync(mask, vote); }
__device__ inline void WARP_SYNC(unsigned mask = ~0U) { __syncwarp(mask); }
__device__ inline unsigned ACTIVE_MASK() { return __activemask(); }
