// Each kernel has a bug. AgreementTest.cpp runs them all, and the other tests name some.

#define COLUMN (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (int)(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void unguarded(float *out) { out[COLUMN] = 1; }

__global__ void unguardedPlane(float *out, int width) { out[ROW * width + COLUMN] = ROW; }

__global__ void ignoresY(float *out) { out[COLUMN] += 1; }

__global__ void truncated(float *out, int width, int height) {
  if (COLUMN < width && ROW < height)
    out[ROW * width + COLUMN] = 1;
}

__global__ void readsBeforeStart(float *out, const float *in) { out[COLUMN] = in[COLUMN - 2]; }

__global__ void stridesTooFar(float *out, unsigned count) {
  for (int at = COLUMN; at <= count; at += blockDim.x * gridDim.x)
    out[at] = 1;
}

__global__ void stridesByBlock(float *out, int count) {
  for (int at = COLUMN; at < count; at += blockDim.x)
    out[at] += 1;
}

__global__ void smallTile(float *out) {
  __shared__ float tile[6][8];
  tile[threadIdx.y][threadIdx.x] = ROW;
  __syncthreads();
  out[ROW * 8 + COLUMN] = tile[0][0];
}

__global__ void racing(float *out) {
  __shared__ float ring[64];
  ring[threadIdx.x] = threadIdx.x;
  out[COLUMN] = ring[(threadIdx.x + 1) % 64];
}

__global__ void partlyByData(float *out, const int *in) {
  if (COLUMN >= 32 && COLUMN < 48) {
    if (in[COLUMN] == 0)
      out[COLUMN] = 2;
  } else {
    out[COLUMN] = 1;
  }
}

__global__ void sparse(char *out) { out[COLUMN * 1048576LL] = 1; }

__global__ void unallocated(float *out) { out[COLUMN] = 2; }

void launchWithoutAllocation(float *out, int count) {
  unallocated<<<(count + 127) / 128, 128>>>(out);
}

template <typename T> T *allocate(size_t count) {
  T *buffer;
  cudaMalloc(&buffer, count * sizeof(T));
  return buffer;
}

int main() {
  unguarded<<<4, 64>>>(allocate<float>(250));
  unguardedPlane<<<dim3(3, 2), dim3(8, 8)>>>(allocate<float>(20 * 13), 20);
  ignoresY<<<dim3(2, 2), dim3(8, 8)>>>(allocate<float>(256));
  truncated<<<dim3(100 / 8, 70 / 8), dim3(8, 8)>>>(allocate<float>(100 * 70), 100, 70);
  readsBeforeStart<<<2, 32>>>(allocate<float>(64), allocate<float>(64));
  stridesTooFar<<<3, 32>>>(allocate<float>(1000), 1000);
  stridesByBlock<<<3, 32>>>(allocate<float>(200), 200);
  smallTile<<<dim3(1, 2), dim3(8, 8)>>>(allocate<float>(128));
  racing<<<2, 64>>>(allocate<float>(128));
  partlyByData<<<4, 32>>>(allocate<float>(100), allocate<int>(128));
  sparse<<<2, 32>>>(allocate<char>(60 * 1048576));
}
