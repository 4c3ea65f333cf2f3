// A program that needs arguments and a file is given small ones.
#include <cstdio>
#include <cstdlib>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void countDegrees(int *degrees, const int *targets, int edges) {
  if (AT < edges)
    degrees[targets[AT]] += 1; // expect: global-race|overlapping-writes warning
}
__global__ void countAtomically(int *degrees, const int *targets, int edges) {
  if (AT < edges)
    atomicAdd(&degrees[targets[AT]], 1);
}
// The file may count from 1, or hold a permutation.
__global__ void fromOne(int *ranks, const int *targets, int edges) {
  if (AT < edges)
    ranks[targets[AT] - 1] = AT;
}
__global__ void byOwnTable(int *cells, const int *places, int count) {
  if (AT < count)
    cells[places[AT]] = 1; // expect: out-of-bounds warning
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 1;
  const int count = atoi(argv[2]);
  int *places, *cells;
  cudaMallocManaged(&places, count * sizeof(int));
  cudaMalloc(&cells, count * sizeof(int));
  for (int at = 0; at < count; ++at)
    places[at] = count - at;
  byOwnTable<<<(count + 63) / 64, 64>>>(cells, places, count);

  FILE *file = fopen(argv[1], "rb");
  int nodes, edges;
  fread(&nodes, sizeof nodes, 1, file);
  fread(&edges, sizeof edges, 1, file);
  int *host = new int[edges], *targets, *degrees;
  fread(host, sizeof(int), edges, file);
  cudaMalloc(&targets, edges * sizeof(int));
  cudaMemcpy(targets, host, edges * sizeof(int), cudaMemcpyHostToDevice);
  cudaMalloc(&degrees, nodes * sizeof(int));
  cudaMemset(degrees, 0, nodes * sizeof(int));
  countAtomically<<<(edges + 63) / 64, 64>>>(degrees, targets, edges);
  countDegrees<<<(edges + 63) / 64, 64>>>(degrees, targets, edges);
  fromOne<<<(edges + 63) / 64, 64>>>(degrees, targets, edges);
}
