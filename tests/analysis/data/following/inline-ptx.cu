// Each instruction counts by its opcode.
#include <cuda_runtime.h>

template <class T = int> T *make(int count) { T *p; cudaMalloc(&p, count * sizeof(T)); cudaMemset(p, 0, count * sizeof(T)); return p; }

__global__ void predicated(const int *in, int *out, int count) {
  int value = 0;
  asm("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global.b32 %0, [%1]; }" : "+r"(value) : "l"(in + threadIdx.x), "r"(int(threadIdx.x < count)));
  out[threadIdx.x] = value;
}
__global__ void named(int *out) {
  asm volatile("st.global.b32 [%[to] + 4], %[what];" :: [to] "l"(out + threadIdx.x), [what] "r"(1)); // expect: out-of-bounds|missing-guard
}
__global__ void second(int *out) {
  asm volatile("membar.gl;\n\tred.global.add.s32 [%0], 1;" :: "l"(out + 2 * threadIdx.x)); // expect: out-of-bounds|missing-guard
}
__global__ void movedAddress(int *out) {
  asm volatile("{ .reg .u64 t; add.u64 t, %0, 4096; st.global.b32 [t], 1; }" :: "l"(out));
}
__global__ void skipped(int *out, int count) {
  asm volatile("{ .reg .pred p; setp.ge.s32 p, %1, %2; @p bra done; st.global.b32 [%0], 1; done: }" :: "l"(out + threadIdx.x), "r"(threadIdx.x), "r"(count));
}
__global__ void twoResults(int *out) {
  unsigned low, high;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(5ull));
  out[threadIdx.x + low - high] = 1;
}
__global__ void unknownOpcode(int *out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = 1;
  asm volatile("rendezvous.cta;");
  out[threadIdx.x] = tile[31 - threadIdx.x];
}
__global__ void wholeBarrier(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  asm volatile("bar.sync 0;");
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void fenceAlone(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  asm volatile("fence.acq_rel.cta; // bar.sync 0;");
  out[threadIdx.x] = tile[63 - threadIdx.x]; // expect: shared-race
}

int main() {
  predicated<<<1, 32>>>(make(20), make(32), 20); // proved
  named<<<1, 32>>>(make(32));
  second<<<1, 32>>>(make(32));
  movedAddress<<<1, 1>>>(make(32)); // undecided: PTX
  skipped<<<1, 32>>>(make(20), 20); // undecided: PTX
  twoResults<<<1, 32>>>(make(32)); // undecided: e
  unknownOpcode<<<1, 32>>>(make(32)); // undecided: PTX
  wholeBarrier<<<1, 64>>>(make(64)); // proved
  fenceAlone<<<1, 64>>>(make(64));
}
