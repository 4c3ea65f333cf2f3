void bindOption(const char *name, int *value);
void parseOptions();

__global__ void ramp(float *values, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) values[at] = at;
}

void parsedTooLate() {
  int count;
  bindOption("--count", &count);
  float *values;
  cudaMalloc(&values, count * sizeof(float));
  parseOptions();
  ramp<<<(count + 255) / 256, 256>>>(values, count); // undecided: not modelled
}

void parsedInTime() {
  int count;
  bindOption("--count", &count);
  parseOptions();
  if (count < 1) return;
  float *values;
  cudaMalloc(&values, count * sizeof(float));
  ramp<<<(count + 255) / 256, 256>>>(values, count); // proved
}
