// Memory that a kernel may use, though it comes from `new`, a vector or `malloc`.
#include <cstdlib>
#include <vector>

__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }
__global__ void fillIfGiven(int *cells) {
  if (cells != nullptr)
    cells[threadIdx.x] = 1;
}

struct Managed {
  void *operator new(size_t bytes);
};
struct Grid : Managed {
  int cells[32];
};
template <typename T> struct PinnedAllocator {
  using value_type = T;
  T *allocate(size_t count);
  void deallocate(T *, size_t);
};
void pinElsewhere(void *);

void ownNew() { fill<<<1, 32>>>((new Grid)->cells); } // proved
void ownAllocator() {
  std::vector<int, PinnedAllocator<int>> cells(32);
  fill<<<1, 32>>>(cells.data()); // proved
}
void pinnedOutOfSight() {
  auto *cells = static_cast<int *>(malloc(128));
  pinElsewhere(cells);
  fill<<<1, 32>>>(cells); // undecided: the host's
}
void optional() { fillIfGiven<<<1, 32>>>(nullptr); }
