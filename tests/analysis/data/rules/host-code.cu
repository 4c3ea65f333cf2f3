#include <cstdio>
#include <memory>
#include <stdexcept>
#include <thrust/device_vector.h>
#include <vector>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

struct View {
  float *data;
  int size;
};
__constant__ int limit;
__device__ float table[100];

__global__ void a(float *v) { v[AT] = 0; }        // expect: missing-guard error
__global__ void b(float *v) { v[AT] = 0; }        // expect: missing-guard warning
__global__ void c(float *v) { v[AT] = 0; }        // expect: missing-guard error
__global__ void d(const View *v) { v->data[AT] = 0; } // expect: missing-guard error
__global__ void e(float *v) { v[AT] = 0; }        // expect: missing-guard error
__global__ void f() { table[threadIdx.x] = 0; }   // expect: missing-guard error
__global__ void g(float *v) { v[AT] = 0; }        // expect: missing-guard error
__global__ void h(float *v) { v[AT] = 0; }        // expect: missing-guard error
__global__ void fine(float *v) { v[AT] = 0; }
__global__ void byConstant(float *v) {
  if (AT < limit)
    v[AT] = 0;
}
__global__ void guarded(View v) {
  for (int i = AT; i < v.size; i += gridDim.x * blockDim.x)
    v.data[i] = 0;
}

template <typename T> class Owned {
public:
  explicit Owned(size_t count) : count(count) { cudaMalloc(&items, count * sizeof(T)); }
  ~Owned() { cudaFree(items); }
  T *get() const { return items; }
  size_t size() const { return count; }

private:
  T *items = nullptr;
  size_t count;
};

void owningClass() {
  Owned<float> v(1000);
  a<<<(v.size() + 255) / 256, 256>>>(v.get());
}
void fromStandardInput() {
  int n = 0;
  if (scanf("%d", &n) != 1)
    return;
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  b<<<(n + 255) / 256, 256>>>(v);
}
void deviceVector() {
  thrust::device_vector<float> v(std::vector<float>(1000));
  c<<<4, 256>>>(thrust::raw_pointer_cast(v.data()));
}
void copiedStruct() {
  View host{nullptr, 100}, *device;
  cudaMalloc(&host.data, host.size * sizeof(float));
  cudaMalloc(&device, sizeof(View));
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  d<<<1, 128>>>(device);
}
int jumpToCleanUp() {
  float *v = nullptr;
  if (cudaMalloc(&v, 20) != cudaSuccess)
    goto done;
  e<<<1, 6>>>(v);
done:
  cudaFree(v);
  return 0;
}
void deviceArray() { f<<<1, 128>>>(); }
void throughTheApi() {
  float *v;
  cudaMalloc(&v, 400);
  void *arguments[] = {&v};
  cudaLaunchKernel((void *)g, dim3(1), dim3(128), arguments, 0, nullptr);
}
void listOfSizes() {
  for (int n : {256, 512, 1000}) {
    float *v;
    cudaMalloc(&v, n * sizeof(float));
    h<<<(n + 255) / 256, 256>>>(v);
  }
}
void throwsUnlessWhole(int n) {
  if (n % 256)
    throw std::invalid_argument("n");
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  fine<<<(n + 255) / 256, 256>>>(v); // proved
}
void constantLimit() {
  const int n = 1000;
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  cudaMemcpyToSymbol(limit, &n, sizeof n);
  byConstant<<<4, 256>>>(v); // proved
}
void sizedByTheDevice(int n) {
  if (n > 1 << 30) return;
  View v{nullptr, n};
  cudaMalloc(&v.data, n * sizeof(float));
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  guarded<<<gpu.multiProcessorCount * 4, gpu.maxThreadsPerBlock>>>(v); // proved
  int blocks, threads;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, guarded);
  guarded<<<blocks, threads>>>(v); // proved
}
