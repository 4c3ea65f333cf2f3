// Buffers and sizes that the standard library's owners and containers hold.
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

template <int Site> __global__ void fits(int *cells) { cells[threadIdx.x] = 1; }
template <int Site> __global__ void spills(int *cells) { cells[threadIdx.x] = 1; }

template <class T> struct Block {
  explicit Block(int count) : count(count) { cudaMalloc(&cells, count * sizeof(T)); }
  Block(Block &&other) : cells(other.cells), count(other.count) { other.cells = nullptr; }
  ~Block() { cudaFree(cells); }
  T *cells;
  int count;
};

void unique() {
  auto first = std::make_unique<Block<int>>(32);
  std::unique_ptr<Block<int>> second = std::move(first);
  fits<0><<<1, 32>>>(second->cells); // proved
  second.reset(new Block<int>(16));
  spills<0><<<1, 32>>>((*second).cells); // expect: missing-guard error
}

void destroyedByItsOwner() {
  int *kept;
  {
    auto owner = std::make_unique<Block<int>>(32);
    kept = owner->cells;
  }
  fits<1><<<1, 32>>>(kept); // expect: invalid-pointer error
}

static void launchShared(std::shared_ptr<Block<int>> block) {
  spills<1><<<1, 32>>>(block->cells); // expect: missing-guard error
}
void shared() { launchShared(std::make_shared<Block<int>>(31)); }

void optional() {
  std::optional<int> count;
  Block<int> fallback(count.value_or(32));
  fits<2><<<1, 32>>>(fallback.cells); // proved
  count = 8;
  std::optional<Block<int>> late;
  late.emplace(*count);
  if (late)
    spills<2><<<1, 32>>>(late->cells); // expect: missing-guard error
}

void vectors() {
  std::vector<Block<int>> blocks;
  for (int level = 1; level <= 3; ++level)
    blocks.emplace_back(64 >> level);
  fits<3><<<1, 32>>>(blocks.front().cells); // proved
  for (const Block<int> &block : blocks)
    fits<4><<<1, block.count>>>(block.cells); // proved
  spills<3><<<1, 16>>>(blocks.back().cells);  // expect: missing-guard error
}

void product() {
  const std::vector<int> shape{2, 4, 4};
  Block<int> all(std::accumulate(shape.begin(), shape.end(), 1, std::multiplies<int>()));
  fits<5><<<1, 32>>>(all.cells); // proved
  Block<int> summed(std::accumulate(shape.begin(), shape.end(), 0));
  spills<4><<<1, 32>>>(summed.cells); // expect: missing-guard error
}

static int half(int count) { return count / 2; }
void functions() {
  std::function<int(int)> sizeFor = [extra = 2](const int &count) { return count + extra; };
  Block<int> roomy(sizeFor(30));
  fits<6><<<1, 32>>>(roomy.cells); // proved
  sizeFor = half;
  Block<int> tight(sizeFor(32));
  spills<5><<<1, 32>>>(tight.cells); // expect: missing-guard error
}
