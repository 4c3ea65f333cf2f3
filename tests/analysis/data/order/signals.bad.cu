#include "signals.cuh"

int main() {
  lastBlock<false><<<8, 32>>>(zeros(), zeros(), zeros()); // expect: global-race
  allWriteOneSignals<false><<<2, 64>>>(zeros(), zeros(), zeros()); // expect: global-race
  volatileFlag<false><<<2, 1>>>(zeros(), zeros(), zeros()); // expect: global-race
  sharedFlag<false><<<1, 64>>>(zeros()); // expect: shared-race
  atomicReference<false><<<2, 1>>>(zeros(), zeros(), zeros()); // expect: global-race
  inlineOrders<false><<<2, 1>>>(zeros(), zeros(), zeros()); // expect: global-race
  lock<false><<<4, 1>>>(zeros(), zeros()); // expect: overlapping-writes
  leaderLocks<false><<<4, 64>>>(zeros(), zeros()); // expect: overlapping-writes
  gridBarrier<false><<<4, 64>>>(zeros(), zeros(), zeros()); // expect: global-race
}
