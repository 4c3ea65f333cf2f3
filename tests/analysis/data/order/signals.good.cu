// accesses proved: 45
#include "signals.cuh"

int main() {
  lastBlock<true><<<8, 32>>>(zeros(), zeros(), zeros());
  allWriteOneSignals<true><<<2, 64>>>(zeros(), zeros(), zeros());
  volatileFlag<true><<<2, 1>>>(zeros(), zeros(), zeros());
  sharedFlag<true><<<1, 64>>>(zeros());
  atomicReference<true><<<2, 1>>>(zeros(), zeros(), zeros());
  inlineOrders<true><<<2, 1>>>(zeros(), zeros(), zeros());
  lock<true><<<4, 1>>>(zeros(), zeros());
  leaderLocks<true><<<4, 64>>>(zeros(), zeros());
  gridBarrier<true><<<4, 64>>>(zeros(), zeros(), zeros());
}
