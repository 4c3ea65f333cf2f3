// What a missing header would have declared costs those values alone.
#include <vendor/core.h>

VENDOR_EXPORT __global__ void scaled(vendor::Pixel *pixels, float *out, vendor::Matrix<3, 3> turn) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  const vendor::Vector<float> point = turn * pixels[at].position();
  out[at] = point.norm(); // expect: missing-guard
}

class Filter : public vendor::Layer<float> {
public:
  void forward(const std::vector<vendor::Blob *> &inputs) VENDOR_OVERRIDE {
    VENDOR_LOG(INFO) << "forward " << inputs.size();
    float *out;
    VENDOR_CHECK(cudaMalloc(&out, 1000 * sizeof(float)));
    scaled<<<4, 256, 0, vendor::stream()>>>(inputs[0]->pixels(), out, rotation_);
  }
};

__global__ void cleared(vendor::Pixel *pixels) { pixels[threadIdx.x].clear(); }

void vendor::Canvas::clear(vendor::Image &image) {
  cleared<<<1, 2048>>>(image.data()); // expect: block-too-large
}

namespace outer::inner {
constexpr int kWide = 2048;
VENDOR_KERNEL void marked(float *out) { out[threadIdx.x] = 0; }
} // namespace outer::inner

void outer::inner::qualified(float *out) {
  marked<<<1, kWide>>>(out); // expect: block-too-large
}

template <class T> void withAbsentBound(T *pixels) {
  char name[VENDOR_MAX_NAME];
  vendor::describe(name);
  cleared<<<1, 4096>>>(pixels); // expect: block-too-large
}
template void withAbsentBound(vendor::Pixel *);
