// Runs a program before and after a fix on the host, one thread after another, and compares what
// each launch writes. Buffers are sparse, and a read out of bounds gives NaN.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

struct dim3 {
  unsigned x, y;
  dim3(unsigned x = 1, unsigned y = 1) : x(x), y(y) {}
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace native {

struct Write {
  double value = 0;
  long thread = 0;
  bool isRace = false;
  bool operator==(const Write &other) const { return value == other.value; }
};

struct Launch {
  /// By allocation and element.
  std::map<std::pair<long, long>, Write> writes;
  bool hasFault = false;
  /// Whether the generator made its grid too small, or swapped it with the block.
  bool isMisshapen = false;
};

struct Run {
  std::vector<Launch> launches;
  std::vector<long> printed;
  long allocations = 0;
  long thread = 0;
};
inline Run run;

struct Element {
  long allocation, at;
  bool isValid;

  operator double() const {
    Launch &launch = run.launches.back();
    launch.hasFault |= !isValid;
    const auto written = launch.writes.find({allocation, at});
    return !isValid ? NAN : written != launch.writes.end() ? written->second.value : at % 97 + 1;
  }
  void operator=(double value) const {
    Launch &launch = run.launches.back();
    launch.hasFault |= !isValid;
    if (!isValid)
      return;
    Write &write = launch.writes.try_emplace({allocation, at}, Write{0, run.thread}).first->second;
    write.isRace |= write.thread != run.thread;
    write.value = value;
  }
  void operator=(const Element &other) const { *this = double(other); }
  void operator+=(double value) const { *this = *this + value; }
};

struct Pointer {
  long allocation = 0, size = 0, start = 0;

  Element operator[](long at) const {
    return {allocation, start + at, start + at >= 0 && start + at < size};
  }
  Pointer operator+(long count) const { return {allocation, size, start + count}; }
};

inline Pointer allocate(long count) { return {++run.allocations, count}; }

template <typename Thread> void launch(bool isMisshapen, dim3 grid, dim3 block, Thread thread) {
  run.launches.push_back({{}, false, isMisshapen});
  if (block.x * block.y > 1024)
    return;
  gridDim = grid;
  blockDim = block;
  for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y)
    for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
      for (threadIdx.y = 0; threadIdx.y < block.y; ++threadIdx.y)
        for (threadIdx.x = 0; threadIdx.x < block.x; ++threadIdx.x, ++run.thread)
          thread();
}

using Program = int(int, char **);

inline Run record(Program *program, char **arguments) {
  run = {};
  program(3, arguments);
  return run;
}

/// What the fix has spoiled, or null. With `mustAgree`, the first run is the intended one.
inline const char *harm(const Run &before, const Run &after, bool mustAgree) {
  if (before.printed != after.printed || before.launches.size() != after.launches.size())
    return "the host does something else";
  for (size_t number = 0; number < before.launches.size(); ++number) {
    const Launch &old = before.launches[number];
    const Launch &now = after.launches[number];
    if (now.hasFault && !old.hasFault)
      return "a launch goes out of bounds that did not";
    bool isRight = !old.hasFault && !old.isMisshapen;
    for (const auto &[element, write] : old.writes) {
      const auto kept = now.writes.find(element);
      if (kept == now.writes.end())
        return "a write in bounds is lost";
      if (!write.isRace && !std::isnan(write.value) && kept->second.value != write.value)
        return "a value has changed";
      isRight = isRight && !write.isRace;
    }
    if ((isRight || mustAgree) && old.writes.size() != now.writes.size())
      return "a correct launch writes more";
  }
  return nullptr;
}

inline void compare(const char *name, Program *before, Program *after, bool mustAgree) {
  const char *inputs[][2] = {{"1000", "1000"}, {"1000", "77"}, {"37", "500"}, {"512", "511"}};
  for (const auto &[first, second] : inputs) {
    char *arguments[] = {nullptr, const_cast<char *>(first), const_cast<char *>(second)};
    if (const char *what = harm(record(before, arguments), record(after, arguments), mustAgree))
      std::printf("%s, with %s and %s: %s\n", name, first, second, what);
  }
}

} // namespace native

#define __global__
#define __device__
#define __host__
#define cudaMalloc(pointer, bytes) (*(pointer) = native::allocate((bytes) / sizeof(float)))
#define printf(format, number) native::run.printed.push_back(number)

/// Rounds up, as pools do.
inline native::Pointer takeFromPool(long count) { return native::allocate((count / 512 + 1) * 512); }
