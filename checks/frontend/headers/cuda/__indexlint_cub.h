// CUB's collectives and device-wide algorithms, only declared.
#pragma once

#include "__indexlint_libcudacxx.h"

#define CUB_VERSION 300000

namespace cub {

enum { BLOCK_REDUCE_RAKING, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_WARP_REDUCTIONS };
enum { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE
};
enum { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };
enum { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE
};

struct Sum {
  template <class T> __host__ __device__ T operator()(const T &, const T &) const;
};
struct Min : Sum {};
struct Max : Sum {};
struct ArgMin : Sum {};
struct ArgMax : Sum {};

template <class Key, class Value> struct KeyValuePair {
  Key key;
  Value value;
};

template <class T> struct DoubleBuffer {
  __host__ __device__ DoubleBuffer(T *current = nullptr, T *alternate = nullptr);
  __host__ __device__ T *Current(), *Alternate();
};

#define __METHOD(Result, name) \
  template <class... Arguments> __device__ Result name(Arguments &&...);
#define __COLLECTIVE(name, methods)              \
  template <class T, int = 32, int = 1, int = 0, int... Rest> struct name { \
    struct TempStorage {                         \
      char __bytes[sizeof(T)];                   \
    };                                           \
    __device__ name();                           \
    __device__ name(TempStorage &);              \
    TempStorage *__storage; \
    methods                                      \
  };
#define __REDUCTIONS __METHOD(T, Sum) __METHOD(T, Reduce)
#define __SCANS                \
  __METHOD(void, InclusiveSum) \
  __METHOD(void, ExclusiveSum) __METHOD(void, InclusiveScan) __METHOD(void, ExclusiveScan)
#define __SORTS \
  __METHOD(void, Sort) __METHOD(void, SortDescending) __METHOD(void, SortBlockedToStriped)
__COLLECTIVE(BlockReduce, __REDUCTIONS)
__COLLECTIVE(WarpReduce, __REDUCTIONS)
__COLLECTIVE(BlockScan, __SCANS)
__COLLECTIVE(WarpScan, __SCANS)
__COLLECTIVE(BlockRadixSort, __SORTS)
__COLLECTIVE(BlockLoad, __METHOD(void, Load))
__COLLECTIVE(BlockStore, __METHOD(void, Store))
__COLLECTIVE(WarpLoad, __METHOD(void, Load))
__COLLECTIVE(WarpStore, __METHOD(void, Store))
#undef __METHOD
#undef __COLLECTIVE
#undef __REDUCTIONS
#undef __SCANS
#undef __SORTS

#define __ALGORITHM(name)                                                                    \
  template <class... Arguments> static cudaError_t name(void *scratch, size_t &scratchBytes, \
                                                        Arguments &&...);
struct DeviceReduce {
  __ALGORITHM(Reduce)
  __ALGORITHM(ReduceByKey)
  __ALGORITHM(Sum)
  __ALGORITHM(Min)
  __ALGORITHM(Max)
  __ALGORITHM(ArgMin)
  __ALGORITHM(ArgMax)
};
struct DeviceScan {
  __ALGORITHM(InclusiveSum)
  __ALGORITHM(ExclusiveSum)
  __ALGORITHM(InclusiveScan)
  __ALGORITHM(ExclusiveScan)
};
struct DeviceRadixSort {
  __ALGORITHM(SortKeys)
  __ALGORITHM(SortKeysDescending)
  __ALGORITHM(SortPairs)
  __ALGORITHM(SortPairsDescending)
};
struct DeviceSelect {
  __ALGORITHM(Flagged)
  __ALGORITHM(If)
  __ALGORITHM(Unique)
};
struct DeviceRunLengthEncode {
  __ALGORITHM(Encode)
};
struct DeviceHistogram {
  __ALGORITHM(HistogramEven)
};
struct DeviceSegmentedReduce {
  __ALGORITHM(Reduce)
  __ALGORITHM(Sum)
  __ALGORITHM(Min)
  __ALGORITHM(Max)
  __ALGORITHM(ArgMin)
  __ALGORITHM(ArgMax)
};
struct DeviceSegmentedRadixSort {
  __ALGORITHM(SortKeys)
  __ALGORITHM(SortKeysDescending)
  __ALGORITHM(SortPairs)
  __ALGORITHM(SortPairsDescending)
};
struct DeviceSegmentedSort : DeviceSegmentedRadixSort {};
#undef __ALGORITHM

} // namespace cub
