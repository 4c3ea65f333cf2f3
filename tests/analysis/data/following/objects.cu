// Virtual calls go to the class that the object was built as.
#include <memory>

template <int Site> __global__ void clear(float *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] = 0;
}

struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const { return 3; }
};
struct Square : Shape {
  int corners() const override { return 4; }
};

static int cornersOf(const Shape &shape) { return shape.corners(); }

void dispatched() {
  float *cells;
  cudaMalloc(&cells, 3 * sizeof(float));
  clear<0><<<1, 32>>>(cells, cornersOf(Shape())); // proved
  const std::unique_ptr<Shape> square = std::make_unique<Square>();
  clear<1><<<1, 32>>>(cells, cornersOf(*square)); // expect: wrong-guard error
}

void unknownClass(const Shape &shape) {
  float *cells;
  cudaMalloc(&cells, 4 * sizeof(float));
  clear<2><<<1, 32>>>(cells, shape.corners()); // undecided: caller
}
