// Tickets are distinct and bounded by their guard; locks and cursors draw nothing.
#include "make.h"

__global__ void append(int *length, int *queue) {
  const unsigned slot = atomicAdd(length, 1);
  if (slot < 16)
    queue[slot] = threadIdx.x;
}
__global__ void appendOneMore(int *length, int *queue) {
  const unsigned slot = atomicAdd(length, 1);
  if (slot <= 16)
    queue[slot] = threadIdx.x; // expect: out-of-bounds|wrong-guard warning
}
__global__ void locked(int *lock, int *total) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}
__global__ void ring(unsigned *cursor, int *slots) { slots[atomicAdd(cursor, 1U) % 16] = 1; }

void first() { append<<<1, 64>>>(zeros(1), zeros(16)); } // proved
void second() { appendOneMore<<<1, 64>>>(zeros(1), zeros(16)); }
void third() { locked<<<8, 64>>>(zeros(1), zeros(1)); }          // proved
void fourth() { ring<<<1, 64>>>(zeros<unsigned>(1), zeros(16)); } // proved
