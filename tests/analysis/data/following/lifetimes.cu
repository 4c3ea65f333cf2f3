// Owners free their memory when the last of them lets go, and not before.
#include <memory>
#include <thrust/device_vector.h>
#include <vector>

__global__ void clear(float *values) { values[threadIdx.x] = 0; }

float *make(int count) { float *p; cudaMalloc(&p, count * sizeof(float)); return p; }
float *raw(thrust::device_vector<float> &all) { return thrust::raw_pointer_cast(all.data()); }
struct Release { void operator()(float *p) const { cudaFree(p); } };

void grown() {
  thrust::device_vector<float> all(32);
  float *old = raw(all);
  all.resize(64);
  clear<<<1, 32>>>(old); // expect: invalid-pointer
}
void shrunk() {
  thrust::device_vector<float> all(64);
  float *old = raw(all);
  all.resize(32);
  all.resize(48);
  clear<<<1, 32>>>(old); // proved
}
void reserved() {
  thrust::device_vector<float> all(32);
  all.reserve(64);
  float *old = raw(all);
  all.resize(64);
  clear<<<1, 32>>>(old); // undecided: e
}
void copied() {
  std::shared_ptr<float> kept;
  { std::shared_ptr<float> first(make(32), Release()); kept = first; }
  clear<<<1, 32>>>(kept.get()); // proved
}
void lastOwnerGone() {
  float *values;
  { std::shared_ptr<float> first(make(32), [](float *p) { cudaFree(p); }), second = first; values = second.get(); }
  clear<<<1, 32>>>(values); // expect: invalid-pointer
}
void ownedByElements() {
  std::vector<std::shared_ptr<float>> all;
  float *values = make(32);
  all.assign(2, std::shared_ptr<float>(values, Release()));
  clear<<<1, 32>>>(values); // proved
}
void released() {
  float *values = std::unique_ptr<float, Release>(make(32)).release();
  clear<<<1, 32>>>(values); // proved
}
void deleterWithState() {
  float *values = std::unique_ptr<float, cudaError_t (*)(void *)>(make(32), cudaFree).get();
  clear<<<1, 32>>>(values); // undecided: e
}

struct Arena {
  float *next;
  void take(float **slice, int count) { *slice = next; next += count; }
};
void sliceInParameter() {
  Arena arena{make(100)};
  float *small, *large;
  arena.take(&small, 20);
  arena.take(&large, 32);
  clear<<<1, 32>>>(large); // proved
  clear<<<1, 32>>>(small); // expect: missing-guard|out-of-bounds
}

__managed__ float everywhere[32];
void managed() { clear<<<1, 32>>>(everywhere); } // proved
