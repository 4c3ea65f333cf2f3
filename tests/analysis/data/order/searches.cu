// One segment at most holds a token, but many may begin before it.
__global__ void findSegment(int *found, const int *starts, int segments) {
  const int token = blockIdx.x;
  if (threadIdx.x < segments && token >= starts[threadIdx.x] && token < starts[threadIdx.x + 1])
    found[token] = threadIdx.x;
}

__global__ void findAny(int *found, const int *starts, int segments) {
  const int token = blockIdx.x;
  if (threadIdx.x < segments && token >= starts[threadIdx.x])
    found[token] = threadIdx.x; // expect: overlapping-writes
}

void search(int *found, int *any, const int *starts, int segments, int tokens) {
  findSegment<<<tokens, 32>>>(found, starts, segments);
  findAny<<<tokens, 32>>>(any, starts, segments);
}
