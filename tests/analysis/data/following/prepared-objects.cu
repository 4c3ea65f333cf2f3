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
