#include <cuda_runtime.h>
#include <vector>

__global__ void relax(int* distance, int nodes, int via) {
  const int to = blockIdx.x * blockDim.x + threadIdx.x, from = blockIdx.y;
  if (to >= nodes) return;
  const int detour = distance[from * nodes + via] + distance[via * nodes + to];
  if (detour < distance[from * nodes + to]) distance[from * nodes + to] = detour;
}

int main() {
  const int nodes = 300;
  std::vector<int> host(nodes * nodes);
  for (int at = 0; at < nodes * nodes; ++at) host[at] = at / nodes == at % nodes ? 0 : 1 + at % 17;
  int* distance;
  cudaMalloc(&distance, host.size() * sizeof(int));
  cudaMemcpy(distance, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice);
  for (int via = 0; via < nodes; ++via) relax<<<dim3(2, nodes), 256>>>(distance, nodes, via);
  cudaMemcpy(host.data(), distance, host.size() * sizeof(int), cudaMemcpyDeviceToHost);
  return host[0];
}
// accesses proved: 4
