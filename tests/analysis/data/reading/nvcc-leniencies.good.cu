#include <cuda.h>
#include <cuda_runtime.h>

template <int Base> __device__ int ramp(int at, int step);
template <int Base> __device__ int ramp(int at, int step = 1) { return Base + step * at; }

__device__ int isLeader() {
  int result;
  asm volatile("{ .reg .pred %pl; elect.sync _|%pl, 0xffffffff; selp.b32 %0, 1, 0, %pl; }" : "=r"(result));
  return result;
}

struct Sensor {
  static constexpr int steps = 512;
  float offset;
};
struct Rig {
  Sensor sensor;
  __device__ float angle(int tick) const {
    const Sensor &own = sensor;
    constexpr float perStep = 1.f / own.steps;
    return own.offset + tick * perStep;
  }
};

__global__ void mark(const __grid_constant__ CUtensorMap map, Rig rig, float *angles) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  angles[at] = rig.angle(isLeader() * ramp<1>(at));
}

int main() {
  float *angles;
  cudaMalloc(&angles, 1024 * sizeof(float));
  alignas(64) CUtensorMap map{};
  mark<<<4, 256>>>(map, Rig{{0.25f}}, angles);
  return cudaDeviceSynchronize();
}
// accesses proved: 1
