// Runs generated CUDA programs on the host, one thread after another. AddressSanitizer's shadow
// memory says which addresses are valid.
#pragma once

#include <sanitizer/asan_interface.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <utility>

namespace shim {

/// Each buffer lies in the middle of a slot, so that no generated index reaches its neighbour.
inline constexpr size_t kSlotBytes = size_t{1} << 20;
inline constexpr size_t kSlots = 32;
inline constexpr unsigned kMostThreads = 1024;
inline constexpr unsigned kMostBlocks = 0x7fffffff;

struct Index {
  unsigned x = 0;
};

/// Ends a run that asks for a buffer of a size that proofs assume away.
struct Exhausted {};

inline char *const arena = static_cast<char *>(std::malloc(kSlots * kSlotBytes));
inline size_t slotsUsed = 0;
inline int launchLine = 0;
/// The lines of a launch and of an access.
inline std::set<std::pair<int, int>> faults;

/// A faulty access is noted and led elsewhere, so that the run goes on.
inline int &at(int *base, long index, int line) {
  static int elsewhere = 0;
  char *address = reinterpret_cast<char *>(base) + (index * static_cast<long>(sizeof(int)));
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

inline Index threadIdx;
inline Index blockIdx;
inline Index blockDim;
inline Index gridDim;

template <typename Thread> void launch(int line, unsigned blocks, unsigned threads, Thread thread) {
  if (threads > kMostThreads || blocks > kMostBlocks)
    return;
  launchLine = line;
  gridDim.x = blocks;
  blockDim.x = threads;
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)
    for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x)
      thread();
}

inline void run(int number, int (*program)(int, char **), int argc, char **argv) {
  if (slotsUsed == 0)
    ASAN_POISON_MEMORY_REGION(arena, kSlots * kSlotBytes);
  for (; slotsUsed > 0; --slotsUsed)
    release(arena + (slotsUsed * kSlotBytes) - (kSlotBytes / 2));
  try {
    program(argc, argv);
  } catch (const Exhausted &) {
    std::printf("%d 0 0\n", number);
  }
  for (const auto &[launched, accessed] : std::exchange(faults, {}))
    std::printf("%d %d %d\n", number, launched, accessed);
}

} // namespace shim

using shim::blockDim;
using shim::blockIdx;
using shim::gridDim;
using shim::threadIdx;

#define __global__
#define __device__
#define __constant__
#define AT(base, index) shim::at(base, index, __LINE__)
#define LAUNCH(kernel, blocks, threads, ...)                                                       \
  shim::launch(__LINE__, blocks, threads, [&] { kernel(__VA_ARGS__); })
#define cudaMalloc(pointer, bytes) (*(void **)(pointer) = shim::allocate(bytes))
#define cudaFree(pointer) shim::release(pointer)
#define cudaMemset std::memset
#define cudaMemcpy(to, from, bytes, direction) std::memcpy(to, from, bytes)
#define cudaMemcpyToSymbol(to, from, bytes) std::memcpy(&(to), from, bytes)
#define atomicAdd(address, amount) std::exchange(*(address), *(address) + (amount))
