// accesses proved: 26
#include "gates.cuh"

int main() {
  named<true><<<1, 64>>>(zeros());
  memoryBarrier<true><<<1, 64>>>(zeros());
  libraryBarrier<true><<<1, 64>>>(zeros());
  ownCopies<0><<<1, 64>>>(zeros(), zeros());
  groupCopy<true><<<1, 64>>>(zeros(), zeros());
  pipeline<true><<<1, 64>>>(zeros(), zeros());
  remote<true><<<4, 64>>>(zeros());
  int *stage = zeros(), *from = zeros();
  void *arguments[] = {&stage, &from};
  cudaLaunchCooperativeKernel((void *)rounds<true>, 4, 64, arguments);
}
