// Uses each family of built-in declarations the way that code for the real toolkit does.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda/atomic>
#include <cuda/std/type_traits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <cufft.h>
#include <curand_kernel.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <mma.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

namespace cg = cooperative_groups;

static_assert(sizeof(dim3) == 12 && sizeof(float3) == 12 && alignof(float3) == 4);
static_assert(alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(float4) == 16);
static_assert(alignof(float2) == 8 && alignof(double2) == 16);
static_assert(sizeof(half) == 2 && alignof(half2) == 4 && sizeof(nv_bfloat162) == 4);
static_assert(sizeof(__nv_fp8_e4m3) == 1 && sizeof(__nv_fp8x4_e5m2) == 4);
static_assert(sizeof(curandState) == 48 && sizeof(curandStatePhilox4_32_10_t) == 64);
static_assert(sizeof(thrust::device_ptr<float>) == sizeof(float *));
static_assert(sizeof(thrust::device_vector<char>) >= 16);
static_assert(cuda::std::is_same<int, int>::value);

__global__ void groups(float *data) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const float value = data[cg::this_grid().thread_rank()];
  data[warp.meta_group_rank()] = cg::reduce(warp, value, cg::plus<float>()) +
                                 cg::inclusive_scan(warp, value) + warp.shfl_down(value, 1) +
                                 cg::coalesced_threads().shfl(value, 0);
  cg::sync(block);
}

__global__ void halves(half2 *pairs, nv_bfloat16 *singles, int lane) {
  pairs[0] = __hfma2(pairs[1], __float2half2_rn(2), pairs[2] + __ldg(pairs + 3));
  pairs[1] = __shfl_down_sync(~0U, pairs[1], lane);
  singles[0] = __shfl_up_sync(~0U, __half2float(pairs[0].x), lane);
  singles[1] = singles[0] * __float2bfloat16(CUDART_PI_F);
  atomicAdd(singles, singles[2]);
}

__global__ void atomics(int *counts, double *sums, unsigned *rings) {
  atomicCAS(counts, atomicMax(counts + 1, 3), atomicExch(counts + 2, 4));
  atomicAdd(sums, 1.0);
  atomicInc(rings, __match_any_sync(__activemask(), __dp4a(counts[0], counts[1], 0)));
  cuda::atomic_ref<int, cuda::thread_scope_device>(counts[3]).fetch_add(1);
}

__global__ void collectives(float *data, const half *tile, cudaTextureObject_t image,
                            curandState *states, cuComplex *waves) {
  using namespace nvcuda;
  __shared__ cub::BlockReduce<float, 128>::TempStorage scratch;
  __shared__ float staged[4];
  __pipeline_memcpy_async(staged, data, sizeof(float));
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fragment;
  static_assert(decltype(fragment)::num_elements == 16);
  wmma::load_matrix_sync(fragment, tile, 16);
  curand_init(1, threadIdx.x, 0, states);
  data[0] = cub::BlockReduce<float, 128>(scratch).Sum(tex2D<float>(image, 0, 0)) +
            curand_uniform(states) + cuCabsf(cuCmulf(waves[0], waves[1]));
}

float host(int count, cublasHandle_t blas, cufftHandle plan, cufftComplex *waves) {
  const thrust::host_vector<float> given(count, 1);
  thrust::device_vector<float> values = given;
  float *data = thrust::raw_pointer_cast(values.data());
  int grid, block;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, groups);
  cudaFuncSetAttribute(groups, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  groups<<<grid, block>>>(thrust::raw_pointer_cast(&values[0]));

  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = grid;
  cudaLaunchKernelEx(&configuration, groups, data);

  const float factor = 2;
  cublasSscal(blas, count, &factor, data, 1);
  cufftExecC2C(plan, waves, waves, CUFFT_FORWARD);
  thrust::sort(thrust::device, data, data + count);
  return thrust::reduce(values.begin(), values.end()) + values[0];
}
