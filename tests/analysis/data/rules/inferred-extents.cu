#define AT (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void oneAxisGuarded(float *image, int width, int height) {
  int x = AT, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width)
    image[y * width + x] = 0; // expect: missing-guard|wrong-guard warning
}
__global__ void inclusive(float *v, int n) {
  if (AT <= n)
    v[AT] = 0; // expect: wrong-guard warning
}
__global__ void tooLate(float *out, const float *in, int n) {
  float value = in[AT]; // expect: missing-guard|wrong-guard warning
  if (AT < n)
    out[AT] = value;
}
__global__ void warpPerRow(float *sums) {
  if (threadIdx.x % 32 == 0)
    sums[AT / 32] = 0; // expect: missing-guard|wrong-guard warning
}
__global__ void fourEach(float *v) {
  for (int k = 0; k < 4; ++k)
    v[blockIdx.x * 1024 + k * 256 + threadIdx.x] = 0; // expect: missing-guard warning
}
__global__ void clamped(float *out, const float *in, int n) {
  float value = in[min(int(AT), n - 1)];
  if (AT < n)
    out[AT] = value;
}
__global__ void otherLimit(float *v, int limit) {
  if (AT < limit)
    v[AT] = 0;
}
__global__ void padded(float *out, const float *in, int n) { out[AT] = AT < n ? in[AT] : 0; }
__global__ void pairs(float2 *v, int n) {
  if (2 * AT < n)
    v[AT] = float2{};
}
__global__ void wrapsAround(float *out, const float *in, int n) {
  unsigned left = AT - 1;
  if (left < n)
    out[left] = in[left];
}

void run(float *out, const float *in, int n, int m) {
  oneAxisGuarded<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(out, n, m);
  inclusive<<<(n + 255) / 256, 256>>>(out, n);
  tooLate<<<(n + 255) / 256, 256>>>(out, in, n);
  warpPerRow<<<(n * 32 + 255) / 256, 256>>>(out);
  fourEach<<<(n + 1023) / 1024, 256>>>(out);
  clamped<<<(n + 255) / 256, 256>>>(out, in, n);
  otherLimit<<<(n + 255) / 256, 256>>>(out, m);
  padded<<<(n + 255) / 256, 256>>>(out, in, n);
  pairs<<<(n / 2 + 255) / 256, 256>>>((float2 *)out, n);
  wrapsAround<<<(n + 255) / 256, 256>>>(out, in, n);
}

__global__ void withBorder(float *out, const float *in, int n) {
  float value = AT < n + 4 ? in[AT] : 0;
  value += in[n + 8 + AT];
  if (AT < n)
    out[AT] = value;
}
__global__ void line(float *v) { v[AT] = 0; }
void halo(float *out, const float *in, int n) { withBorder<<<(n + 63) / 64, 64>>>(out, in, n); }
void shapeFromCaller(float *v, dim3 grid, dim3 block) { line<<<grid, block>>>(v); }
__global__ void bump(float *v) { v[AT] += 1; }
void gridFromCaller(float *v, dim3 grid) { bump<<<grid, 64>>>(v); }

// Four sizes of a thousand would need more threads than this position can number.
__global__ void clearVolumes(float *v, size_t count) {
  const size_t at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    v[at] = 0;
}
void volumes(float *v, size_t a, size_t b, size_t c, size_t d) {
  clearVolumes<<<(a * b * c * d / 64 + 255) / 256, 256>>>(v, a * b * c * d / 64);
}
