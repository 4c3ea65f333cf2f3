// Prints the microseconds that one of many equal launches of an empty kernel takes.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iterator>

__global__ void tiny(float *cells, int count) {
  if (count < 0)
    *cells = 0;
}

int main() {
  constexpr int kLaunches = 2000;
  double times[61];
  float *cells;
  cudaMalloc(&cells, sizeof *cells);
  for (double &time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int launch = 0; launch < kLaunches; ++launch)
      tiny<<<1, 32>>>(cells, 1);
    cudaDeviceSynchronize();
    time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(std::begin(times), std::end(times));
  std::printf("%f\n", times[std::size(times) / 2] / kLaunches);
}
