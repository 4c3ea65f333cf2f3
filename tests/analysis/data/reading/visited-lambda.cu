// Only the library calls these lambdas.
#include <variant>

template <class T> __global__ void clear(T *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) cells[at] = 0;
}
using Cells = std::variant<float *, int *>;

void clearAll(Cells cells, int count) {
  const int threads = 128;
  std::visit([&](auto first) { clear<<<(count + threads - 1) / threads, threads>>>(first, count); }, cells);
}
void clearMost(const Cells &cells, int count) {
  std::visit([&](auto &first) { clear<<<count / 128, 128>>>(first, count); }, cells); // expect: uncovered-elements
}
void clearWithOwnGrid(Cells cells, int count) {
  int threads = 128, blocks = (count + threads - 1) / threads;
  std::visit([&](auto first) { clear<<<blocks, threads>>>(first, count); }, cells);
}
