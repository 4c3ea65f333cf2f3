// Benchmarks take their block, and the logarithm of their size, from the command line.
#include <cstdlib>

__global__ void idle(const __restrict__ float *) {}

int main(int argc, char **argv) {
  const int threads = argc > 1 ? atoi(argv[1]) : 256;
  const int count = argc > 2 ? atoi(argv[2]) : 512;
  const int size = 1 << (argc > 3 ? atoi(argv[3]) : 20);
  idle<<<(100000 + threads - 1) / threads, threads>>>(nullptr); // expect: block-too-large note
  idle<<<1, count>>>(nullptr);                                  // expect: block-too-large warning
  idle<<<288, threads>>>(nullptr);                              // expect: block-too-large note
  const int threadsPerBlock = count;
  idle<<<2, threadsPerBlock>>>(nullptr);                        // expect: block-too-large warning
  idle<<<(size + 255) / 256, 256>>>(nullptr);
}
