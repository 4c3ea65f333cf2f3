// One slip behind each piece of C++ that the lowering has to see through.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cuda_fp16.h>
#include <iostream>
#include <string>
#include <tuple>
#include <vector>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)

template <typename T> T *allocate(size_t count) {
  void *memory = nullptr;
  if (cudaMalloc(&memory, count * sizeof(T)) != cudaSuccess)
    std::abort();
  return static_cast<T *>(memory);
}

struct Matrix {
  float *cells;
  int rows, columns;
  __device__ float &operator()(int row, int column) const { return cells[row * columns + column]; }
};
__global__ void throughOperator(Matrix m) {
  const int row = AT, column = blockIdx.y;
  if (row <= m.rows)
    m(row, column) = 0; // expect: wrong-guard error
}
void operatorCall() { throughOperator<<<dim3(1, 8), 32>>>(Matrix{allocate<float>(80), 10, 8}); }

__global__ void halves(__half *v) { v[AT] = 1.0f; } // expect: missing-guard error
void halfType() { halves<<<1, 128>>>(allocate<__half>(100)); }

__global__ void vectorTail(float4 *v, int n) {
  if (AT * 4 < n)
    v[AT] = make_float4(0, 0, 0, 0); // expect: wrong-guard error
}
void vectorType() { vectorTail<<<1, 256>>>(reinterpret_cast<float4 *>(allocate<float>(1001)), 1001); }

template <typename Body> __global__ void forEach(int n, Body body) {
  if (AT <= n)
    body(AT);
}
void deviceLambda() {
  int *v = allocate<int>(100);
  forEach<<<1, 128>>>(100, [v] __device__(int at) { v[at] = at; }); // expect: wrong-guard error
}

static std::pair<dim3, dim3> plan(int width, int height) {
  const dim3 block(64, 32);
  return {dim3((width + 63) / 64, (height + 31) / 32), block};
}
__global__ void idle() {}
void structuredBinding() {
  const auto [grid, block] = plan(640, 480);
  idle<<<grid, block>>>(); // expect: block-too-large error
}
static std::tuple<int, int> split(int n) { return std::make_tuple(n / 256, 256); }
void tiedTuple() {
  int blocks = 0, threads = 0;
  std::tie(blocks, threads) = split(8192);
  idle<<<blocks, threads>>>();
}
void standardArray() {
  const std::array<int, 3> shape{4, 70000, 1};
  idle<<<dim3(shape[0], shape[1], shape[2]), 32>>>(); // expect: invalid-launch error
}
void vectorOfSizes() {
  const std::vector<int> sizes{128, 512, 2048};
  for (size_t at = 0; at < sizes.size(); ++at)
    idle<<<1, sizes[at]>>>(); // expect: block-too-large error
}
void rangeOverVector() {
  const std::vector<int> sizes{128, 512, 2048};
  for (const int threads : sizes)
    idle<<<1, threads>>>(); // expect: block-too-large error
}
void doublingOnHost() {
  for (int threads = 32; threads <= 2048; threads *= 2)
    idle<<<1, threads>>>(); // expect: block-too-large error
}
static unsigned nextPowerOfTwo(unsigned n) {
  --n;
  for (int shift = 1; shift < 32; shift <<= 1)
    n |= n >> shift;
  return n + 1;
}
void bitTricks() { idle<<<1, nextPowerOfTwo(1500)>>>(); } // expect: block-too-large error
static int bitsFor(int n) {
  int bits = 0;
  while ((1 << bits) < n)
    ++bits;
  return bits;
}
void countedShift() { idle<<<1, 1 << bitsFor(1500)>>>(); } // expect: block-too-large error
void squareRoot() {
  const int side = std::ceil(std::sqrt(1500.0));
  idle<<<1, dim3(side, side)>>>(); // expect: block-too-large error
}
void hostLambda() {
  int threads = 256;
  const auto launch = [&](int factor) { idle<<<1, threads * factor>>>(); }; // expect: block-too-large error
  launch(8);
}

enum class Mode { Small, Large };
template <int Threads> __global__ void staged(float *v) {
  __shared__ float stage[Threads];
  stage[threadIdx.x] = v[0]; // expect: out-of-bounds error
}
static void dispatch(Mode mode, float *v) {
  void (*kernel)(float *) = nullptr;
  switch (mode) {
  case Mode::Small:
    kernel = staged<64>;
    break;
  default:
    kernel = staged<256>;
  }
  kernel<<<1, 256>>>(v);
}
void chosenBySwitch() { dispatch(Mode::Small, allocate<float>(1)); }

struct Base {
  int count = 1000;
};
class Solver : Base {
public:
  Solver() : values(allocate<float>(count)) {}
  void step();

private:
  float *values;
};
__global__ void advance(float *v) { v[AT] += 1; } // expect: missing-guard error
void Solver::step() { advance<<<(count + 127) / 128, 128>>>(values); }
void onTheHeap() { (new Solver)->step(); }

__global__ void fromStream(float *v) { v[AT] = 0; } // expect: missing-guard warning
void standardInput() {
  int n;
  std::cin >> n;
  fromStream<<<(n + 127) / 128, 128>>>(allocate<float>(n));
}

__global__ void fromOptions(float *v) { v[AT] = 0; } // expect: missing-guard error
__global__ void pushed(int *v) { v[AT] = 0; }        // expect: missing-guard error
int main(int argc, char **argv) {
  int n = 1000;
  for (int at = 1; at < argc; ++at) {
    if (std::string(argv[at]) == "-n")
      n = std::stoi(argv[++at]);
  }
  fromOptions<<<(n + 127) / 128, 128>>>(allocate<float>(n));
  std::vector<int> items;
  for (int at = 0; at < 100; ++at)
    items.push_back(at);
  pushed<<<(items.size() + 63) / 64, 64>>>(allocate<int>(items.size()));
}

// nvcc accepts a shared object with a constructor, with a warning.
struct Total {
  __device__ Total() : sum(0) {}
  float sum;
};
template <int kCount> __global__ void constructed() {
  __shared__ Total totals[kCount];
  totals[threadIdx.x].sum = 1; // expect: out-of-bounds error
}
void launchConstructed() { constructed<16><<<1, 32>>>(); }
