#include <cuda_runtime.h>

__global__ void decay(float *scores, float rate, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) scores[at] *= rate;
}

class Ranker {
public:
  explicit Ranker(float rate) : rate(rate) {}
  void age(float *scores, int count) const;

private:
  const int kThreads = 512;
  float rate;
};

void Ranker::age(float *scores, int count) const {
  if (count <= 0) return;
  decay<<<(count + kThreads - 1) / kThreads, kThreads>>>(scores, rate, count);
}
// accesses proved: 0
