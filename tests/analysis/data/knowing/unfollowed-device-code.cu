// Code that is not followed is counted.
#include <thrust/device_ptr.h>
#include <thrust/for_each.h>

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__device__ void elsewhere(int *cells);
__device__ int depthOf(const int *parents, int at) { return at ? 1 + depthOf(parents, parents[at]) : 0; }
template <int Left> __device__ void unroll(int *cells) {
  cells[Left] = 0;
  if constexpr (Left < 100)
    unroll<Left + 1>(cells);
}

__global__ void declared(int *cells) { elsewhere(cells); }
__global__ void pointed(int *cells, void (*visit)(int *)) { visit(cells); }
__global__ void recursive(int *cells) { cells[0] = depthOf(cells, threadIdx.x); }
__global__ void deep(int *cells) { unroll<0>(cells); }
__global__ void assembled(int *cells) { asm volatile("@p st.global.u32 [%0], 0;" ::"l"(cells + 99) : "memory"); }
__global__ void copied(int *cells, int count) { memcpy(cells, cells + 32, count * sizeof(int)); }

void run(void (*visit)(int *)) {
  int *cells = make(64);
  declared<<<1, 1>>>(cells);       // undecided: not followed
  pointed<<<1, 1>>>(cells, visit); // undecided: not followed
  recursive<<<1, 32>>>(cells);     // undecided: recurses
  deep<<<1, 1>>>(cells);           // expect: out-of-bounds
  assembled<<<1, 1>>>(cells);      // undecided: inline PTX
  copied<<<1, 1>>>(cells, 33);     // expect: out-of-bounds
  thrust::device_ptr<int> first(cells);
  thrust::sort(first, first + 64); // undecided: Thrust
}
