// Runs generated CUDA programs on the host, one thread after another. AddressSanitizer's shadow
// memory says which addresses are valid.
#pragma once

#include <sanitizer/asan_interface.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

namespace shim {

/// Each buffer lies in the middle of a slot, so that no generated index reaches its neighbour.
inline constexpr size_t kSlotBytes = size_t{1} << 20;
inline constexpr size_t kSlots = 32;
inline constexpr unsigned kMostThreads = 1024;
inline constexpr unsigned kMostBlocks = 0x7fffffff;

struct Index {
  Index(unsigned x = 0, unsigned y = 1) : x(x), y(y) {}

  unsigned x;
  unsigned y;
};

inline Index threadIdx;
inline Index blockIdx;
inline Index blockDim;
inline Index gridDim;
/// How many barriers the running thread has passed.
inline unsigned phase = 0;

/// Ends a run that asks for a buffer of a size that proofs assume away.
struct Exhausted {};

inline char *const arena = static_cast<char *>(std::malloc(kSlots * kSlotBytes));
inline size_t slotsUsed = 0;
inline int launchLine = 0;
/// The lines of a launch and of an access.
inline std::set<std::pair<int, int>> faults;

/// The first slot holds each block's shared array in turn.
inline char *const sharedSlot = arena + (kSlotBytes / 2);
/// Stands for the access's line where a launch has a race.
inline constexpr int kRace = -1;

struct Visit {
  unsigned block;
  unsigned thread;
  unsigned phase;
  bool isWrite;
};
inline std::unordered_map<const char *, std::vector<Visit>> visits;

/// Only a barrier orders two threads, and only those of one block.
inline void noteVisit(const char *address, bool isWrite) {
  if (faults.count({launchLine, kRace}) != 0)
    return;
  const Visit now{blockIdx.x, (threadIdx.y * blockDim.x) + threadIdx.x, phase, isWrite};
  const bool isShared = address >= arena && address < arena + kSlotBytes;
  std::vector<Visit> &earlier = visits[address];
  for (const Visit &old : earlier)
    if ((old.isWrite || isWrite) &&
        (old.block == now.block ? old.thread != now.thread && old.phase == now.phase : !isShared))
      faults.emplace(launchLine, kRace);
  if (earlier.empty() || isWrite || earlier.back().thread != now.thread || earlier.back().phase != phase || earlier.back().block != now.block)
    earlier.push_back(now);
}

/// A faulty access is noted and led elsewhere, so that the run goes on.
inline int &at(int *base, long index, int line, bool isWrite) {
  static int elsewhere = 0;
  char *address = reinterpret_cast<char *>(base) + (index * static_cast<long>(sizeof(int)));
  noteVisit(address, isWrite);
  if (address >= arena && address < arena + (slotsUsed * kSlotBytes) &&
      __asan_region_is_poisoned(address, sizeof(int)) == nullptr)
    return base[index];
  faults.emplace(launchLine, line);
  return elsewhere = 0;
}

inline void release(void *buffer) { ASAN_POISON_MEMORY_REGION(buffer, kSlotBytes / 4); }

inline void *allocate(size_t bytes) {
  if (bytes > kSlotBytes / 4 || slotsUsed == kSlots)
    throw Exhausted();
  char *buffer = arena + (slotsUsed++ * kSlotBytes) + (kSlotBytes / 2);
  ASAN_UNPOISON_MEMORY_REGION(buffer, bytes);
  return std::memset(buffer, 0, bytes);
}

inline int *sharedArray(size_t count) {
  release(sharedSlot);
  ASAN_UNPOISON_MEMORY_REGION(sharedSlot, count * sizeof(int));
  return reinterpret_cast<int *>(sharedSlot);
}

template <typename Thread> void launch(int line, unsigned blocks, Index threads, Thread thread) {
  if (threads.x * threads.y > kMostThreads || blocks > kMostBlocks)
    return;
  launchLine = line;
  gridDim.x = blocks;
  blockDim = threads;
  visits.clear();
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)
    for (threadIdx.y = 0; threadIdx.y < threads.y; ++threadIdx.y)
      for (threadIdx.x = 0; threadIdx.x < threads.x; ++threadIdx.x) {
        phase = 0;
        thread();
      }
}

inline void run(int number, int (*program)(int, char **), int argc, char **argv) {
  if (slotsUsed == 0)
    ASAN_POISON_MEMORY_REGION(arena, kSlots * kSlotBytes);
  for (; slotsUsed > 0; --slotsUsed)
    release(arena + (slotsUsed * kSlotBytes) - (kSlotBytes / 2));
  slotsUsed = 1;
  try {
    program(argc, argv);
  } catch (const Exhausted &) {
    std::printf("%d 0 0\n", number);
  }
  for (const auto &[launched, accessed] : std::exchange(faults, {}))
    std::printf("%d %d %d\n", number, launched, accessed);
}

} // namespace shim

using dim3 = shim::Index;
using shim::blockDim;
using shim::blockIdx;
using shim::gridDim;
using shim::threadIdx;

#define __global__
#define __host__
#define __device__
#define __constant__
#define __syncthreads() ++shim::phase
#define SHARED(name, count) int *name = shim::sharedArray(count)
#define AT(base, index) shim::at(base, index, __LINE__, false)
#define SET_AT(base, index) shim::at(base, index, __LINE__, true)
#define LAUNCH(kernel, blocks, threads, ...)                                                       \
  shim::launch(__LINE__, blocks, threads, [&] { kernel(__VA_ARGS__); })
#define cudaMalloc(pointer, bytes) (*(void **)(pointer) = shim::allocate(bytes))
#define cudaFree(pointer) shim::release(pointer)
#define cudaMemset std::memset
#define cudaMemcpy(to, from, bytes, direction) std::memcpy(to, from, bytes)
#define cudaMemcpyToSymbol(to, from, bytes) std::memcpy(&(to), from, bytes)
#define atomicAdd(address, amount) std::exchange(*(address), *(address) + (amount))
