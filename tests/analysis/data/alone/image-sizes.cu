// A size with several names for its sides, as vector libraries have.
struct Size {
  union {
    struct { int x, y; };
    struct { int width, height; };
    int sides[2];
  };
};
struct Image {
  Size size;
  float *pixels;
};
static dim3 gridFor(int width, int height) { return dim3((width + 15) / 16, (height + 15) / 16); }

__global__ void either(float *pixels, Size size) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= size.width || y >= size.sides[1])
    return;
  pixels[y * size.x + x] = 1;
}
__global__ void both(float *pixels, Size size) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= size.x && y >= size.y)
    return;
  pixels[y * size.x + x] = 1; // expect: wrong-guard warning
}
template <int Site> __global__ void upToLast(float *pixels, Size size) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x > size.x - 1 || y > size.y - 1)
    return;
  pixels[y * size.x + x] = 1;
}

void clear(Image *image) {
  const Size size = image->size;
  const dim3 block(16, 16);
  either<<<gridFor(size.x, size.y), block>>>(image->pixels, size);
  both<<<gridFor(size.x, size.y), block>>>(image->pixels, size);
  upToLast<1><<<gridFor(size.x, size.y), block>>>(image->pixels, size);
}
void clearSquare(Image *image) {
  const Size size = image->size;
  upToLast<2><<<gridFor(size.x, size.x), dim3(16, 16)>>>(image->pixels, size); // expect: uncovered-elements warning
}

// A thread for each of an element's five components.
__global__ void components(float *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  const int element = at / 5;
  if (at >= count) // expect: uncovered-elements warning
    return;
  cells[element * 5 + at % 5] = 1;
}
void fill(float *cells, int count) { components<<<5 * count / 128 + 1, 128>>>(cells, count); }

// Half as many threads as rows: each returns early or strides.
__global__ void eliminate(int *cells, const char *marks, int rows) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first >= rows)
    return;
  for (int row = first; row < rows; row += blockDim.x * gridDim.x)
    if (marks[row])
      cells[blockIdx.y * (long)rows + row] ^= 1;
}
void eliminateAll(int *cells, const char *marks, int rows, int columns) {
  eliminate<<<dim3((rows + 1023) / 1024, columns), 512>>>(cells, marks, rows);
}
