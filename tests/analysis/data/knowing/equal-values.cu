// A value that is computed twice is one value.
#include <cstdlib>
#include <utility>

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

__global__ void fill(int *cells, int count) {
  for (int at = 0; at < count; ++at)
    cells[at] = 1;
}
struct Mesh {
  int size() const;
};

int main(int, char **argv) {
  fill<<<1, 1>>>(make(atoi(argv[1])), atoi(argv[1])); // proved
  const Mesh mesh{};
  fill<<<1, 1>>>(make(mesh.size()), mesh.size()); // proved
  int pending = 8;
  int *cells = make(pending);
  fill<<<1, 1>>>(cells, std::exchange(pending, 64)); // proved
}
