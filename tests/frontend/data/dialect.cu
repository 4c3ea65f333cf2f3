// What nvcc accepts and Clang, left to itself, does not.

__managed__ int counter;
__device__ __managed__ float total = 0;

#ifdef __NVCC__
#define BOTH_SIDES __host__ __device__
#else
#define BOTH_SIDES
#endif

BOTH_SIDES inline int twice(int value) { return 2 * value; }

struct Options {
  int count;
};

__global__ void __launch_bounds__(256, 2) bounded(float *) {}
__global__ void __cluster_dims__(2, 1, 1) clustered(float *) {}
__global__ void __maxnreg__(64) frugal(const __grid_constant__ Options) {}

template <int Count> __global__ void unrolled(float *data) {
#pragma unroll
  const int first = threadIdx.x;
#pragma unroll Count - 2
  for (int step = 0; step < Count; ++step)
    data[first + step] = 0;
}

__global__ void hinted(float *data, int4 *packs) {
  __stcs(data, __ldcs(data + 1) + __ldca(data + 2) + __ldlu(data + 3));
  __stcg(packs, __ldcg(packs + 1));
  __device__ __shared__ int flag;
  flag = twice(1);
  unsigned lane, sum;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  asm("add.u32 %0, %1, %2;" : "=r"(sum) : "r"(lane) "r"(lane));
  assert(sum < 64);
  printf("%d %f\n", isfinite(data[0]), rsqrt(data[0]));
}

__global__ void parent(float *data) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  bounded<<<1, 32, 0, stream>>>(data);
  cudaDeviceSynchronize();
}

texture<float, 2, cudaReadModeElementType> image;
__global__ void sample(float *data) { data[0] = tex2D(image, 0.5f, 0.5f); }

void removedCalls(float *data, cudaArray *array) {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  printf("%d %d\n", properties.clockRate, properties.deviceOverlap);
  cudaMemPrefetchAsync(data, 4, 0);
  cudaMemAdvise(data, 4, cudaMemAdviseSetReadMostly, 0);
  image.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(image, array);
  cudaBindTexture(0, image, data, 4);
  cudaUnbindTexture(image);
  cudaThreadSynchronize();
  cudaThreadExit();
}

enum { kLargest = 1024 };
const int kSmallest = min(4, 8);

void hostMaths(float *data, size_t count, unsigned width) {
  register int blocks = min(count, size_t{65535}) + max(width, 1) + min(kLargest, 5) + umin(width, 3);
  const int narrowed[] = {count, width};
  char *text = "constant";
  if (isfinite(data[0]) && !isnan(max(data[0], 1.0)))
    unrolled<2><< <blocks, narrowed[0]>> >(data);
  counter = __CUDACC_VER_MAJOR__ + text[0];
}

namespace with_std {
using namespace std;
int smaller(int a, int b) { return min(a, b); }
} // namespace with_std

int onlyOnHost(int);
__host__ __device__ int eitherSide(int n) { return onlyOnHost(n); }
inline __host__ __device__ int eitherSideInline(int n) { return onlyOnHost(n); }

__global__ void copiesBuiltIns(int *out) {
  const auto size = blockDim;
  auto thread = threadIdx;
  out[size.x * blockIdx.x + thread.x] = eitherSide(1) + eitherSideInline(2);
}
