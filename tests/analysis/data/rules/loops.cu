#include <algorithm>
#include <cstdlib>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void stride(float *v, size_t n) {
  for (size_t i = AT; i < n; i += gridDim.x * blockDim.x)
    v[i] += 1;
}
__global__ void strideTooFar(float *v, int n) {
  for (int i = AT; i <= n; i += gridDim.x * blockDim.x)
    v[i] += 1; // expect: wrong-guard error
}
__global__ void strideTooShort(float *v, int n) {
  for (int i = AT; i < n; i += blockDim.x)
    v[i] += 1; // expect: overlapping-writes error
}
__global__ void countDown(float *v, unsigned n) {
  for (unsigned i = n; i > 0; --i)
    v[i - 1] = 0;
}
__global__ void walkPointer(float *v, int n) {
  for (float *p = v, *end = v + n; p != end; ++p)
    *p = 0;
}
__global__ void breakAtEnd(float *v, int n) {
  for (int k = 0; k < 8; ++k) {
    int i = AT * 8 + k;
    if (i >= n)
      break;
    v[i] = 0;
  }
}
__global__ void doWhile(float *v, int n) {
  int i = threadIdx.x;
  do {
    v[i] = 0; // expect: missing-guard|wrong-guard warning
    i += blockDim.x;
  } while (i < n);
}
__global__ void search(const float *v, int *found, int n) {
  int i = 0;
  while (i < n && v[i] != 0)
    ++i;
  *found = i;
}
__global__ void afterLoop(float *v, int n) {
  int i = 0;
  for (; i < n; ++i)
    v[i] = 0;
  v[i] = 1; // expect: out-of-bounds error
}
__global__ void tree(float *v) {
  __shared__ float part[128];
  part[threadIdx.x] = v[0];
  __syncthreads();
  for (int half = blockDim.x; half > 0; half >>= 1) {
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half]; // expect: out-of-bounds error
    __syncthreads();
  }
}
__global__ void localTable(float *v) {
  float window[4];
  for (int k = 0; k <= 4; ++k)
    window[k] = v[0]; // expect: out-of-bounds error
}
__global__ void step(float *next, const float *now, int n) {
  if (AT < n)
    next[AT] = now[AT + 1]; // expect: wrong-guard error
}
__global__ void slice(float *v, int n) {
  if (AT < n)
    v[AT] = 0;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 5000;
  float *v, *w;
  int *found;
  cudaMalloc(&v, n * sizeof(float));
  cudaMalloc(&w, n * sizeof(float));
  cudaMalloc(&found, sizeof(int));
  stride<<<std::min((n + 255) / 256, 8), 256>>>(v, n); // proved
  strideTooFar<<<4, 128>>>(v, n);
  strideTooShort<<<4, 128>>>(v, n);
  countDown<<<1, 1>>>(v, n);                  // proved
  walkPointer<<<1, 1>>>(v, n);                // proved
  breakAtEnd<<<(n + 511) / 512, 64>>>(v, n);  // proved
  doWhile<<<1, 64>>>(v, n);
  search<<<1, 1>>>(v, found, n); // proved
  afterLoop<<<1, 1>>>(v, n);
  tree<<<1, 128>>>(v);
  localTable<<<1, 1>>>(v);
  for (int done = 0; done < n; done += 1000) {
    const int count = std::min(1000, n - done);
    slice<<<(count + 127) / 128, 128>>>(v + done, count); // proved
  }
  for (int time = 0; time < 500; ++time) {
    step<<<(n + 127) / 128, 128>>>(w, v, n);
    std::swap(v, w);
  }
}
