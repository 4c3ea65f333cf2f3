#include <map>
#include <string>
__global__ void clear(float *cells) { cells[blockIdx.x * blockDim.x + threadIdx.x] = 0.0f; }
int main() {
  std::map<std::string, int> settings{{"cells", 4096}};
  int n = settings["cells"];
  float *cells;
  cudaMalloc(&cells, n * sizeof(float));
  clear<<<(n + 255) / 256, 256>>>(cells);
  return cudaDeviceSynchronize();
}
// accesses proved: 0
