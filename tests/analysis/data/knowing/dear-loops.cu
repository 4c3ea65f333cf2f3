// Loops that use up the work on the host cost their own values, and not the launch after them.
struct State {
  int cells[256];
};
void keep(State *);
int *lookUp(int);
int limit(int);
State states[8];

#define SET(at) state.cells[at] = value;
#define SET4(at) SET(at) SET(at + 1) SET(at + 2) SET(at + 3)
#define SET16(at) SET4(at) SET4(at + 4) SET4(at + 8) SET4(at + 12)
#define SET64(at) SET16(at) SET16(at + 16) SET16(at + 32) SET16(at + 48)
#define LEVEL(n) for (int i##n = 0; i##n < limit(n); ++i##n) { value = i##n; SET64(0) SET64(64) SET64(128) *lookUp(n) = 1;

__global__ void fill(float *out, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) out[at] = 1; // expect: wrong-guard
}

int main() {
  State &state = states[0];
  int value = 0;
  keep(states);
  LEVEL(0) LEVEL(1) LEVEL(2) LEVEL(3) LEVEL(4) LEVEL(5) LEVEL(6) LEVEL(7) LEVEL(8) LEVEL(9) LEVEL(10) LEVEL(11)
  LEVEL(12) LEVEL(13) LEVEL(14) LEVEL(15) LEVEL(16) LEVEL(17) LEVEL(18) LEVEL(19)
  }}}}}}}}}}}}}}}}}}}}
  float *out;
  cudaMalloc(&out, 4000);
  fill<<<4, 256>>>(out, 1024);
}
