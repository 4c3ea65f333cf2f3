struct Image {
  float *pixels;
};

__global__ void copy(Image out, const float *in) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  float value = *(in + at); /* NOLINT */
  out.pixels[at] = value;
}

template <typename T> __global__ void clear(void *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at <= count)
    reinterpret_cast<T *>(out)[at] = 0;
}

__global__ void mirror(float *out) {
  __shared__ float first[256], second[256];
  first[threadIdx.x] = 1;
  second[threadIdx.x] = 2;
  out[threadIdx.x] = first[255 - threadIdx.x] + second[255 - threadIdx.x];
}

__global__ void idle() {}

int main() {
  float *in, *out;
  cudaMalloc(&in, COUNT * sizeof(float));
  cudaMalloc(&out, COUNT * sizeof(float));
  copy<<<dim3{(COUNT + 255) / 256, 1}, 256, 0>>>(Image{out}, in);
  clear<float><<<4, 256>>>(out, COUNT);
  mirror<<<1, 256>>>(out);
  idle<<<1, 2048>>>();
}
