// Once the host's work is spent, calls are held against what their launchers do on any arguments.
__global__ void fill(float *values, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    values[at] = 1; // expect: wrong-guard|out-of-bounds error
}
__global__ void clear(float *values, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    values[at] = 0;
}
void fillAll(float *values, int count) { fill<<<(count + 255) / 256, 256>>>(values, count); }
void clearAll(float *values, int count, int threads) {
  if (count > 2000)
    return;
  clear<<<(count + threads - 1) / threads, threads>>>(values, count);
}

template <int Depth> int busy(int seed) { return busy<Depth - 1>(seed) ^ busy<Depth - 1>(seed + 1); }
template <> int busy<0>(int seed) { return seed; }

int main() {
  busy<20>(1);
  float *values;
  cudaMalloc(&values, 1000 * sizeof(float));
  clearAll(values, 1000, 128);
  clearAll(values, 3000, 2048);
  fillAll(values, 1000);
  fillAll(values, 1001);
}
