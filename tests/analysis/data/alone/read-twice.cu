// A member is read before and after a call that could change it.
struct Cube {
  float *cells;
  int heads, rows, columns;
};
__global__ void transpose(Cube in, Cube out) {
  int head = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (head < in.heads && row < in.rows)
    out.cells[row * out.heads + head] = in.cells[head * in.rows + row];
}
struct Layer {
  int heads, calls;
  void project();
  void weigh(Cube &cube);
  void again(float *from, float *to, int rows) {
    Cube in{from, heads, rows}, out{to, heads, rows};
    weigh(in);
    dim3 block(8, 4), grid((heads + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    transpose<<<grid, block>>>(in, out);
  }
  void forward(float *from, float *to, int rows) {
    const Cube in{from, heads, rows};
    project();
    const Cube out{to, heads, rows};
    dim3 block(8, 4), grid((heads + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    transpose<<<grid, block>>>(in, out);
  }
  void backward(float *from, float *to, int rows) {
    project();
    const Cube in{from, heads, rows}, out{to, heads, rows};
    dim3 block(8, 4), grid(heads / block.x, (rows + block.y - 1) / block.y);
    transpose<<<grid, block>>>(in, out); // expect: uncovered-elements
  }
};
void forwardAll(Layer *layers, int count, float *from, float *to, int rows) {
  for (int at = 0; at < count; ++at) {
    ++layers[at].calls;
    layers[at].again(from, to, rows);
    layers[at].forward(from, to, rows);
  }
}
