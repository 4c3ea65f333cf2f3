// Flags, tickets and locks. Each kernel is right only with its flag set.
#include "zeros.cuh"
#include <cuda/atomic>

template <bool Fences> __global__ void lastBlock(int *parts, int *tickets, int *total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x + 1;
    if (Fences)
      __threadfence();
    isLast = atomicAdd(tickets, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x < gridDim.x)
    atomicAdd(total, parts[threadIdx.x]);
  if (isLast && threadIdx.x == 0)
    *tickets = 0;
}

template <bool Meets> __global__ void allWriteOneSignals(int *data, int *flag, int *out) {
  if (blockIdx.x == 1) {
    data[threadIdx.x] = threadIdx.x + 1;
    __threadfence();
    if (Meets)
      __syncthreads();
    if (threadIdx.x == 0)
      atomicExch(flag, 1);
    return;
  }
  if (threadIdx.x == 0)
    while (atomicAdd(flag, 0) == 0) {
    }
  __syncthreads();
  out[threadIdx.x] = data[threadIdx.x];
}

template <bool IsWide> __global__ void volatileFlag(int *data, volatile int *flag, int *out) {
  if (blockIdx.x == 0) {
    *data = 7;
    IsWide ? __threadfence() : __threadfence_block();
    *flag = 1;
  } else {
    while (*flag == 0) {
    }
    *out = *data;
  }
}

template <bool Fences> __global__ void sharedFlag(int *out) {
  __shared__ volatile int flag;
  __shared__ int data;
  if (threadIdx.x == 0)
    flag = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    data = 7;
    if (Fences)
      __threadfence_block();
    flag = 1;
  } else if (threadIdx.x == 0) {
    while (flag == 0) {
    }
    *out = data;
  }
}

template <bool Acquires> __global__ void atomicReference(int *data, int *flag, int *out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (blockIdx.x == 1) {
    *data = 7;
    ready.store(1, cuda::memory_order_release);
  } else {
    while (ready.load(Acquires ? cuda::memory_order_acquire : cuda::memory_order_relaxed) == 0) {
    }
    *out = *data;
  }
}

template <bool Releases> __global__ void inlineOrders(int *data, int *flag, int *out) {
  if (blockIdx.x == 1) {
    *data = 7;
    if (Releases)
      asm volatile("fence.acq_rel.gpu;");
    asm volatile("red.relaxed.gpu.global.add.s32 [%0], %1;" : : "l"(flag), "r"(1));
  } else {
    for (int seen = 0; seen == 0;)
      asm volatile("ld.acquire.gpu.global.b32 %0, [%1];" : "=r"(seen) : "l"(flag));
    *out = *data;
  }
}

// Only the first block lacks its fence, so it shows only when that block comes second.
template <bool Fences> __global__ void lock(int *sum, int *held) {
  while (atomicCAS(held, 0, 1) != 0) {
  }
  if (Fences || blockIdx.x != 0)
    __threadfence();
  *sum += 1;
  __threadfence();
  atomicExch(held, 0);
}

template <bool Locks> __global__ void leaderLocks(int *sums, int *held) {
  const bool takesIt = threadIdx.x == 0 && (Locks || blockIdx.x != 2);
  if (takesIt) {
    while (atomicExch(held, 1) != 0) {
    }
    __threadfence();
  }
  __syncthreads();
  sums[threadIdx.x] += 1;
  __syncthreads();
  if (takesIt) {
    __threadfence();
    *(volatile int *)held = 0;
  }
}

template <bool Waits> __global__ void gridBarrier(int *stage, int *arrivals, int *out) {
  stage[AT] = AT + 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    while (atomicAdd(arrivals, 0) < gridDim.x) {
    }
  }
  if (Waits)
    __syncthreads();
  out[AT] = stage[255 - AT];
}
