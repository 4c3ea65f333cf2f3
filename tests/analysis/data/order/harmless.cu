// Meetings that look like races.
__device__ float exchanged(float own, int lanes) {
  float other;
  asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 0x1f, 0xffffffff;" : "=f"(other) : "f"(own), "r"(lanes));
  return other;
}

// The shuffles wait for the reads.
__global__ void reduce(float *out) {
  __shared__ float parts[32];
  parts[threadIdx.x] = threadIdx.x;
  __syncthreads();
  float sum = parts[threadIdx.x];
  for (int lanes = 16; lanes > 0; lanes /= 2)
    sum += exchanged(sum, lanes);
  if (threadIdx.x == 5)
    parts[0] = sum;
  __syncthreads();
  out[threadIdx.x] = parts[0];
}

struct State {
  float values[4];
  float weight;
};

// A row's threads all work out the same weight, beside values of their own.
__global__ void merge(const float *in, const float *weights, float *out, float *totals, int count) {
  State state{};
  for (int round = 0; round < count; ++round) {
    state.weight += weights[round * 8 + threadIdx.y];
    for (int at = 0; at < 4; ++at)
      state.values[at] += in[(round * 128 + threadIdx.y * 16 + threadIdx.x) * 4 + at];
  }
  out[threadIdx.y * 16 + threadIdx.x] = state.values[0];
  totals[threadIdx.y] = state.weight;
}

// A lane waits for its warp's turn, and the others for that lane.
__global__ void inTurn(int *sums) {
  __shared__ int turn;
  if (threadIdx.x == 0)
    turn = 2;
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    while (atomicAdd(&turn, 0) != threadIdx.x / 32) {
    }
  __syncwarp();
  sums[threadIdx.x % 32] += 1;
  __syncwarp();
  if (threadIdx.x % 32 == 0) {
    __threadfence_block();
    atomicSub(&turn, 1);
  }
}

void takeTurns(int *sums) { inTurn<<<1, 96>>>(sums); }

void launch(const float *in, const float *weights, float *out, float *totals, int count) {
  reduce<<<1, 32>>>(out);
  merge<<<1, dim3(16, 8)>>>(in, weights, out, totals, count);
}
