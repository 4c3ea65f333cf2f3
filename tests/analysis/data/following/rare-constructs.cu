// No access vanishes, whatever it stands in.
#include <cuda_runtime.h>
#include <cstring>
#include <new>

template <class T = int> T *make(int count) { T *p; cudaMalloc(&p, count * sizeof(T)); cudaMemset(p, 0, count * sizeof(T)); return p; }

struct Pair { int first, second; };
struct Flags { char tag; unsigned low : 4, high : 20; };
union Word { int number; float real; };
struct Boxed {
  union { int number; float real; };
  __device__ Boxed(const int *from) : number(from[threadIdx.x]) {} // expect: missing-guard|out-of-bounds
};

__global__ void placesNumber(int *out) { new (out + threadIdx.x) int(3); } // expect: missing-guard|out-of-bounds
__global__ void placesPair(Pair *out) { new (out + threadIdx.x) Pair{1, 2}; } // expect: missing-guard|out-of-bounds
__global__ void placesNothing(Pair *out) { (new (out + threadIdx.x % 20) Pair); }
__global__ void readsBits(Flags *in, int *out) { out[threadIdx.x] = in[threadIdx.x].high; } // expect: missing-guard|out-of-bounds
__global__ void countsInBits(Flags *all) { ++all[threadIdx.x].low; } // expect: missing-guard|out-of-bounds
__global__ void besideBits(Flags *one) { if (threadIdx.x == 0) one->tag = 1; if (threadIdx.x == 1) one->high = threadIdx.x; }
__global__ void fillsUnion(int *in, int *out) { Word word{in[threadIdx.x]}; out[threadIdx.x] = word.number; } // expect: missing-guard|out-of-bounds
__global__ void boxes(int *in, int *out) { out[threadIdx.x] = Boxed(in).number; }
__global__ void castsBits(int *in, float *out) { out[threadIdx.x] = __builtin_bit_cast(float, in[threadIdx.x]); } // expect: missing-guard|out-of-bounds
__global__ void builtinAtomic(int *out) { __atomic_store_n(out + threadIdx.x, 1, __ATOMIC_RELAXED); }
__global__ void clears(int *out) { memset(out + threadIdx.x, 0, sizeof(int)); }

int main() {
  placesNumber<<<1, 32>>>(make(20));
  placesPair<<<1, 32>>>(make<Pair>(20));
  placesNothing<<<1, 32>>>(make<Pair>(1));
  readsBits<<<1, 32>>>(make<Flags>(20), make(32));
  countsInBits<<<1, 32>>>(make<Flags>(20));
  besideBits<<<1, 32>>>(make<Flags>(1)); // proved
  fillsUnion<<<1, 32>>>(make(20), make(32));
  boxes<<<1, 32>>>(make(20), make(32));
  castsBits<<<1, 32>>>(make(20), make<float>(32));
  builtinAtomic<<<1, 32>>>(make(20)); // undecided: not followed
  clears<<<1, 32>>>(make(20)); // undecided: e
}
