// Each function leaves the device idle, and has buffers of its own.
#include "zeros.cuh"
#include <cub/cub.cuh>
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/reduce.h>

__device__ int counter;
__global__ void fill(int *out) { out[AT] = 1; }
__global__ void copy(int *out, const int *in) { out[AT] = in[AT]; }
__global__ void count(int *out) { atomicAdd(out, 1); }
__global__ void setCounter() { counter = 1; }
__global__ void getCounter(int *out) { *out = counter; }
void waitSomehow();

cudaStream_t stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t made;
  cudaStreamCreateWithFlags(&made, flags);
  cudaDeviceSynchronize();
  return made;
}

void twoKernels(int *a, int *b) {
  cudaStream_t first = stream(), second = stream();
  fill<<<4, 64, 0, first>>>(a);
  copy<<<4, 64, 0, second>>>(b, a); // expect: stream-race error
}

void withEvent(int *a, int *b) {
  cudaStream_t first = stream(), second = stream();
  cudaEvent_t filled;
  cudaEventCreate(&filled);
  fill<<<4, 64, 0, first>>>(a);
  cudaEventRecord(filled, first);
  cudaStreamWaitEvent(second, filled);
  copy<<<4, 64, 0, second>>>(b, a);
  fill<<<4, 64, 0, first>>>(a); // expect: stream-race
}

void legacyStream(int *a, int *b) {
  cudaStream_t blocking = stream(cudaStreamDefault), apart = stream();
  cudaMemset(a, 0, 1024);
  copy<<<4, 64, 0, blocking>>>(b, a);
  fill<<<4, 64>>>(b);
  fill<<<4, 64, 0, cudaStreamPerThread>>>(b);
  copy<<<4, 64, 0, apart>>>(a + 512, b); // expect: stream-race
}

void partsAndAtomics(int *a, int *b) {
  cudaStream_t streams[] = {stream(), stream()};
  for (int part = 0; part < 2; ++part) {
    copy<<<4, 64, 0, streams[part]>>>(a + part * 256, b);
    count<<<4, 64, 0, streams[part]>>>(b + 512);
  }
}

void overlappingParts(int *a) {
  cudaStream_t streams[] = {stream(), stream()};
  for (int part = 0; part < 2; ++part)
    cudaMemsetAsync(a + part * 255, part, 256 * sizeof(int), streams[part]); // expect: stream-race
}

void variable(int *a) {
  cudaStream_t first = stream(), second = stream();
  setCounter<<<1, 1, 0, first>>>();
  getCounter<<<1, 1, 0, second>>>(a); // expect: stream-race
}

void hostMemory(int *a) {
  cudaStream_t work = stream();
  int *pinned, *managed, pageable[4];
  cudaMallocHost(&pinned, 1024);
  cudaMallocManaged(&managed, 1024);
  cudaMemcpyAsync(pageable, a, sizeof pageable, cudaMemcpyDeviceToHost, work);
  printf("%d", pageable[0]);
  cudaMemcpyAsync(a, pinned, 1024, cudaMemcpyHostToDevice, work);
  printf("%d", pinned[0]);
  pinned[1] = 2; // expect: stream-race
  fill<<<4, 64, 0, work>>>(managed);
  printf("%d", managed[0]); // expect: stream-race
  while (cudaStreamQuery(work) == cudaErrorNotReady) {
  }
  printf("%d", managed[1]);
}

void libraries(int *a, int *b) {
  cudaStream_t first = stream(), second = stream();
  thrust::fill(thrust::cuda::par.on(first), a, a + 256, 1);
  copy<<<4, 64, 0, second>>>(b, a);
  size_t bytes = 1024;
  cub::DeviceReduce::Sum(a + 512, bytes, b, a + 256, 256, first); // expect: stream-race
  fill<<<1, 64, 0, second>>>(b + 512);
  thrust::reduce(thrust::cuda::par.on(first), b + 512, b + 576); // expect: stream-race
}

void freedEarly(int *a) {
  cudaStream_t first = stream(), second = stream();
  fill<<<4, 64, 0, first>>>(a);
  cudaFreeAsync(a, second); // expect: stream-race
}

void unseenWait(int *a, int *b) {
  cudaStream_t first = stream(), second = stream();
  fill<<<4, 64, 0, first>>>(a);
  waitSomehow();
  copy<<<4, 64, 0, second>>>(b, a);
}

int main() {
  twoKernels(zeros(), zeros());
  withEvent(zeros(), zeros());
  legacyStream(zeros(), zeros());
  partsAndAtomics(zeros(), zeros());
  overlappingParts(zeros());
  variable(zeros());
  hostMemory(zeros());
  libraries(zeros(), zeros());
  freedEarly(zeros());
  unseenWait(zeros(), zeros());
}
