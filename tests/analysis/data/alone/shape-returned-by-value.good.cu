#include <cuda_runtime.h>
#include <vector>

struct Array {
  void *data;
  bool transposed;
  std::vector<size_t> stored;
  std::vector<size_t> shape() const {
    if (!transposed) return stored;
    std::vector<size_t> turned;
    for (size_t axis = 1; axis < stored.size(); ++axis) turned.push_back(stored[axis]);
    turned.push_back(stored.front());
    return turned;
  }
  size_t rows() const {
    const auto &all = shape();
    size_t product = 1;
    for (size_t axis = 0; axis + 1 < all.size(); ++axis) product *= all[axis];
    return product;
  }
  size_t columns() const { return shape().back(); }
};

__global__ void widen(const unsigned char *in, float *out, size_t rows, size_t columns) {
  size_t at = blockIdx.x * blockDim.x + threadIdx.x;
  size_t column = at % columns, row = at / columns;
  if (row >= rows) return;
  out[row * columns + column] = in[row * columns + column];
}

void widenAll(const Array &in, Array *out) {
  size_t rows = in.rows(), columns = in.columns();
  size_t blocks = (rows * columns + 511) / 512;
  widen<<<blocks, 512>>>(static_cast<const unsigned char *>(in.data), static_cast<float *>(out->data), rows, columns);
}
// accesses proved: 0
