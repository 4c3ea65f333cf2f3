// The ways to launch that are not plain chevrons, and the attributes that bear on a launch.
#include <cuda.h>
#include <vector>
#include <thrust/system/cpp/execution_policy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>
#include <thrust/tabulate.h>

template <int Site> __global__ void fill(int *cells) {
  cells[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = 1;
}
static int *make(int count) {
  int *cells;
  cudaMalloc(&cells, count * sizeof(int));
  return cells;
}

void braces(int side) {
  fill<0><<<1, {8, 4}>>>(make(32)); // proved
  // clang-format off
  fill<1><<<{1},{64,32}>>>(make(2048)); // expect: block-too-large error
  // clang-format on
}

void graph(cudaGraph_t graph) {
  int *cells = make(100);
  void *arguments[] = {&cells};
  cudaKernelNodeParams node{};
  node.func = reinterpret_cast<void *>(fill<2>);
  node.gridDim = dim3(2);
  node.blockDim = dim3(64);
  node.kernelParams = arguments;
  cudaGraphNode_t added;
  cudaGraphAddKernelNode(&added, graph, nullptr, 0, &node); // expect: missing-guard error
}

void driver() {
  cudaFunction_t function;
  cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(fill<3>));
  CUdeviceptr cells;
  cuMemAlloc(&cells, 128 * sizeof(int));
  void *arguments[] = {&cells};
  cuLaunchKernel(function, 2, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr); // proved
  cells += sizeof(int);
  cuLaunchKernel(function, 2, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr); // expect: missing-guard error
}

struct LookUp {
  const int *table;
  template <class Index> __device__ int operator()(Index at) const { return table[at]; }
};

void algorithms() {
  thrust::device_vector<int> out(100);
  thrust::tabulate(out.begin(), out.end(), LookUp{make(100)}); // proved
  const auto zero = thrust::make_counting_iterator(0);
  thrust::transform(thrust::device, zero, zero + 101, out.begin(), LookUp{make(200)}); // expect: out-of-bounds error
  int *cells = make(10);
  thrust::for_each(thrust::device, zero, zero + 11, [=] __device__(int at) { cells[at] = at; }); // expect: out-of-bounds error
  const auto onHost = thrust::cpp::par;
  std::vector<int> own(10);
  thrust::for_each_n(onHost, zero, 10, [&](int at) { own[at] = at; });
}

__global__ void __cluster_dims__(16) wide(int *cells) { cells[blockIdx.x] = 1; }
__block_size__((32, 1, 1), (2, 1, 1)) __global__ void sized(int *cells) {
  cells[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
__global__ void __launch_bounds__(128) bounded(int *cells) { cells[threadIdx.x] = 1; }

int main() {
  wide<<<16, 1>>>(make(16)); // expect: invalid-launch error
  cudaFuncSetAttribute(wide, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  wide<<<16, 1>>>(make(16)); // proved
  sized<<<3>>>(make(192));   // proved
  sized<<<4>>>(make(192));   // expect: missing-guard error
  int grid, block;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded);
  bounded<<<1, block>>>(make(128)); // proved
}

__global__ void guarded(int *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] = 1;
}
template <class... Arguments>
void launch(void (*kernel)(Arguments...), dim3 grid, dim3 block, Arguments... arguments) {
  kernel<<<grid, block>>>(arguments...);
}
void swappedInWrapper() {
  const int count = 5000, threads = 256, blocks = (count + threads - 1) / threads;
  launch(guarded, threads, blocks, make(count), count); // expect: swapped-launch
}
