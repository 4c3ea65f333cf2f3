// A witness is run before it is reported.

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__global__ void downwards(int *cells) {
  for (unsigned at = threadIdx.x; at < 32; at -= 5)
    cells[at] = 1;
}
__global__ void late(int *cells) {
  for (int at = 0; at <= 100'000'000; ++at)
    cells[at] = 1;
}
__global__ void soon(int *cells) {
  for (int at = 0; at <= 1000; ++at)
    cells[at] = 1;
}
__global__ void maybe(int *cells) { cells[threadIdx.x] = 1; }
template <int Width> static void pick(int *cells) { soon<<<1, Width>>>(cells); }

bool isWanted();

int main() {
  if (isWanted())
    maybe<<<1, 2>>>(make(1)); // expect: missing-guard warning
  downwards<<<1, 32>>>(make(32));
  late<<<1, 1>>>(make(100'000'000)); // expect: out-of-bounds warning
  soon<<<1, 1>>>(make(1000));        // expect: out-of-bounds error
  if (const int lanes = 1; lanes == 2)
    pick<2048>(make(2000));
}
