#include <algorithm>
#include <cstdlib>

__global__ void idle() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void staged() {}
__global__ void optedIn() {}
__global__ void rowPerBlock(float *table) { table[blockIdx.x * 64 + threadIdx.x] = 0; }

void passedIn(int threads) { idle<<<1, threads>>>(); } // expect: block-too-large note
void emptyByContract(int n) { idle<<<(n + 255) / 256, 256>>>(); }

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 512;
  idle<<<1, n>>>(); // expect: block-too-large warning
  idle<<<1, std::min(n, 1024)>>>();
  idle<<<n / 256, 256>>>(); // expect: invalid-launch warning
  idle<<<(n + 255) / 256, 256>>>();
  idle<<<1, dim3(32, 32, 0)>>>(); // expect: invalid-launch error
  bounded<<<1, 256>>>();          // expect: block-too-large error
  staged<<<1, 32, 64 * 1024>>>(); // expect: invalid-launch error
  cudaFuncSetAttribute(optedIn, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);
  optedIn<<<1, 32, 64 * 1024>>>();
  optedIn<<<1, 32, 96 * 1024>>>(); // expect: invalid-launch error

  idle<<<256, 32>>>();
  idle<<<n, 1>>>();
  const int blocks = 64, threads = 4096 / blocks / 2;
  idle<<<blocks, threads>>>();
  float *table;
  cudaMalloc(&table, 5000 * 64 * sizeof(float));
  rowPerBlock<<<64, 5000>>>(table); // expect: swapped-launch error
}

void withFallback() {
  if (cudaFuncSetAttribute(optedIn, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536) == cudaSuccess)
    optedIn<<<1, 32, 65536>>>();
  else
    idle<<<1, 2048>>>(); // expect: block-too-large error
}
