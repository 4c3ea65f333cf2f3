// A fault counts only if neither its address nor the way to it rests on an unknown.
#include <cstdlib>

#define AT (blockIdx.x * blockDim.x + threadIdx.x)
// Indices go through a table, which only a run can read.
template <typename T> T *upload(int count, T (*valueAt)(int)) {
  T *host = new T[count], *device;
  for (int at = 0; at < count; ++at)
    host[at] = valueAt(at);
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}
int own(int at) { return at; }
int next(int at) { return at + 1; }
int half(int at) { return at / 2; }
int *table(int (*valueAt)(int), int count = 64) { return upload<int>(count, valueAt); }

extern "C" void fillElsewhere(int *values);
extern "C" int askElsewhere();
int *unknown() {
  int *values = table(next);
  fillElsewhere(values);
  return values;
}

__global__ void gather(int *out, const int *in, const int *from) { out[AT] = in[from[AT]]; }
__global__ void behindTest(int *out, const int *flags, const int *to) {
  if (flags[AT] > 0)
    out[to[AT]] = 1;
}
__global__ void count(int *found, const int *flags) {
  if (flags[AT] > 0)
    atomicAdd(found, 1);
}
__global__ void last(int *out, const int *found) { out[*found - 1] = 1; }
__global__ void search(int *out, const int *flags, const int *from) {
  int at = 0;
  for (; at < 64; ++at)
    if (flags[at] == 0)
      break;
  out[AT] = from[at];
}
__global__ void pick(int *out, const int *flags, const int *from) {
  __shared__ int picked;
  if (flags[threadIdx.x] == 7)
    picked = threadIdx.x;
  __syncthreads();
  out[AT] = from[picked];
}
__global__ void renumber(int *from) { from[AT % 64] = 0; }
__global__ void inSomeBlock(int *from) {
  if (blockIdx.x == 5000 && threadIdx.x == 0)
    from[63] = 0;
}

// Once the arms have met, the way is sure again.
__global__ void afterTest(int *out, const int *flags, const int *in, const int *from) {
  int sum = 0;
  for (int at = 0; at < flags[AT]; ++at)
    sum += flags[at % 64] > 0 ? 1 : 2;
  out[AT] = sum + in[from[AT]]; // expect: out-of-bounds error
}

int main() {
  afterTest<<<2, 32>>>(table(own), unknown(), table(own), table(next));
  gather<<<2, 32>>>(table(own), table(own), unknown());
  behindTest<<<2, 32>>>(table(own), unknown(), table(next));
  int *found = table(own);
  count<<<2, 32>>>(found, unknown());
  last<<<1, 1>>>(table(own), found);
  search<<<2, 32>>>(table(own), unknown(), table(own));
  pick<<<1, 64>>>(table(own), unknown(), table(own));

  int *perhaps = table(next);
  if (askElsewhere() > 0)
    renumber<<<2, 32>>>(perhaps);
  gather<<<2, 32>>>(table(own), table(own), perhaps);

  // The block that mends the table is not among those that are run.
  int *mended = table(next);
  inSomeBlock<<<10000, 256>>>(mended);
  gather<<<2, 32>>>(table(own), table(own), mended);

  int *first = table(next), *second = table(next);
  cudaMemset(askElsewhere() > 0 ? first : second, 0, 64 * sizeof(int));
  gather<<<2, 32>>>(table(own), table(own), first);
}
