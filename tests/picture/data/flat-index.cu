__global__ void brighten(float *image, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    image[at] += 0.1f;
}

int main() {
  int width = 64, height = 64;
  float *image;
  cudaMalloc(&image, width * height * sizeof(float));
  dim3 block(16, 16);
  dim3 grid(width / block.x, height / block.y);
  brighten<<<grid, block>>>(image, width * height);
}
