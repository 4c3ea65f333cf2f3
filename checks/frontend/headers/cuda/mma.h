#pragma once

#include "cuda_bf16.h"

#ifdef __CUDA__
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
} // namespace precision
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int _M, int _N, int _K, class T, class Layout = void> struct fragment {
  typedef typename std::conditional<std::is_same<T, precision::tf32>::value, float, T>::type
      element_type,
      storage_element_type;
  // Each lane holds a 32nd of the tile, except that an operand of halves is always 16 long.
  enum {
    num_elements = std::is_same<Use, accumulator>::value ? _M * _N / 32
                   : std::is_same<T, __half>::value
                       ? 16
                       : (std::is_same<Use, matrix_a>::value ? _M : _N) * _K / 32,
    num_storage_elements = num_elements
  };
  element_type x[num_elements];
};

template <class Fragment, class T> __device__ void fill_fragment(Fragment &, const T &value);
template <class Fragment, class T> __device__ void
load_matrix_sync(Fragment &, const T *from, unsigned stride, layout_t = mem_row_major);
template <class Fragment, class T> __device__ void store_matrix_sync(T *to, const Fragment &,
                                                                     unsigned stride, layout_t);
template <class _D, class _A, class _B, class _C> __device__ void
mma_sync(_D &, const _A &, const _B &, const _C &, bool saturate = false);
__device__ inline float __float_to_tf32(float value) { return value; }

} // namespace wmma
} // namespace nvcuda
#endif
