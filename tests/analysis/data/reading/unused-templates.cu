// A launcher that nothing instantiates is tried with made-up arguments, which prove nothing.
template <class T> __global__ void unguarded(T *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0; // expect: missing-guard warning
}
template <class T> void ragged() {
  T *out;
  cudaMalloc(&out, 1000 * sizeof(T));
  unguarded<<<4, 256>>>(out);
}

template <class T> __global__ void exact(T *out) { out[threadIdx.x] = 0; }
template <class T, int Threads> struct Launcher {
  static void run() {
    T *out;
    cudaMalloc(&out, 4 * sizeof(T));
    exact<<<1, Threads>>>(out);
  }
};
template <class T> void sized() {
  T *out;
  cudaMalloc(&out, 128);
  exact<<<1, 32>>>(out); // undecided: not analysed whole
}

template <class T, float (*Step)(const T &)> __global__ void stepped(T *out) {
  out[threadIdx.x] = Step(out[0]);
}
template <class T, float (*Step)(const T &)> void tooWide(T *out) {
  stepped<T, Step><<<1, 2048>>>(out); // expect: block-too-large warning
}

template <class T> struct Table { T cells[4]; Table &operator=(const Table &) = default; struct Own { void operator=(const Own &) {} } own; };
template <class T> void assigned(Table<T> &to, const Table<T> &from, T *out) {
  to = from;
  unguarded<<<1, 4096>>>(reinterpret_cast<char *>(out)); // expect: block-too-large warning
}

template <int Width> struct Traits {
  static_assert(Width == 48);
  static constexpr int threads = 2048;
};
template <int Width> void picky(float *out) {
  exact<<<1, Traits<Width>::threads>>>(out); // expect: block-too-large note
}
