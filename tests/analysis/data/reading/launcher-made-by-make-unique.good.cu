#include <cuda_runtime.h>
#include <functional>
#include <memory>
#include <vector>

template <int Threads> __global__ void halve(float *values, int count) {
  int at = blockIdx.x * Threads + threadIdx.x;
  if (at >= count) return;
  values[at] *= 0.5f;
}

struct Variant {
  virtual ~Variant() = default;
  virtual void run(float *values, int count) const = 0;
};
template <int Threads> struct Tiled : Variant {
  Tiled() {}
  void run(float *values, int count) const override {
    halve<Threads><<<(count + Threads - 1) / Threads, Threads>>>(values, count);
  }
};

struct Catalogue {
  std::vector<std::unique_ptr<Variant>> variants;
  template <int Threads> void add() { variants.emplace_back(std::make_unique<Tiled<Threads>>()); }
};

void fill(Catalogue &catalogue) { catalogue.add<256>(); }
// accesses proved: 0
