// What CUB, cuRAND, libcu++ and inline PTX read and write.
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <curand_kernel.h>

template <class T = int> static T *make(int count) {
  T *cells;
  cudaMalloc(&cells, count * sizeof(T));
  return cells;
}

template <bool IsGuarded> __global__ void copyTile(const int *in, int *out, int count) {
  int items[4];
  cub::BlockLoad<int, 64, 4>().Load(in, items, count);
  if (IsGuarded)
    cub::BlockStore<int, 64, 4>().Store(out, items, count);
  else
    cub::BlockStore<int, 64, 4>().Store(out, items); // expect: missing-guard|out-of-bounds error
}

template <bool Waits> __global__ void sumTwice(int *out) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ typename Reduce::TempStorage storage;
  const int first = Reduce(storage).Sum(1);
  if (Waits)
    __syncthreads();
  const int second = Reduce(storage).Sum(2); // expect: shared-race
  if (threadIdx.x == 0)
    *out = first + second;
}

void collectives() {
  copyTile<true><<<1, 64>>>(make(250), make(250), 250); // proved
  copyTile<false><<<1, 64>>>(make(250), make(250), 250);
  sumTwice<true><<<1, 64>>>(make(1)); // proved
  sumTwice<false><<<1, 64>>>(make(1));
}

void deviceWide() {
  int *in = make(100), *out = make(99);
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(nullptr, bytes, in, out, 100);
  char *room = make<char>(bytes);
  cub::DeviceReduce::Sum(room, bytes, in, out, 100);        // proved
  cub::DeviceScan::InclusiveSum(room, bytes, in, out, 100); // expect: out-of-bounds error
}

__global__ void draw(curandState *states, float *out) {
  out[threadIdx.x] = curand_uniform(&states[threadIdx.x]); // expect: missing-guard error
}
__global__ void count(int *bins) {
  cuda::atomic_ref<int>(bins[threadIdx.x % 8]).fetch_add(1); // expect: missing-guard|out-of-bounds error
}
template <int Site> __global__ void wideLoad(const float *in, float *out) {
  float a, b, c, d;
  asm("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4+16];" : "=f"(a), "=f"(b), "=f"(c), "=f"(d) : "l"(in + 4 * threadIdx.x));
  asm volatile("st.global.f32 [%0], %1;" ::"l"(out + threadIdx.x), "f"(a + b + c + d));
}
__global__ void stage(const float4 *in) {
  __shared__ float4 tile[16];
  const auto place = static_cast<unsigned>(__cvta_generic_to_shared(tile)) + 16 * threadIdx.x;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place), "l"(in + threadIdx.x)); // expect: out-of-bounds error
}

void others() {
  draw<<<1, 32>>>(make<curandState>(16), make<float>(32));
  count<<<1, 32>>>(make(4));
  wideLoad<0><<<1, 32>>>(make<float>(132), make<float>(32)); // proved
  wideLoad<1><<<1, 32>>>(make<float>(128), make<float>(32)); // expect: missing-guard error
  stage<<<1, 32>>>(make<float4>(32));
}

__global__ void readThenShuffle(float *out) {
  __shared__ float parts[32];
  parts[threadIdx.x] = out[threadIdx.x];
  __syncwarp();
  const float sum = __shfl_xor_sync(~0U, parts[31 - threadIdx.x], 1);
  parts[threadIdx.x] = sum;
}
__global__ void writeThenShuffle(float *out) {
  __shared__ float parts[32];
  parts[threadIdx.x] = out[threadIdx.x]; // expect: shared-race
  out[threadIdx.x] = __shfl_sync(~0U, 1.0F, 0) + parts[31 - threadIdx.x];
}
void shuffles(float *out) {
  readThenShuffle<<<1, 32>>>(out);
  writeThenShuffle<<<1, 32>>>(out);
}
