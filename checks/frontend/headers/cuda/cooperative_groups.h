// Groups within a block have real bodies. What spans blocks is only declared.
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__
#include <type_traits>

namespace cooperative_groups {
namespace __detail {

__device__ inline unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned lane() { return rank_in_block() % 32; }

/// The lanes of the calling thread's tile.
__device__ inline unsigned tile_mask(unsigned size) {
  return size >= 32 ? ~0U : ((1U << size) - 1) << lane() / size * size;
}

template <class T> __device__ T from_lane(unsigned mask, T value, unsigned source) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (unsigned &word : words)
    word = __shfl_sync(mask, word, source);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

__device__ void sync_warps(unsigned threads);

} // namespace __detail

/// A block, or a tile of one whose size is known only when it runs.
class thread_group {
public:
  __device__ explicit thread_group(unsigned size = __detail::block_size()) : __size(size) {}
  __device__ unsigned size() const { return __size; }
  __device__ unsigned num_threads() const { return __size; }
  __device__ unsigned thread_rank() const { return __detail::rank_in_block() % __size; }
  __device__ void sync() const {
    if (__size == __detail::block_size())
      __syncthreads();
    else if (__size <= 32)
      __syncwarp(__detail::tile_mask(__size));
    else
      __detail::sync_warps(__size);
  }

private:
  unsigned __size;
};

class thread_block : public thread_group {
public:
  __device__ thread_block() {}
  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned size() { return __detail::block_size(); }
  static __device__ unsigned num_threads() { return size(); }
  static __device__ unsigned thread_rank() { return __detail::rank_in_block(); }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
};

class grid_group {
public:
  __device__ operator thread_group() const;
  __device__ bool is_valid() const;
  __device__ void sync() const;
  static __device__ unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  static __device__ unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long size() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long num_threads() { return size(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
  static __device__ dim3 dim_blocks() { return gridDim; }
  static __device__ dim3 group_dim() { return gridDim; }
};

class cluster_group {
public:
  struct arrival_token {};
  static __device__ void sync();
  static __device__ arrival_token barrier_arrive();
  static __device__ void barrier_wait(), barrier_wait(arrival_token &&);
  static __device__ unsigned size(), num_threads(), num_blocks(), thread_rank(), block_rank();
  static __device__ dim3 block_index(), dim_blocks(), dim_threads();
  template <class T> static __device__ T *map_shared_rank(T *address, int rank);
};

template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group {
public:
  __device__ explicit thread_block_tile(unsigned parentSize)
      : thread_group(Size), __parentSize(parentSize) {}
  template <class Other> __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
      : thread_block_tile(other.__parentSize) {}

  static __device__ constexpr unsigned size() { return Size; }
  static __device__ constexpr unsigned num_threads() { return Size; }
  static __device__ unsigned thread_rank() { return __detail::rank_in_block() % Size; }
  __device__ unsigned meta_group_rank() const {
    return __detail::rank_in_block() % __parentSize / Size;
  }
  __device__ unsigned meta_group_size() const { return (__parentSize + Size - 1) / Size; }
  __device__ void sync() const { thread_group::sync(); }

  template <class T> __device__ T shfl(T value, int rank) const {
    if (Size > 32)
      __detail::sync_warps(Size);
    return __detail::from_lane(__mask(), value, __first() + rank % Size);
  }
  template <class T> __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (thread_rank() + delta < Size ? delta : 0));
  }
  template <class T> __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (thread_rank() >= delta ? delta : 0));
  }
  template <class T> __device__ T shfl_xor(T value, unsigned bits) const {
    return shfl(value, thread_rank() ^ bits);
  }
  __device__ unsigned ballot(int vote) const { return __ballot_sync(__mask(), vote) >> __first(); }
  __device__ int any(int vote) const { return __any_sync(__mask(), vote); }
  __device__ int all(int vote) const { return __all_sync(__mask(), vote); }
  template <class T> __device__ unsigned match_any(T value) const;
  template <class T> __device__ unsigned match_all(T value, int &allMatch) const;

  unsigned __parentSize;

private:
  static __device__ unsigned __mask() { return __detail::tile_mask(Size); }
  static __device__ unsigned __first() { return __detail::lane() / Size * Size; }
};

class coalesced_group {
public:
  __device__ explicit coalesced_group(unsigned mask) : __mask(mask) {}
  __device__ operator thread_group() const;

  __device__ unsigned size() const { return __builtin_popcount(__mask); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const {
    return __builtin_popcount(__mask & ((1U << __detail::lane()) - 1));
  }
  __device__ unsigned meta_group_rank() const, meta_group_size() const;
  __device__ void sync() const { __syncwarp(__mask); }

  template <class T> __device__ T shfl(T value, unsigned rank) const {
    unsigned lanes = __mask;
    for (rank %= size(); rank > 0; --rank)
      lanes &= lanes - 1;
    return __detail::from_lane(__mask, value, __builtin_ctz(lanes));
  }
  template <class T> __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0));
  }
  template <class T> __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (thread_rank() >= delta ? delta : 0));
  }
  __device__ int any(int vote) const { return __any_sync(__mask, vote); }
  __device__ int all(int vote) const { return __all_sync(__mask, vote); }
  __device__ unsigned ballot(int vote) const;

private:
  unsigned __mask;
};

template <unsigned MaxBlockSize = 1024> struct block_tile_memory {
  char __scratch[MaxBlockSize / 2];
};

__device__ inline thread_block this_thread_block() { return thread_block(); }
template <unsigned Size> __device__ thread_block this_thread_block(block_tile_memory<Size> &) {
  return thread_block();
}
__device__ inline grid_group this_grid() { return {}; }
__device__ inline cluster_group this_cluster() { return {}; }
__device__ inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(1); }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent> __device__ thread_block_tile<Size, Parent>
tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(parent.size());
}
__device__ inline thread_group tiled_partition(const thread_group &, unsigned size) {
  return thread_group(size);
}
__device__ coalesced_group tiled_partition(const coalesced_group &, unsigned size);
template <class Group> __device__ coalesced_group binary_partition(const Group &, bool side);
template <class Group, class Label> __device__ coalesced_group labeled_partition(const Group &,
                                                                                 Label label);

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ void synchronize(const Group &group) { group.sync(); }
template <class Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned Stage, class Group> __device__ void wait_prior(const Group &group) {
  group.sync();
}
template <class Group, class... Arguments> __device__ void memcpy_async(const Group &,
                                                                        Arguments...);

#define __COMBINER(name, result)                               \
  template <class T> struct name {                             \
    __device__ T operator()(T a, T b) const { return result; } \
  };
__COMBINER(plus, a + b)
__COMBINER(less, b < a ? b : a)
__COMBINER(greater, a < b ? b : a)
__COMBINER(bit_and, (a & b))
__COMBINER(bit_or, a | b)
__COMBINER(bit_xor, a ^ b)
#undef __COMBINER

template <class Group, class T, class Combine = plus<T>> __device__
    T inclusive_scan(const Group &group, T value, Combine combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance)
      value = combine(before, value);
  }
  return value;
}

template <class Group, class T, class Combine = plus<T>> __device__ T
exclusive_scan(const Group &group, T value, Combine combine = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : before;
}

template <class Group, class T, class Combine> __device__ T reduce(const Group &group, T value,
                                                                   Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
#endif
