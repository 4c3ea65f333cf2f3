__global__ void halve(float *out, const float *in) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = in[at] * 0.5f;
}

int main() {
  int count = 1000;
  float *in, *out;
  cudaMalloc(&in, count * sizeof(float));
  cudaMalloc(&out, count * sizeof(float));
  halve<<<(count + 255) / 256, 256>>>(out, in);
}
