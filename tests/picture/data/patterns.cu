// One warp, one load of `in` or `tile` each. counters.py compares them with a GPU's counters.

#define X threadIdx.x
#define Y threadIdx.y

#define GLOBAL(name, Type, index)                                                                  \
  __global__ void name(Type *out, const Type *in) { out[Y * blockDim.x + X] = in[index]; }

#define SHARED(name, Type, index)                                                                  \
  __global__ void name(Type *out, const Type *source) {                                            \
    __shared__ Type tile[1088];                                                                    \
    for (int at = Y * blockDim.x + X; at < 1088; at += 32)                                         \
      tile[at] = source[at];                                                                       \
    __syncthreads();                                                                               \
    out[Y * blockDim.x + X] = tile[index];                                                         \
  }

GLOBAL(floats, float, X)
GLOBAL(floatsShifted, float, X + 1)
GLOBAL(floatsReversed, float, 31 - X)
GLOBAL(oneFloat, float, X / 32)
GLOBAL(everySecondFloat, float, 2 * X)
GLOBAL(everyThirdFloat, float, 3 * X)
GLOBAL(rowEach, float, 1000 * X)
GLOBAL(twoRows, float, 1000 * Y + X)
GLOBAL(twoColumns, float, 1000 * X + Y)
GLOBAL(bytes, char, X)
GLOBAL(doubles, double, X)
GLOBAL(vectors, float4, X)

SHARED(row, float, X)
SHARED(broadcast, float, X / 32)
SHARED(everySecondWord, float, 2 * X)
SHARED(everyThirdWord, float, 3 * X)
SHARED(everyEighthWord, float, 8 * X)
SHARED(column, float, 32 * X)
SHARED(paddedColumn, float, 33 * X)
SHARED(columnsOf16, float, 16 * X + Y)
SHARED(columnsOf17, float, 17 * X + Y)
SHARED(columnsOf18, float, 18 * X + Y)
SHARED(byteRow, char, X)
SHARED(doubleRow, double, X)
SHARED(everySecondDouble, double, 2 * X)
SHARED(doubleColumn, double, 32 * X)
SHARED(doubleBroadcast, double, X / 32)
SHARED(vectorRow, float4, X)
SHARED(everySecondVector, float4, 2 * X)
SHARED(vectorBroadcast, float4, X / 32)

int main() {
  void *out, *in;
  cudaMalloc(&out, 1 << 10);
  cudaMalloc(&in, 1 << 20);
  const dim3 line(32), plane(16, 2);
  floats<<<1, line>>>((float *)out, (float *)in);
  floatsShifted<<<1, line>>>((float *)out, (float *)in);
  floatsReversed<<<1, line>>>((float *)out, (float *)in);
  oneFloat<<<1, line>>>((float *)out, (float *)in);
  everySecondFloat<<<1, line>>>((float *)out, (float *)in);
  everyThirdFloat<<<1, line>>>((float *)out, (float *)in);
  rowEach<<<1, line>>>((float *)out, (float *)in);
  twoRows<<<1, plane>>>((float *)out, (float *)in);
  twoColumns<<<1, plane>>>((float *)out, (float *)in);
  bytes<<<1, line>>>((char *)out, (char *)in);
  doubles<<<1, line>>>((double *)out, (double *)in);
  vectors<<<1, line>>>((float4 *)out, (float4 *)in);
  row<<<1, line>>>((float *)out, (float *)in);
  broadcast<<<1, line>>>((float *)out, (float *)in);
  everySecondWord<<<1, line>>>((float *)out, (float *)in);
  everyThirdWord<<<1, line>>>((float *)out, (float *)in);
  everyEighthWord<<<1, line>>>((float *)out, (float *)in);
  column<<<1, line>>>((float *)out, (float *)in);
  paddedColumn<<<1, line>>>((float *)out, (float *)in);
  columnsOf16<<<1, plane>>>((float *)out, (float *)in);
  columnsOf17<<<1, plane>>>((float *)out, (float *)in);
  columnsOf18<<<1, plane>>>((float *)out, (float *)in);
  byteRow<<<1, line>>>((char *)out, (char *)in);
  doubleRow<<<1, line>>>((double *)out, (double *)in);
  everySecondDouble<<<1, line>>>((double *)out, (double *)in);
  doubleColumn<<<1, line>>>((double *)out, (double *)in);
  doubleBroadcast<<<1, line>>>((double *)out, (double *)in);
  vectorRow<<<1, line>>>((float4 *)out, (float4 *)in);
  everySecondVector<<<1, line>>>((float4 *)out, (float4 *)in);
  vectorBroadcast<<<1, line>>>((float4 *)out, (float4 *)in);
  return cudaDeviceSynchronize() != cudaSuccess;
}
