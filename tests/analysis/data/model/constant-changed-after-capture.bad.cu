#include <cuda_runtime.h>

__constant__ int active;

__global__ void clear(float* values) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < active) values[at] = 0;
}

int main() {
  int count = 100;
  float* values;
  cudaMalloc(&values, 100 * sizeof(float));
  cudaMemcpyToSymbol(active, &count, sizeof count);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t step;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  clear<<<1, 256, 0, stream>>>(values);  // undecided: e
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&step, graph, 0);

  count = 200;
  cudaMemcpyToSymbol(active, &count, sizeof count);
  cudaGraphLaunch(step, stream);
  return cudaDeviceSynchronize();
}
