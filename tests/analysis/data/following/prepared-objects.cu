// Methods whose object no caller in sight builds.
template <int Site> __global__ void clear(float *cells, int count) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count)
    cells[at] = 0;
}

class Springs {
public:
  explicit Springs(int given) : count(given) { cudaMalloc(&forces, 2 * count * sizeof(float)); }
  void right() { clear<3><<<(2 * count + 63) / 64, 64>>>(forces, 2 * count); } // undecided: allocation
  void wrong() { clear<4><<<(3 * count + 63) / 64, 64>>>(forces, 3 * count); } // expect: wrong-guard warning

private:
  int count;
  float *forces;
};

// Nothing says that the two counts differ, or which calls come first.
class Lazy {
public:
  void setCount(int given) { count = given; }
  void reserve(int room) { cudaMalloc(&cells, room * sizeof(float)); }
  void run() { clear<5><<<(count + 63) / 64, 64>>>(cells, count); }

private:
  int count = 1 << 20;
  float *cells = nullptr;
};

class Stage {
public:
  void prepare(int atoms) { cudaMalloc(&cells, atoms / 2 * sizeof(float)); }
  void run(int atoms) { clear<6><<<(atoms + 63) / 64, 64>>>(cells, atoms); } // expect: wrong-guard warning

private:
  float *cells;
};

template <int Site> __global__ void paint(float *image, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    image[y * width + x] = 0;
}

// The constructor chooses the shape, and the launches only read it.
class Canvas {
public:
  Canvas(int w, int h)
      : width(w), height(h), block(16, 16), tall(16, 128), later(64, 64), unset(0),
        grid((w + 15) / 16, (h + 15) / 16), few((w + 15) / 16, h / 16) {}
  void shrink() { later = dim3(16, 16); }
  void right(float *image) { paint<1><<<grid, block>>>(image, width, height); } // undecided: allocation
  void large(float *image) { paint<2><<<grid, tall>>>(image, width, height); } // expect: block-too-large warning
  void part(float *image) { paint<3><<<few, block>>>(image, width, height); } // expect: uncovered-elements warning
  void changed(float *image) { paint<4><<<grid, later>>>(image, width, height); } // undecided: allocation
  void early(float *image) { paint<5><<<unset, block>>>(image, width, height); } // undecided: allocation

  int width, height;
  dim3 block, tall, later, unset, grid, few;
};
