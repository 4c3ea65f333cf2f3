struct Layout { static constexpr int header = 8; };

template <class L> __global__ void fill(void *packet) {
  packet += 4;
  static_cast<int *>(packet + L::header)[threadIdx.x] = 0; // expect: missing-guard error
}
void run() {
  void *packet;
  cudaMalloc(&packet, 8 + 32 * sizeof(int));
  fill<Layout><<<1, 32>>>(packet);
}
