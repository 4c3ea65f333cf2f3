#include "gates.cuh"

int main() {
  named<false><<<1, 64>>>(zeros()); // expect: shared-race
  memoryBarrier<false><<<1, 64>>>(zeros()); // expect: shared-race
  libraryBarrier<false><<<1, 64>>>(zeros()); // expect: shared-race
  ownCopies<1><<<1, 64>>>(zeros(), zeros()); // expect: shared-race
  groupCopy<false><<<1, 64>>>(zeros(), zeros()); // expect: shared-race
  pipeline<false><<<1, 64>>>(zeros(), zeros()); // expect: shared-race
  remote<false><<<4, 64>>>(zeros()); // expect: shared-race
  int *stage = zeros(), *from = zeros();
  void *arguments[] = {&stage, &from};
  cudaLaunchCooperativeKernel((void *)rounds<false>, 4, 64, arguments); // expect: global-race
}
