__global__ void fill(float *data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

template <typename Kernel, typename... Arguments>
void start(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  kernel<<<grid, block>>>(arguments...);
}

void inClusters(float *data, unsigned blocks, unsigned clusterBlocks) {
  cudaLaunchAttribute attributes[2];
  attributes[0].id = cudaLaunchAttributeCooperative;
  attributes[0].val.cooperative = 0;
  attributes[1].id = cudaLaunchAttributeClusterDimension;
  attributes[1].val.clusterDim.x = clusterBlocks;
  attributes[1].val.clusterDim.y = 1;
  attributes[1].val.clusterDim.z = 1;
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = blocks;
  configuration.blockDim = 128;
  configuration.attrs = attributes;
  configuration.numAttrs = 2;
  cudaLaunchKernelEx(&configuration, fill, data);
}

int main() {
  float *data;
  cudaMalloc(&data, 4096 * sizeof(float));
  start(fill, 16, 256, data);
  start(fill, 2, 2048, data); // expect: block-too-large
  inClusters(data, 8, 4);
  inClusters(data, 6, 4); // expect: invalid-launch
}
